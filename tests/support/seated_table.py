"""Simulated players before simulated microphones, for tests of who made a sound."""

from dataclasses import dataclass, field

import numpy as np

from flipper.events import ACTIONS, AudioBlock
from flipper.hearing.seats import SeatFinder, learn
from flipper.profile import Profile, Take
from flipper.simulator import sounds

SPEED_OF_SOUND_M_S = 343
ONSET_S = 0.45
CLIP_S = 0.9


@dataclass
class SeatedTable:
    """Players sit in an arc 1.2 m from a computer, with `rig`: "mono", "stereo", or "mics" for one each."""

    rig: str
    voices: tuple[int, ...] = (0, 1, 2)  # by seat. Players with the same number sound alike
    pitches_hz: tuple[float, ...] | None = None
    spacing_m: float = 0.08
    reach_m: float = 0.2  # from a player to their own microphone
    delays_s: tuple[float, ...] | float = 0.0  # by channel
    gains_db: tuple[float, ...] | float = 0.0
    slaps_from_m: tuple[float, float] | None = None  # where every slap seems to come from
    rate: int = 16_000
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    @property
    def seats(self):
        return range(len(self.voices))

    def record(self, *deeds):
        """Each deed is (seat, action, seconds after ONSET_S)."""
        angles = np.linspace(-0.5, 0.5, len(self.voices))
        bearings = np.stack([np.sin(angles), np.cos(angles)], axis=1)
        microphones_m = {
            "mono": np.zeros((1, 2)),
            "stereo": np.array([[-self.spacing_m / 2, 0], [self.spacing_m / 2, 0]]),
            "mics": (1.2 - self.reach_m) * bearings,
        }[self.rig]
        length = round(CLIP_S * self.rate)
        hz = np.fft.rfftfreq(2 * length, 1 / self.rate)
        mix = self.rng.normal(0, 1e-4, (len(microphones_m), length))
        for seat, action, after_s in deeds:
            place_m = 1.2 * bearings[seat] + self.rng.uniform(-0.05, 0.05, 2)
            place_m = self.slaps_from_m if action == "slap" and self.slaps_from_m else place_m
            distances_m = np.linalg.norm(microphones_m - place_m, axis=1)
            starts_s = ONSET_S + after_s + (distances_m - distances_m.min()) / SPEED_OF_SOUND_M_S + self.delays_s
            dry = np.fft.rfft(self._dry(seat, action), 2 * length)
            for row, distance_m, start_s in zip(mix, distances_m, starts_s, strict=True):
                response = sounds.room_response(self.rng, 0.3, 0, self.rate)
                response[:40], response[0] = 0, 1 / distance_m
                wet = dry * np.fft.rfft(response, 2 * length) * np.exp(-2j * np.pi * hz * start_s)
                row += 0.2 * np.fft.irfft(wet)[:length]
        return AudioBlock(0.0, (mix.T * 10 ** (np.array(self.gains_db) / 20)).astype(np.float32), self.rate)

    def warm_up(self, profile=None, actions=ACTIONS, times=3, wired=lambda clip: clip):
        takes = [
            Take(seat, action, ONSET_S, wired(self.record((seat, action, 0))))
            for action in actions
            for seat in self.seats
            for _ in range(times)
        ]
        return learn(profile or Profile.plain(len(self.voices)), wired(self.record()), takes)

    def chances_of_truth(self, profile, action, times=3, asked=None):
        """The chance that the right seat gets, for sounds from every seat."""
        asked = asked or action
        return np.array(
            [ask(profile, self.record((seat, action, 0)), asked)[seat] for seat in self.seats for _ in range(times)]
        )

    def _dry(self, seat, action):
        pitch_hz = self.pitches_hz[seat] if self.pitches_hz and action == "whistle" else None
        voice = 0 if action == "slap" else self.voices[seat]
        return sounds.make(action, self.rng, voice, pitch_hz=pitch_hz, rate=self.rate)


def ask(profile, clip, action, after_s=0.0, others_s=()):
    """Each seat's chance of the sound at ONSET_S + after_s, or None where nothing tells."""
    finder = SeatFinder(profile)
    finder.push(clip)
    return finder.seat_chances(ONSET_S + after_s, [action], others_s).get(action)
