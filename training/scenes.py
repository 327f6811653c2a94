"""Mixes races and household noise in a room, spoils them as devices do, and marks what the network should answer."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator
from scipy.fft import irfft, next_fast_len, rfft

from flipper.events import ACTIONS, CLAP, HAND_ACTIONS, RASPBERRY, SLAP, WHISTLE, Samples
from flipper.hearing.network import KINDS, KNOCK, LAG_TICKS, TICK_S
from flipper.hearing.spectra import RATE_HZ, STEP
from flipper.simulator.sounds import FULL_SCALE_DB, LEVELS_DB, at_level, between, convolve, room_response
from training import devices
from training.material import SEATS, Clip, Material

LENGTH = 60 * STEP
LENGTH_S = LENGTH / RATE_HZ
RECORDED_SHARES = {"slap": 0.25, "clap": 0.7, "whistle": 0.5, "raspberry": 0.45}  # the rest are synthesised
# How much slower or faster a voice is played. A small table sounds as a large one does at twice the speed.
STRETCHES = {SLAP: (0.45, 1.35), CLAP: (0.78, 1.25), WHISTLE: (0.75, 1.25), RASPBERRY: (0.65, 1.7)}
# Other sounds: how often each comes, and its range of loudness in dB SPL.
RECORDED_OTHERS = {
    "speech": (26, 58, 78),
    "laugh": (18, 60, 82),
    "sneeze": (9, 62, 80),
    "dog": (5, 58, 80),
    "music": (6, 55, 76),
    "dishes": (9, 58, 77),
    "footsteps": (5, 56, 75),
    "keyboard": (1, 50, 70),
    "blow": (2, 55, 72),
    "hiss": (2, 55, 72),
}
MADE_OTHERS = {
    "speech": (7, 58, 76),
    "talk": (2, 58, 76),
    "laugh": (2, 60, 80),
    "music": (7, 55, 76),
    "rattle": (4, 56, 76),
    "clink": (5, 56, 78),
    "tick": (2, 48, 68),
    "footstep": (3, 54, 74),
    "walk": (4, 56, 75),
    "slap": (4, 52, 68),  # too faint to be one: a knee, or a cup put down
    "sneeze": (4, 62, 80),
    "scrape": (2, 56, 76),
    "rustle": (4, 50, 78),
    "cry": (6, 60, 84),
    "hiss": (1, 55, 72),
    "blow": (2, 55, 72),
    "effect": (2, 60, 85),
}


@dataclass
class Scene:
    """A few seconds in one room, heard by one microphone, a pair, or one for each seat."""

    material: Material
    rng: Generator
    onsets: list[tuple[float, str]] = field(default_factory=list)
    unmarked: list[tuple[float, float]] = field(default_factory=list)  # stretches with other sounds' unknown onsets

    def __post_init__(self) -> None:
        rng = self.rng
        self.seats = int(rng.choice([2, 3, 4, 4]))
        room = self.material.rooms[rng.integers(len(self.material.rooms))]
        rig = rng.random()
        if rig < 0.16:
            self.responses = room[:, 2 : 2 + self.seats]
        elif rig < 0.32:
            self.responses = room[:, :2]
        elif rig < 0.68:
            self.responses = room[:, rng.choice([0, 0, 0, 1, 1, 1, 3, 4]), None]
        elif rig < 0.80 and self.material.measured_rooms:
            picks = rng.integers(len(self.material.measured_rooms), size=SEATS + 1)
            self.responses = [self._nearer(self.material.measured_rooms[pick])[None] for pick in picks]
        else:
            rt60_s, echo_db = between(rng, 0.12, 0.8), rng.uniform(-12, 7) if rng.random() < 0.85 else -60
            self.responses = [0.8 * room_response(rng, rt60_s, echo_db, RATE_HZ)[None] for _ in range(SEATS + 1)]
        self.mix = np.zeros((len(self.responses[0]), LENGTH), np.float32)

    def _nearer(self, response: Samples) -> Samples:
        response = response.copy()
        response[4] += self.rng.uniform(0, 1.2)
        return response

    def voice(self, action: str) -> tuple[list[Clip], float]:
        """One player's takes of an action, and how much slower than recorded they are played."""
        recorded = self.rng.random() < RECORDED_SHARES[action] and action in self.material.recorded
        pool = (self.material.recorded if recorded else self.material.made)[action]
        low, high = STRETCHES[action] if recorded or action == SLAP else (0.9, 1.1)
        return pool[self.rng.integers(len(pool))], between(self.rng, low, high)

    def act(self, action: str, voice: tuple[list[Clip], float], t: float, seat: int, lasts_s: float, db: float) -> None:
        takes, stretch = voice
        clip = takes[self.rng.integers(len(takes))]
        if action not in HAND_ACTIONS and len(clip.samples) > 0.45 * RATE_HZ and self.rng.random() < 0.35:
            clip = self._excerpt(clip)
        self.play(clip, t, seat, LEVELS_DB[action] + db, stretch * self.rng.uniform(0.96, 1.04), lasts_s)

    def _excerpt(self, clip: Clip) -> Clip:
        """A later part of a long take, given an attack of its own."""
        samples = clip.samples[self.rng.integers(round(clip.onset_s * RATE_HZ), len(clip.samples) - RATE_HZ // 4) :]
        if self.rng.random() < 0.3:
            samples = samples[::-1]
        if samples[: RATE_HZ // 50].std() < 0.5 * clip.samples.std():
            return clip
        attack = np.minimum(np.arange(len(samples)) / (between(self.rng, 0.004, 0.05) * RATE_HZ), 1)
        return Clip((samples * attack).astype(np.float32), 0.001, clip.kind)

    def other(self, t: float, db: float = 0.0, lasts_s: float = LENGTH_S) -> float:
        """Plays something that is no action, and returns when it ends."""
        choices = [
            (pools[name], *how)
            for pools, table in ((self.material.recorded, RECORDED_OTHERS), (self.material.made, MADE_OTHERS))
            for name, how in table.items()
            if name in pools
        ]
        often = np.array([choice[1] for choice in choices])
        pool, _, low_db, high_db = choices[self.rng.choice(len(choices), p=often / often.sum())]
        takes = pool[self.rng.integers(len(pool))]
        clip = takes[self.rng.integers(len(takes))]
        if clip.kind == SLAP:
            clip = replace(clip, kind=KNOCK)
        if clip.kind is None:
            spare = len(clip.samples) - RATE_HZ
            skipped = self.rng.integers(spare) if spare > 0 and self.rng.random() < 0.75 else 0
            samples = clip.samples[skipped:][:LENGTH].copy()
            fade = round(between(self.rng, 0.01, 0.1) * RATE_HZ) if skipped else 1
            samples[:fade] *= np.linspace(0, 1, fade)
            # A pause in a long recording must not be turned up as if it were the sound.
            db += max(20 * np.log10(np.abs(samples).max() / np.abs(clip.samples).max() + 1e-9), -30)
            clip = Clip(samples)
        level_db, stretch = self.rng.uniform(low_db, high_db) + db, np.exp(self.rng.normal(0, 0.2))
        return self.play(clip, t, int(self.rng.integers(SEATS + 1)), level_db, stretch, lasts_s)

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

        if self.rng.random() < 0.12:  # as if squashed by a limiter
            dry = np.tanh(dry * np.float32(between(self.rng, 1.5, 8) / (np.abs(dry).max() + 1e-20)))
        if self.rng.random() < 0.2:  # as if under a shelf, or in a corner
            dry = convolve(dry, self.material.nooks[self.rng.integers(len(self.material.nooks))])

        # One transform stretches the sound, colours it, and plays it in the room.
        response = self.responses[place]
        size = next_fast_len(round(len(dry) * stretch * 1.03) + response.shape[1], real=True)
        dry_size = max(next_fast_len(round(size / stretch)), len(dry))
        stretch, spectrum = size / dry_size, np.zeros(size // 2 + 1, np.complex64)
        bins = rfft(dry, dry_size)[: len(spectrum)]
        spectrum[: len(bins)] = bins
        spectrum *= devices.colour(self.rng, len(spectrum), 3 if clip.kind in HAND_ACTIONS else 5)
        stretched = irfft(spectrum, size)[: round(len(dry) * stretch)]
        gain = np.abs(at_level(stretched, level_db, RATE_HZ)).max() / (np.abs(stretched).max() + 1e-20)
        wet = irfft(rfft(response, size) * (spectrum * np.float32(gain)), size)

        start = round((t - clip.onset_s * stretch) * RATE_HZ)
        wet = wet[:, max(-start, 0) : LENGTH - start]
        self.mix[:, max(start, 0) :][:, : wet.shape[1]] += wet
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
        shared = {action: self.voice(action) for action in ACTIONS}
        start_s, spread_s, table_db = rng.uniform(0.35, 0.8), between(rng, 0.05, 0.2), rng.normal(0, 2)
        for seat in range(self.seats):
            voices = {a: shared[a] if a == SLAP or rng.random() < 0.2 else self.voice(a) for a in ACTIONS}
            t, db = start_s + abs(rng.normal(0, spread_s)) + rng.exponential(spread_s), table_db + rng.uniform(-4, 4)
            plan = list(rng.permutation(needs)) if rng.random() < 0.85 else list(rng.choice(ACTIONS, 2))
            for action in plan:
                lasts_s = 0.6 if action in HAND_ACTIONS else rng.uniform(0.14, 0.5 if action == WHISTLE else 0.4)
                self.act(action, voices[action], t, seat, lasts_s, db + rng.uniform(-4, 4))
                t += (0.1 if action in HAND_ACTIONS else lasts_s) + rng.uniform(0.06, 0.35)
        if rng.random() < 0.35:
            self.other(rng.uniform(-0.5, 1.0), db=-3)

    def one_by_one(self) -> None:
        """Actions alone, some of them long, among other sounds."""
        rng, t = self.rng, self.rng.uniform(0.2, 0.8)
        while t < LENGTH_S - 0.2:
            if rng.random() < 0.25:
                t = self.other(t, lasts_s=0.6) + rng.uniform(0, 0.3)
                continue
            action, lasts_s = rng.choice(ACTIONS, p=[0.22, 0.2, 0.23, 0.35]), between(rng, 0.2, 1.8)
            self.act(action, self.voice(action), t, int(rng.integers(SEATS)), lasts_s, rng.normal(0, 4))
            t += (0.2 if action in HAND_ACTIONS else min(lasts_s, 0.9)) + rng.uniform(0.1, 0.5)

    def household(self, longest_s: float) -> None:
        rng = self.rng
        for _ in range(rng.choice([1, 1, 2])):
            t = rng.uniform(0.15, 0.5) if rng.random() < 0.75 else -0.3
            while t < LENGTH_S - 0.3:
                t = self.other(t, lasts_s=longest_s) + rng.uniform(0.02, 0.3)
        if rng.random() < 0.25:
            action = rng.choice(ACTIONS)
            self.act(action, self.voice(action), rng.uniform(0.4, 2), 0, rng.uniform(0.2, 0.6), rng.normal(2, 3))

    def heard(self) -> Samples:
        """Shape (channels, n), with noise, as a device delivers it."""
        rng, noise = self.rng, self.material.noises[self.rng.integers(len(self.material.noises))]
        noise_db = rng.choice([rng.uniform(29, 44), rng.uniform(44, 54), rng.uniform(-20, 29)], p=[0.8, 0.1, 0.1])
        noises = np.stack([noise[start:][:LENGTH] for start in rng.integers(len(noise) - LENGTH, size=len(self.mix))])
        return devices.spoil(rng, self.mix + noises * np.float32(10 ** ((noise_db - FULL_SCALE_DB) / 20)))

    def targets(self) -> tuple[Samples, Samples]:
        """What the network should answer at each tick, and how much each answer matters."""
        times_s = (np.arange(round(LENGTH_S / TICK_S)) - LAG_TICKS + 0.5) * TICK_S
        targets = np.zeros((len(times_s), len(KINDS) + len(ACTIONS)), np.float32)
        weights = np.ones_like(targets)
        weights[:, len(ACTIONS) : len(KINDS)] = 0.5
        for start_s, end_s in self.unmarked:
            weights[(times_s > start_s) & (times_s < end_s), len(ACTIONS) : len(KINDS)] = 0
        for index, kind in enumerate(KINDS):
            sigma_s, near_s = (0.0025, 0.0125) if kind in (*HAND_ACTIONS, KNOCK) else (0.008, 0.035)
            apart_s = np.abs(times_s[:, None] - [t for t, other in self.onsets if other == kind])
            targets[:, index] = np.exp(-0.5 * (apart_s / sigma_s) ** 2).sum(axis=1) * TICK_S / (sigma_s * 2.5066)
            if kind in ACTIONS:
                nearest_s = apart_s.min(axis=1, initial=9)
                targets[:, len(KINDS) + index] = nearest_s < near_s
                # An onset weighs the same however many ticks are near it, and the edge of "near" is not worth learning.
                weights[:, len(KINDS) + index] = 0.8 * TICK_S / near_s * (np.abs(nearest_s / near_s - 1) > 0.2)
        return targets, weights


@dataclass(frozen=True)
class Blend:
    shares: tuple[float, float, float]  # of races, of actions one by one, and of household noise
    longest_noise_s: float  # the shorter the household noises, the more beginnings there are to learn from


def stage(material: Material, rng: Generator, blend: Blend) -> Scene:
    scene = Scene(material, rng)
    (scene.race, scene.one_by_one, lambda: scene.household(blend.longest_noise_s))[rng.choice(3, p=blend.shares)]()
    return scene
