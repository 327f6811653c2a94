"""A simulated room: players in an arc before a computer, and what its microphones pick up."""

import numpy as np
import pyroomacoustics as pra
from scipy.signal import fftconvolve

from bench.clips import RATE, Samples
from flipper.simulator.microphone import SPEED_OF_SOUND_M_S, Rig

# Loudest 50 ms at one metre, in dB SPL. These are assumptions, not measurements. They are the bench's own, so that
# its scenes stay the same when the demo's sounds are retuned.
LEVEL_DB = {"slap": 82, "clap": 84, "whistle": 76, "blow": 60, "raspberry": 68, "other": 68}
HEIGHT_M = {"slap": 0.76, "clap": 0.95}
MOUTH_HEIGHT_M = 1.15
BYSTANDER = -1  # a seat out of the picture


def _loudest_rms(samples: Samples) -> float:
    window = np.full(RATE // 20, 20 / RATE)
    return float(np.sqrt(fftconvolve(samples**2, window).max()))


class SimulatedRoom:
    def __init__(self, rng: np.random.Generator, rig: Rig, seats: int) -> None:
        self.rng = rng
        self.size_m = rng.uniform([4.5, 4.0, 2.4], [6.5, 5.5, 2.9])
        self.absorption, _ = pra.inverse_sabine(rng.uniform(0.3, 0.6), self.size_m)
        computer = np.array([self.size_m[0] / 2 + rng.uniform(-0.3, 0.3), rng.uniform(0.6, 1.1), 0.97])
        distance_m = 0.42 * max(seats, 2) * rng.uniform(0.9, 1.1)
        angles = np.linspace(-1, 1, seats) * 0.26 * (seats - 1) / (0.42 * seats)
        bearings = np.stack([np.sin(angles), np.cos(angles), np.zeros(seats)], axis=1)
        players_m = computer + distance_m * bearings
        self.seats_m = np.vstack([players_m, computer + np.array([rng.choice([-1.6, 1.6]), 0.5, 0])])
        half_spacing = np.array([rng.uniform(0.03, 0.05), 0, 0])
        self.mics_m = {
            "mono": computer[None],
            "stereo": np.stack([computer - half_spacing, computer + half_spacing]),
            "mics": players_m - 0.3 * bearings,
        }[rig]
        self.loudness_db = rng.uniform(-4, 4, seats + 1)
        self.stretch_percent = rng.integers(88, 111, seats + 1)  # small hands and mouths sound higher
        self.noise_db = rng.uniform(32, 42)
        self.full_scale_db = rng.uniform(96, 106) + (12 if rig == "mics" else 0)

    def play(self, samples: Samples, label: str, seat: int) -> tuple[Samples, float]:
        """Returns the sound at each microphone, shape (n, channels), and its travel time.

        Nobody sits still, so every sound comes from a slightly different place.
        """
        place = self.seats_m[seat] + self.rng.uniform(-0.08, 0.08, 3)
        place[2] = HEIGHT_M.get(label, MOUTH_HEIGHT_M) + self.rng.uniform(0, 0.05)
        level_db = LEVEL_DB.get(label, LEVEL_DB["other"]) + self.loudness_db[seat] + self.rng.uniform(-3, 3)
        dry = samples * self.amplitude(level_db) / _loudest_rms(samples)
        travel_s = np.linalg.norm(self.mics_m - place, axis=1).min() / SPEED_OF_SOUND_M_S
        return fftconvolve(dry[:, None], self._response(place), axes=0), float(travel_s)

    def amplitude(self, level_db: float) -> float:
        return float(10 ** ((level_db - self.full_scale_db) / 20))

    def _response(self, place: Samples) -> Samples:
        pra.random.seed(int(self.rng.integers(2**31)))
        box = pra.ShoeBox(
            self.size_m, fs=RATE, materials=pra.Material(self.absorption), max_order=24, use_rand_ism=True
        )
        box.add_microphone_array(self.mics_m.T)
        box.add_source(place)
        box.compute_rir()
        responses = [by_source[0] for by_source in box.rir]
        filter_delay = pra.constants.get("frac_delay_length") // 2
        end = min(map(len, responses))
        return np.stack([response[filter_delay:end] for response in responses], axis=1)


Room = SimulatedRoom
