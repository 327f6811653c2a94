"""Gives each player real recordings, and mixes them into what the microphones hear."""

import numpy as np
from scipy.signal import lfilter, resample_poly

from bench.clips import RATE, Corpus, Samples, SoundClip
from bench.family.acoustics import SimulatedRoom
from bench.family.scripts import WARM_UP_TAKES
from flipper.errors import BadInput
from flipper.events import ACTIONS
from flipper.simulator.acts import Act

FADE_S = 0.03


class Mixer:
    """Mixes sounds, each played from a seat, into what a room's microphones record."""

    def __init__(self, room: SimulatedRoom) -> None:
        self.room = room
        self._parts: list[tuple[int, Samples]] = []

    def add(self, sound: SoundClip, t: float, seat: int, lasts_s: float | None = None) -> float:
        """Plays `sound` so that it begins at `t`, and returns when it reaches a microphone."""
        own_percent = 100 if sound.label == "slap" else self.room.stretch_percent[seat]  # all slap the same table
        stretch_percent = int(own_percent + self.room.rng.integers(-3, 4))
        dry, onset_s = resample_poly(sound.samples(), stretch_percent, 100), sound.onset_s * stretch_percent / 100
        if lasts_s is not None:
            dry = dry[: round((onset_s + lasts_s) * RATE)]
        # Fade in before the onset, so that the recording's own hiss does not announce it.
        lead, fade = round(onset_s * RATE * 0.8), min(round(FADE_S * RATE), len(dry) // 4)
        dry[:lead] *= np.linspace(0, 1, lead) ** 2
        dry[-fade:] *= np.linspace(1, 0, fade)
        wet, travel_s = self.room.play(dry, sound.label, seat)
        self._parts.append((round((t - onset_s) * RATE), wet))
        return t + travel_s

    def samples(self, length_s: float) -> Samples:
        """Shape (n, channels), over low-pass noise, and clipped as a converter clips."""
        shape = (round(length_s * RATE), len(self.room.mics_m))
        white = self.room.rng.standard_normal(shape)
        noise = lfilter([1], [1, -0.97], white, axis=0) + white
        mix = noise * self.room.amplitude(self.room.noise_db) / noise.std()
        for start, wet in self._parts:
            mix[start : start + len(wet)] += wet[: len(mix) - start]
        return np.asarray(np.clip(mix, -1, 1))


class Casting:
    """Gives each seat a source for each action. No take of the warm-up is heard again in a race.

    Everybody slaps the same table, so slaps come from one source. So does the action named by `alike`.
    """

    def __init__(self, rng: np.random.Generator, corpus: Corpus, seats: int, alike: str | None = None) -> None:
        self.rng = rng
        self._warm_up: dict[tuple[int, str], list[SoundClip]] = {}
        self._racing: dict[tuple[int, str], list[SoundClip]] = {}
        for action in ACTIONS:
            sources = [takes for takes in corpus.takes_by_source(action) if len(takes) >= 2]
            if not sources:
                raise BadInput(f"The split {corpus.split!r} has nobody with two takes of a {action}. Choose another.")
            shuffled = [[takes[i] for i in rng.permutation(len(takes))] for takes in sources]
            order = rng.permutation(len(sources))[: 1 if action in ("slap", alike) else None]
            for seat in range(seats):
                # With fewer sources than seats, two players sound alike, as siblings do.
                takes = shuffled[order[seat % len(order)]]
                cut = min(WARM_UP_TAKES, len(takes) // 2)
                self._warm_up[seat, action], self._racing[seat, action] = takes[:cut], takes[cut:]

    def warm_up_take(self, act: Act, count: int) -> SoundClip:
        takes = self._warm_up[act.seat, act.action]
        return takes[count % len(takes)]

    def racing_take(self, act: Act) -> SoundClip:
        takes = self._racing[act.seat, act.action]
        return takes[self.rng.integers(len(takes))]
