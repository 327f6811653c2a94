"""Slaps, claps, whistles, toots and talk, synthesised from how each is made.

A voice is a whole number. It fixes what stays the same from take to take: the size of the hands, the pitch of the
whistle, the rate at which the lips flap. The random generator gives what differs. A slap's voice is the table's.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.fft import irfft, rfft, rfftfreq
from numpy.random import Generator
from numpy.typing import NDArray

from flipper.events import Samples

Wave = NDArray[np.float64]
Range = tuple[float, float]

RATE_HZ = 48_000
FULL_SCALE_DB = 106.0
# The loudest 50 ms at one metre, in dB SPL. These are assumptions, not measurements.
LEVELS_DB = {"slap": 82, "clap": 84, "whistle": 76, "raspberry": 68, "hiss": 64, "blow": 60, "talk": 66, "laugh": 70}
_VOWELS_HZ = ((730, 1090, 2440), (270, 2290, 3010), (300, 870, 2240), (530, 1840, 2480), (570, 840, 2410))


@dataclass(frozen=True)
class _Top:
    lowest_mode_hz: Range
    ring_s: Range  # the lowest mode's time constant
    contact_s: Range  # a long contact excites only the low modes
    smack_db: Range  # the energy of skin on the surface, against the table's own


_TOPS = {
    "wood": _Top((70, 260), (0.012, 0.05), (0.0008, 0.004), (-20, 0)),
    "plastic": _Top((50, 160), (0.015, 0.06), (0.001, 0.004), (-16, -2)),
    "glass": _Top((150, 420), (0.05, 0.16), (0.0004, 0.0015), (-14, -2)),
    "cloth": _Top((60, 200), (0.01, 0.035), (0.003, 0.008), (-42, -24)),
    "laptop": _Top((35, 110), (0.02, 0.07), (0.003, 0.008), (-32, -14)),  # heard through the case that stands on it
    "stone": _Top((120, 350), (0.004, 0.012), (0.001, 0.003), (-4, 6)),
}
TABLES = tuple(_TOPS)


def make(
    sound: str,
    rng: Generator,
    voice: int = 0,
    *,
    lasts_s: float = 0.3,
    table: str = "wood",
    pitch_hz: float | None = None,
    rate: int = RATE_HZ,
) -> Samples:
    """One dry take of a sound named in `LEVELS_DB`, shape (n,). It begins at sample 0, at its usual loudness.

    `lasts_s` is for mouths, `table` for slaps, and `pitch_hz` overrides the voice's whistle or flutter.
    """
    own = np.random.default_rng([voice, list(LEVELS_DB).index(sound)])
    t = np.arange(round({"slap": 0.5, "clap": 0.1}.get(sound, lasts_s) * rate)) / rate
    take = _Take(own, rng, t, rate)
    makers: dict[str, Callable[[], Wave]] = {
        "slap": lambda: take.slap(_TOPS[table]),
        "clap": take.clap,
        "whistle": lambda: take.whistle(pitch_hz),
        "raspberry": lambda: take.raspberry(pitch_hz),
        "hiss": lambda: take.breath((3000, 7000), 4),
        "blow": lambda: take.breath((500, 1800), 0.5),
        "talk": lambda: take.syllables((0.09, 0.26), 0.1),
        "laugh": lambda: take.syllables((0.15, 0.22), 0.6),
    }
    return at_level(makers[sound](), LEVELS_DB[sound], rate)


def at_level(wave: Wave | Samples, level_db: float, rate: int = RATE_HZ) -> Samples:
    """Scales a sound so that its loudest 50 ms are at `level_db`."""
    window = rate // 20
    energy = np.cumsum(np.pad(np.square(wave, dtype=np.float64), window))
    loudest = np.sqrt((energy[window:] - energy[:-window]).max() / window)
    return np.asarray(wave * (10 ** ((level_db - FULL_SCALE_DB) / 20) / max(loudest, 1e-12)), dtype=np.float32)


def room_response(rng: Generator, rt60_s: float = 0.4, echo_db: float = -3.0, rate: int = RATE_HZ) -> Samples:
    """The direct sound at sample 0, then reflections with `echo_db` of its energy, which thicken and grow duller."""
    t = np.arange(round(0.9 * rt60_s * rate)) / rate
    reflections_per_s = 250 + 5e6 * t**2
    sparse = rng.random(len(t)) < reflections_per_s / rate
    tail = rng.standard_normal(len(t)) * sparse / np.sqrt(np.minimum(reflections_per_s / rate, 1))
    tail[t < rng.uniform(0.001, 0.006)] = 0
    dull = shaped(tail, rate, lambda hz: 1 / (1 + (hz / 2500) ** 2))
    tail = dull * 10 ** (-3 * t / rt60_s) + (tail - dull) * 10 ** (-3 * t / (rt60_s * rng.uniform(0.6, 1)))
    response = _unit(tail) * 10 ** (echo_db / 20)
    response[0] = 1
    return response.astype(np.float32)


def record(
    parts: Iterable[tuple[float, Samples]],
    length_s: float,
    rng: Generator,
    *,
    rt60_s: float = 0.35,
    noise_db: float = 36.0,
    rate: int = RATE_HZ,
) -> Samples:
    """What one microphone hears of each (time, dry sound) in a room, shape (n, 1). An `rt60_s` of 0 is dry."""
    length = round(length_s * rate)
    noise = shaped(rng.standard_normal(length), rate, lambda hz: 0.03 + 1 / (1 + hz / 200))
    mix = noise / noise.std() * 10 ** ((noise_db - FULL_SCALE_DB) / 20)
    for t, dry in parts:
        wet = convolve(dry, room_response(rng, rt60_s, rate=rate)) if rt60_s else dry
        stretch = mix[round(t * rate) :][: len(wet)]
        stretch += wet[: len(stretch)]
    return np.asarray(np.clip(mix, -1, 1), dtype=np.float32)[:, None]


def convolve(wave: Wave | Samples, response: Wave | Samples) -> Samples:
    length = len(wave) + len(response) - 1
    size = cv2.getOptimalDFTSize(length)
    # With its default norm, numpy works float32 in double precision, and takes three times as long.
    spectrum = rfft(wave, size, norm="ortho") * rfft(response, size, norm="ortho")
    return np.asarray(irfft(spectrum, size, norm="ortho")[:length] * size**0.5, dtype=np.float32)


def shaped(wave: Wave, rate: int, gain_at: Callable[[Wave], NDArray[np.number]]) -> Wave:
    """Filters by a gain for each frequency, which may be complex."""
    size = cv2.getOptimalDFTSize(len(wave) + rate // 20)
    return np.asarray(
        irfft(rfft(wave, size) * gain_at(np.asarray(rfftfreq(size, 1 / rate), np.float64)), size)[: len(wave)]
    )


def resonance(hz: Wave, centre_hz: float, sharpness: float) -> NDArray[np.complex128]:
    """A causal band-pass, whose gain is 1 at its centre."""
    s = 1j * hz / centre_hz
    return np.asarray(s / sharpness / (1 + s / sharpness + s * s))


def between(rng: Generator, low: float, high: float) -> float:
    """A draw in which each octave is equally likely."""
    return float(low * (high / low) ** rng.random())


def _unit(wave: Wave) -> Wave:
    return np.asarray(wave / max(np.sqrt(np.sum(wave**2)), 1e-12))


@dataclass(frozen=True)
class _Take:
    own: Generator  # draws the same for every take of a voice, so nothing drawn from it may depend on `rng`
    rng: Generator
    t: Wave
    rate: int

    def trait(self, low: float, high: float, spread: float = 0.1) -> float:
        return between(self.own, low, high) * float(np.exp(self.rng.normal(0, spread)))

    def noise(self) -> Wave:
        return self.rng.standard_normal(len(self.t))

    def wander(self, per_s: float) -> Wave:
        """A slow random curve, of about unit size."""
        knots = np.arange(int(self.t[-1] * per_s) + 3) - self.rng.random()
        return np.asarray(np.interp(self.t * per_s, knots, self.rng.standard_normal(len(knots))))

    def swell(self, attack_s: float, release_s: float) -> Wave:
        rise = np.minimum(self.t / attack_s, 1)
        return np.asarray((0.05 + 0.95 * rise) * np.minimum((self.t[-1] - self.t) / release_s, 1))

    def smack(self, cavity_hz: float, sharpness: float) -> Wave:
        """Air squeezed from under a palm rings the cavity. The fingers land a moment later."""
        decay_s, fingers_s = self.trait(0.0006, 0.005, 0.2), self.rng.uniform(0.001, 0.006)
        fingers = self.rng.uniform(0, 0.7) * (self.t > fingers_s) * np.exp(-np.abs(self.t - fingers_s) / decay_s)
        burst = self.noise() * (np.exp(-self.t / decay_s) + fingers)
        overtone_hz, overtone = cavity_hz * self.trait(1.7, 3.5), self.trait(0.1, 0.9, 0.2)
        crack_hz, crack = self.trait(2000, 7000), self.trait(0.03, 0.5, 0.3)
        return shaped(
            burst,
            self.rate,
            lambda hz: (
                resonance(hz, cavity_hz, sharpness)
                + overtone * resonance(hz, overtone_hz, sharpness)
                + crack * resonance(hz, crack_hz, 0.6)
            ),
        )

    def clap(self) -> Wave:
        return self.smack(self.trait(650, 2800, 0.07), self.trait(1.5, 8))

    def slap(self, top: _Top) -> Wave:
        """The blow sets the top's modes ringing, each as strongly as it moves where the hand lands."""
        lowest_hz, ring_s = between(self.own, *top.lowest_mode_hz), between(self.own, *top.ring_s)
        spacing = between(self.own, 0.3, 1.2)
        modes_hz = lowest_hz * (1 + np.cumsum(np.append(0, self.own.exponential(spacing, 23))))
        modes_hz = modes_hz[modes_hz < 0.45 * self.rate, None]
        contact_s = self.trait(*top.contact_s, 0.2)
        strengths = self.own.normal(0, 1, modes_hz.shape) + self.rng.normal(0, 0.5, modes_hz.shape)
        strengths[0] = 1 + abs(strengths[0])
        strengths /= 1 + (modes_hz * contact_s) ** 2
        decays = np.exp(-self.t * (modes_hz / lowest_hz) ** 0.5 / ring_s)
        body = np.sum(strengths * decays * np.sin(2 * np.pi * modes_hz * self.t), axis=0)
        smack_db = self.own.uniform(*top.smack_db) + self.rng.normal(0, 2)
        return _unit(body) + _unit(self.smack(self.trait(700, 3000), self.trait(0.7, 2))) * 10 ** (smack_db / 20)

    def whistle(self, pitch_hz: float | None) -> Wave:
        """The mouth is a Helmholtz resonator: one tone, which scoops up to its pitch, and a little breath."""
        usual_hz = between(self.own, 900, 2800)
        centre_hz = (pitch_hz or usual_hz) * np.exp(self.rng.normal(0, 0.025))
        scoop = self.own.normal(-0.07, 0.1) * np.exp(-self.t / self.trait(0.02, 0.12))
        glide = (self.own.normal(0, 0.2) + self.rng.normal(0, 0.08)) * np.minimum(self.t, 0.6)
        vibrato = self.trait(0.001, 0.025) * np.sin(2 * np.pi * self.trait(4, 8) * self.t + self.rng.uniform(0, 6))
        hz = centre_hz * np.exp(scoop + glide + vibrato + self.trait(0.002, 0.012) * self.wander(25))
        phase = 2 * np.pi * np.cumsum(hz) / self.rate
        tone = np.sin(phase) + self.trait(0.003, 0.08) * np.sin(2 * phase) * (4 * hz < self.rate)
        air = shaped(self.noise(), self.rate, lambda f: resonance(f, centre_hz, 8) + 0.1 * resonance(f, 3000, 0.5))
        loudness = np.exp(self.trait(0.04, 0.3) * self.wander(16)) * self.swell(self.trait(0.012, 0.09, 0.2), 0.04)
        return np.asarray((_unit(tone) + self.trait(0.01, 0.25) * _unit(air)) * loudness)

    def pulses(self, hz: Wave, jitter: float, shimmer: float) -> Wave:
        """One click for each cycle, none quite on time or of quite the same size."""
        cycles = np.cumsum(hz) / self.rate
        marks = np.cumsum(np.append(0, np.exp(self.rng.normal(0, jitter, int(cycles[-1]) + 2))))
        places = np.searchsorted(cycles, marks[marks < cycles[-1]])
        train = np.zeros(len(self.t))
        train[places] = np.exp(self.rng.normal(0, shimmer, len(places)))
        return train

    def raspberry(self, pitch_hz: float | None) -> Wave:
        """Lips or tongue blow open and slap shut. Each flap is a pop and a spurt of wet noise."""
        usual_hz = self.trait(22, 190)
        drift = self.own.normal(-0.3, 0.7) * np.minimum(self.t, 0.5) + self.trait(0.02, 0.15) * self.wander(14)
        flutter_hz = pitch_hz or usual_hz
        flaps = self.pulses(flutter_hz * np.exp(drift), self.trait(0.015, 0.25), self.trait(0.08, 0.5))
        spurt = np.exp(-self.t[: self.rate // 25] * flutter_hz / self.trait(0.04, 0.35))
        spray = self.noise() * convolve(flaps, spurt)[: len(flaps)]
        pop_hz, lips_hz, wet_hz = self.trait(120, 700), self.trait(600, 2500), self.trait(1200, 6000)
        pop_q, lips = self.trait(0.8, 4), self.trait(0.05, 0.8)
        pops = shaped(flaps, self.rate, lambda hz: resonance(hz, pop_hz, pop_q) + lips * resonance(hz, lips_hz, 2))
        spray = shaped(spray, self.rate, lambda hz: resonance(hz, wet_hz, 0.6) + resonance(hz, lips_hz, 3))
        wave = _unit(pops) + self.trait(0.08, 2.5) * _unit(spray)
        if self.own.random() < 0.15:  # some people hum as they do it
            hum = self.pulses(np.full(len(self.t), self.trait(110, 320)), 0.01, 0.05)
            wave += self.trait(0.2, 0.8) * _unit(shaped(hum, self.rate, lambda hz: resonance(hz, 300, 2)))
        fading = np.exp(0.2 * self.wander(12) - self.trait(0.2, 4) * np.minimum(self.t, 0.4))
        return np.asarray(wave * fading * self.swell(self.trait(0.003, 0.04, 0.3), 0.03))

    def breath(self, centre_hz: Range, sharpness: float) -> Wave:
        """Air that is forced through a gap, and coloured by the cavity in front of it."""
        first_hz, second = self.trait(*centre_hz, 0.04), self.trait(1.3, 2.2, 0.04)
        air = shaped(
            self.noise(),
            self.rate,
            lambda hz: resonance(hz, first_hz, 1 + sharpness) + 0.5 * resonance(hz, second * first_hz, sharpness),
        )
        return np.asarray(air * np.exp(0.12 * self.wander(12)) * self.swell(self.trait(0.02, 0.07), 0.06))

    def syllables(self, each_s: Range, breathiness: float) -> Wave:
        """The vocal folds buzz through three formants, often after a consonant."""
        pitch_hz, size = between(self.own, 95, 330) * (1 + breathiness), between(self.own, 0.95, 1.35)
        wave, start = np.zeros(len(self.t)), 0
        while start < len(wave):
            part = _Take(
                self.own, self.rng, np.arange(round(self.rng.uniform(*each_s) * self.rate)) / self.rate, self.rate
            )
            said = part.syllable(pitch_hz, size, breathiness)[: len(wave) - start]
            wave[start : start + len(said)] = said * self.rng.uniform(0.4, 1)
            start += len(said) + round(self.rng.exponential(0.03) * self.rate)
        return wave * self.swell(0.005, 0.02)

    def syllable(self, pitch_hz: float, size: float, breathiness: float) -> Wave:
        formants_hz = size * np.array(_VOWELS_HZ[self.rng.integers(len(_VOWELS_HZ))])
        buzz = self.pulses(pitch_hz * np.exp(0.08 * self.wander(7)), 0.006, 0.04)
        source = _unit(shaped(buzz, self.rate, lambda hz: 1 / (1 + 1j * hz / 400))) + 0.3 * breathiness * _unit(
            self.noise()
        )
        vowel = shaped(source, self.rate, lambda hz: np.sum([resonance(hz, f, f / 110) for f in formants_hz], axis=0))
        consonant = self.breath((1500, 6000), 1) * np.exp(-self.t / 0.03) * self.rng.uniform(0, 0.02)
        return np.asarray(_unit(vowel * self.swell(0.04, 0.07)) + consonant)
