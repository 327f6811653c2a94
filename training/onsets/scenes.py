"""Mixes races and household noise in a room, spoils them as devices do, and marks what the network should answer."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator
from scipy.fft import irfft, next_fast_len, rfft

from flipper.events import ACTIONS, BLOW, CLAP, HAND_ACTIONS, HISS, RASPBERRY, SLAP, WHISTLE, Samples
from flipper.hearing.network import KINDS, KNOCK, NAMED, TICK_S
from flipper.hearing.spectra import RATE_HZ, STEP
from flipper.simulator.sounds import FULL_SCALE_DB, LEVELS_DB, at_level, between, convolve, room_response
from training.onsets import devices, mouth_sounds
from training.onsets.material import SEATS, Clip, Material
from training.onsets.others import Others

LENGTH = 60 * STEP
LENGTH_S = LENGTH / RATE_HZ
# The rest are synthesised.
RECORDED_SHARES = {SLAP: 0.3, CLAP: 0.7, WHISTLE: 0.5, RASPBERRY: 0.42, BLOW: 0.5, HISS: 0.5}
# How much slower or faster a voice is played. A small table sounds as a large one does at twice the speed.
STRETCHES = {SLAP: (0.45, 1.35), CLAP: (0.78, 1.25), WHISTLE: (0.75, 1.25), RASPBERRY: (0.55, 1.6)}
USUAL_STRETCH = (0.8, 1.2)
HOUSEHOLD_WEIGHT = 1.1  # a home holds far more noise for each action than the scenes do
_ERASED_DB = -24.0  # an onset that a device has turned down so far, against the loudest, need not be heard

Voice = tuple[list[Clip], float]  # one player's takes of an action, and how much slower than recorded they are played


@dataclass
class Scene:
    """A few seconds in one room, heard by one microphone, a pair, or one for each seat."""

    material: Material
    others: Others
    rng: Generator
    setting: Generator  # draws the room, its noise and the device, so that several scenes can share them
    onsets: list[tuple[float, str]] = field(default_factory=list)
    unmarked: list[tuple[float, float]] = field(default_factory=list)  # stretches with other sounds' unknown onsets
    played: list[tuple[int, float, float]] = field(default_factory=list)  # which of `others`, from when, and until

    def __post_init__(self) -> None:
        rng = self.setting
        self.seats = int(rng.choice([2, 3, 4, 4]))
        room = self.material.rooms[rng.integers(len(self.material.rooms))]
        rig = rng.random()
        self.has_a_microphone_each = rig < 0.15
        if self.has_a_microphone_each:
            self.responses = room[:, 2 : 2 + self.seats]
        elif rig < 0.30:
            self.responses = room[:, :2]
        elif rig < 0.66:
            self.responses = room[:, rng.choice([0, 0, 0, 1, 1, 1, 3, 4]), None]
        elif rig < 0.84 and self.material.measured_rooms:
            picks = rng.integers(len(self.material.measured_rooms), size=SEATS + 1)
            self.responses = [self._nearer(self.material.measured_rooms[pick])[None] for pick in picks]
        else:
            rt60_s, echo_db = (
                (between(rng, 0.12, 0.8), rng.uniform(-12, 7)),
                (between(rng, 0.12, 0.8), rng.uniform(-60, -15)),
                (between(rng, 0.7, 1.5), rng.uniform(-3, 10)),  # a tiled kitchen, or a hall
            )[rng.choice(3, p=[0.3, 0.4, 0.3])]
            self.responses = [0.8 * room_response(rng, rt60_s, echo_db, RATE_HZ)[None] for _ in range(SEATS + 1)]
        self.mix = np.zeros((len(self.responses[0]), LENGTH), np.float32)
        # How hard a slap shakes a laptop that stands on the table, against full scale.
        self.thump = between(rng, 0.05, 3) if len(self.mix) < 3 and rng.random() < 0.15 else 0.0
        self._laptop = int(rng.integers(2**31))

    def _nearer(self, response: Samples) -> Samples:
        response = response.copy()
        response[4] += self.setting.uniform(0, 1.2)
        return response

    def voice(self, action: str) -> Voice:
        recorded = self.rng.random() < RECORDED_SHARES[action] and action in self.material.recorded
        pool = (self.material.recorded if recorded else self.material.made)[action]
        low, high = STRETCHES.get(action, USUAL_STRETCH) if recorded or action == SLAP else (0.9, 1.1)
        return pool[self.rng.integers(len(pool))], between(self.rng, low, high)

    def act(self, action: str, voice: Voice, t: float, seat: int, lasts_s: float, db: float) -> float:
        takes, stretch = voice
        clip = takes[self.rng.integers(len(takes))]
        if action not in HAND_ACTIONS and len(clip.samples) > 0.45 * RATE_HZ and self.rng.random() < 0.35:
            clip = self._excerpt(clip)
        if action not in HAND_ACTIONS and self.rng.random() < 0.35:
            samples = clip.samples[: round((clip.onset_s + lasts_s / stretch + 0.1) * RATE_HZ)]
            vary = (
                mouth_sounds.wetted
                if action == RASPBERRY and clip.onset_s and self.rng.random() < 0.5
                else mouth_sounds.wobbled
            )
            clip = replace(clip, samples=vary(self.rng, samples))
        if action == RASPBERRY and self.rng.random() < 0.14:
            clip = replace(clip, samples=mouth_sounds.gusty(self.rng, clip.samples[: 2 * RATE_HZ]))
        return self.play(clip, t, seat, LEVELS_DB[action] + db, stretch * self.rng.uniform(0.96, 1.04), lasts_s)

    def _excerpt(self, clip: Clip) -> Clip:
        """A later part of a long take, given an attack of its own."""
        samples = clip.samples[self.rng.integers(round(clip.onset_s * RATE_HZ), len(clip.samples) - RATE_HZ // 4) :]
        if self.rng.random() < 0.3:
            samples = samples[::-1]
        if samples[: RATE_HZ // 50].std() < 0.5 * clip.samples.std():
            return clip
        attack = np.minimum(np.arange(len(samples)) / (between(self.rng, 0.004, 0.05) * RATE_HZ), 1)
        return replace(clip, samples=(samples * attack).astype(np.float32), onset_s=0.001)

    def other(self, t: float, db: float = 0.0, lasts_s: float = LENGTH_S, voices: bool = False) -> float:
        """Plays something that is no action, and returns when it ends."""
        rng = self.rng
        index, clip, level_db = self.others.draw(rng, voices)
        if clip.kind is None:
            skipped = rng.integers(len(clip.samples) // 2) if len(clip.samples) > RATE_HZ and rng.random() < 0.4 else 0
            samples = clip.samples[skipped:][: round((lasts_s + 0.3) * RATE_HZ)].copy()
            fade = round(between(rng, 0.01, 0.1) * RATE_HZ) if skipped else 1
            samples[:fade] *= np.linspace(0, 1, fade)
            # A pause in a long recording must not be turned up as if it were the sound.
            db += max(20 * np.log10(np.abs(samples).max() / np.abs(clip.samples).max() + 1e-9), -30)
            clip = Clip(mouth_sounds.wobbled(rng, samples) if rng.random() < 0.2 else samples)
        end_s = self.play(clip, t, int(rng.integers(SEATS + 1)), level_db + db, np.exp(rng.normal(0, 0.22)), lasts_s)
        self.played.append((index, t, end_s))
        return end_s

    def play(self, clip: Clip, t: float, place: int, level_db: float, stretch: float, lasts_s: float) -> float:
        if t > LENGTH_S:
            return t
        dry = clip.samples[: round((clip.onset_s + min(lasts_s, LENGTH_S + 0.1 - t) / stretch) * RATE_HZ)].copy()
        lead, fade = (
            round(clip.onset_s * RATE_HZ * 0.8),
            min(round(between(self.rng, 0.02, 0.08) * RATE_HZ), len(dry) // 4),
        )
        dry[:lead] *= np.linspace(0, 1, lead) ** 2
        dry[-fade:] *= np.linspace(1, 0, fade)

        own = self.rng if clip.character is None else np.random.default_rng(clip.character)
        if own.random() < 0.12:  # as if squashed by a limiter
            dry = np.tanh(dry * np.float32(between(own, 1.5, 8) / (np.abs(dry).max() + 1e-20)))
        if own.random() < 0.2:  # as if under a shelf, or in a corner
            dry = convolve(dry, self.material.nooks[own.integers(len(self.material.nooks))])

        # One transform stretches the sound, colours it, and plays it in the room.
        response = self.responses[place]
        size = next_fast_len(round(len(dry) * stretch * 1.03) + response.shape[1], real=True)
        dry_size = max(next_fast_len(round(size / stretch)), len(dry))
        stretch, spectrum = size / dry_size, np.zeros(size // 2 + 1, np.complex64)
        bins = rfft(dry, dry_size)[: len(spectrum)]
        spectrum[: len(bins)] = bins
        spectrum *= devices.colour(own, len(spectrum), 3 if clip.kind in HAND_ACTIONS else 5)
        if clip.character is not None:  # nobody sits still, or does it twice alike
            spectrum *= devices.colour(self.rng, len(spectrum), between(self.rng, 0.4, 2.5))
        stretched = irfft(spectrum, size)[: round(len(dry) * stretch)]
        gain = np.abs(at_level(stretched, level_db, RATE_HZ)).max() / (np.abs(stretched).max() + 1e-20)
        wet = irfft(rfft(response, size) * (spectrum * np.float32(gain)), size)

        start = round((t - clip.onset_s * stretch) * RATE_HZ)
        wet = wet[:, max(-start, 0) : LENGTH - start]
        self.mix[:, max(start, 0) :][:, : wet.shape[1]] += wet
        if self.thump and clip.kind in (SLAP, KNOCK) and t > 0:
            thump = devices.thump(np.random.default_rng(self._laptop))[: LENGTH - round(t * RATE_HZ)]
            size = self.thump * 10 ** ((level_db - LEVELS_DB[SLAP] - 10 * (clip.kind == KNOCK)) / 20)
            self.mix[:, round(t * RATE_HZ) :][:, : len(thump)] += size * thump
        end_s = (start + len(stretched)) / RATE_HZ
        if clip.kind is None:
            self.unmarked.append((t - 0.05, end_s))
        else:
            self.onsets.append((t, clip.kind))
        return end_s

    def race(self) -> None:
        """Everybody does the same few things at nearly the same time, in their own order."""
        rng = self.rng
        needs = list(rng.choice(ACTIONS, rng.choice([1, 2, 2, 3, 3]), p=[0.2, 0.2, 0.27, 0.33]))
        if rng.random() < 0.2:  # toots under toots are the hardest to hear
            needs = [RASPBERRY, *needs[1:2]]
        shared = {action: self.voice(action) for action in ACTIONS}
        start_s, spread_s, table_db = rng.uniform(0.35, 0.8), between(rng, 0.05, 0.2), rng.normal(0, 2)
        for seat in range(self.seats):
            voices = {a: shared[a] if a == SLAP or rng.random() < 0.2 else self.voice(a) for a in ACTIONS}
            t, db = start_s + abs(rng.normal(0, spread_s)) + rng.exponential(spread_s), table_db + rng.uniform(-4, 4)
            plan = list(rng.permutation(needs)) if rng.random() < 0.85 else list(rng.choice(ACTIONS, 2))
            for action in plan:
                lasts_s = 0.6 if action in HAND_ACTIONS else rng.uniform(0.16, 0.5 if action == WHISTLE else 0.4)
                if action == WHISTLE and rng.random() < 0.08:
                    self.act(BLOW, self.voice(BLOW), t, seat, lasts_s, db + rng.uniform(0, 8))
                elif action not in HAND_ACTIONS and rng.random() < 0.08:  # a stand-in
                    words = self.material.made["word"]
                    word, level_db = words[rng.integers(len(words))][0], LEVELS_DB["talk"] + db + rng.uniform(-2, 6)
                    self.play(word, t, seat, level_db, between(rng, 0.75, 1.2), lasts_s)
                else:
                    self.act(action, voices[action], t, seat, lasts_s, db + rng.uniform(-4, 4))
                t += (0.1 if action in HAND_ACTIONS else lasts_s) + rng.uniform(0.08, 0.35)
        for _ in range(rng.choice(3, p=[0.5, 0.3, 0.2])):
            self.other(rng.uniform(-0.2, 1.0), db=-2, lasts_s=1.8, voices=rng.random() < 0.6)

    def one_by_one(self) -> None:
        """Actions alone, some of them long, among other sounds."""
        rng, t = self.rng, self.rng.uniform(0.2, 0.8)
        while t < LENGTH_S - 0.2:
            if rng.random() < 0.2:
                t = self.other(t, lasts_s=0.6) + rng.uniform(0, 0.3)
                continue
            action = rng.choice(NAMED, p=[0.19, 0.13, 0.14, 0.34, 0.07, 0.13])
            lasts_s, db = between(rng, 0.2, 1.3), rng.normal(3 * (action == BLOW), 4)
            end_s = self.act(action, self.voice(action), t, int(rng.integers(SEATS)), lasts_s, db)
            t = (t + 0.15 if action in HAND_ACTIONS else end_s) + rng.uniform(0.1, 0.4)

    def household(self) -> None:
        rng = self.rng
        longest_s = rng.choice([0.6, 1.0, LENGTH_S])  # the shorter, the more beginnings there are to learn from
        for _ in range(rng.choice([1, 1, 1, 2])):
            t = rng.uniform(0.15, 0.5) if rng.random() < 0.88 else -0.3
            while t < LENGTH_S - 0.3:
                t = self.other(t, lasts_s=longest_s) + rng.uniform(0.02, 0.3)
        if rng.random() < 0.2:
            action = rng.choice(ACTIONS)
            self.act(action, self.voice(action), rng.uniform(0.4, 2), 0, rng.uniform(0.2, 0.6), rng.normal(2, 3))

    def heard(self) -> Samples:
        """Shape (channels, n), with noise, as a device delivers it."""
        rng, setting = self.rng, self.setting
        noise = self.material.noises[setting.integers(len(self.material.noises))]
        noise_db = setting.uniform(*setting.choice([(29, 44), (44, 54), (-20, 29)], p=[0.76, 0.1, 0.14]))
        gain = np.float32(10 ** ((noise_db - FULL_SCALE_DB) / 20))
        room = self.mix + self._at_each_microphone(noise) * gain + (self._fan() if rng.random() < 0.06 else 0)
        heard = devices.spoil(setting, room, noise[:RATE_HZ] * gain)
        loudest = np.abs(heard).max() / np.abs(room).max()
        for t, kind in list(self.onsets):
            span = slice(max(round(t * RATE_HZ), 0), round(max(t + 0.15, 0.01) * RATE_HZ))
            if t < LENGTH_S - 0.01 and heard[0, span].std() < room[0, span].std() * loudest * 10 ** (_ERASED_DB / 20):
                self.onsets.remove((t, kind))
        return devices.ducked(rng, heard) if rng.random() < 0.1 else heard

    def _fan(self) -> Samples:
        """A steady noise that starts up in mid-scene."""
        rng, noise = self.rng, self.material.noises[self.rng.integers(len(self.material.noises))]
        level_db = rng.uniform(42, 58)
        rise = np.clip((np.arange(LENGTH) / RATE_HZ - rng.uniform(0.1, 1)) / between(rng, 0.05, 1), 0, 1)
        self.unmarked.append((float(np.argmax(rise > 0) / RATE_HZ), float(np.argmax(rise) / RATE_HZ)))
        return np.asarray(self._at_each_microphone(noise) * rise * 10 ** ((level_db - FULL_SCALE_DB) / 20), np.float32)

    def _at_each_microphone(self, noise: Samples) -> Samples:
        starts = self.rng.integers(len(noise) - LENGTH, size=len(self.mix))
        return np.stack([noise[start:][:LENGTH] for start in starts])

    def targets(self) -> tuple[Samples, Samples]:
        """What the network should answer about each tick, and how much each answer matters."""
        times_s = (np.arange(round(LENGTH_S / TICK_S)) + 0.5) * TICK_S
        targets = np.zeros((len(times_s), len(KINDS) + len(NAMED)), np.float32)
        weights = np.ones_like(targets)
        weights[:, len(NAMED) : len(KINDS)] = 0.7
        for start_s, end_s in self.unmarked:
            weights[(times_s > start_s) & (times_s < end_s), len(NAMED) : len(KINDS)] = 0
        for index, kind in enumerate(KINDS):
            sigma_s, near_s = (0.0025, 0.0125) if kind in (*HAND_ACTIONS, KNOCK) else (0.008, 0.035)
            apart_s = np.abs(times_s[:, None] - [t for t, other in self.onsets if other == kind])
            targets[:, index] = np.exp(-0.5 * (apart_s / sigma_s) ** 2).sum(axis=1) * TICK_S / (sigma_s * 2.5066)
            if kind in NAMED:
                nearest_s = apart_s.min(axis=1, initial=9)
                targets[:, len(KINDS) + index] = nearest_s < near_s
                # An onset weighs the same however many ticks are near it, and the edge of "near" is not worth learning.
                weights[:, len(KINDS) + index] = 1.2 * TICK_S / near_s * (np.abs(nearest_s / near_s - 1) > 0.2)
        return targets, weights * np.float32(1 if any(kind in NAMED for _, kind in self.onsets) else HOUSEHOLD_WEIGHT)


def stage(material: Material, others: Others, rng: Generator) -> Scene:
    scene = Scene(material, others, rng, rng)
    (scene.race, scene.one_by_one, scene.household)[rng.choice(3, p=[0.42, 0.28, 0.3])]()
    return scene
