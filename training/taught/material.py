"""What the network of taught sounds is fitted on: dry utterances, and their spectra in many rooms."""

from dataclasses import dataclass

import numpy as np
import soxr
from numpy.random import Generator

from bench.voices import MEASURING_WORDS, speak
from flipper.events import ACTIONS, HISS, Samples
from flipper.hearing.taught.levels import FIRST_FRAME_S, FRAME_S, HOP, RATE_HZ, WINDOW, band_powers, usual_powers
from flipper.simulator import sounds, speech
from training.onsets.clatter import after_rises
from training.onsets.material import Material

NO_CALL, SHORT, LONG = range(3)
BLOW = "blow"

# None of these is among `bench.voices.MEASURING`. Each kind of voice is drawn this often.
_MAKERS = {"piper": 0.3, "flite": 0.24, "espeak": 0.4, "demo": 0.06}
_ESPEAK = (
    "m1 m2 m4 m5 m6 m7 m8 f1 f2 f4 klatt klatt2 klatt4 klatt5 Alex Alicia Andrea Andy Annie Denis Gene Hugo Jacky Lee"
    " Mike adam anika aunty belinda benjamin boris croak david ed edward grandma grandpa iven john linda max michel"
    " norbert paul quincy rob robert shelby steph steph2 travis victor zac"
)
_NAMES = {
    "piper": ["en_US-ljspeech-medium"],
    "flite": ["kal16", "awb", "rms", "slt"],
    "espeak": _ESPEAK.split(),
    "demo": [str(number) for number in range(20)],
}
_ACCENTS = ("en-us", "en-gb", "en-029", "en-gb-x-rp", "en-gb-x-gbclan", "en-us-nyc", "en-gb-x-gbcwmd")
_FOREIGN_ACCENTS = ("de", "es", "nl", "sv", "it", "pl")
_STARTS = "b bl br ch d dr f fr g gr h j k kl kr l m n p pl pr r s sh sk sl sn sp st sw t th tr v w y z"
_VOWELS = "a e i o u ee oo ay ow oy ar or er"
_ENDS = "b ck d f g l m n ng p s sh t z tch mp nk ppy ddle lla tter bo"
_NEAR_CALLS = (
    "flipper|flip|flip it|flip it over|flip the card|flipper, flipper|flap|flop|flap flop|fly|first|five|flat"
    "|fifty five|flower|floor|fish and chips|pick that up|slap|clap|clap clap|it's a match|that's not fair"
    "|I said it first|let's flip|tick tock|ping pong ball|ha ha ha|no no no|wait wait|is that|sit back down"
    "|big black dog|flip that one|a fat cat"
)
# Playing a take faster makes it a smaller person's. Each of these counts as another voice.
_SIZES = (0.8, 0.9, 1.0, 1.11, 1.23, 1.37)


@dataclass(frozen=True)
class Dry:
    samples: Samples
    pool: str
    onset_s: float = 0.0
    sound: str | None = None  # takes of one sound should have one embedding
    voice: str | None = None
    call: int = NO_CALL


@dataclass(frozen=True)
class Wet:
    levels: Samples  # the logarithm of each band's power, shape (frames, bands), 0 at its loudest frame
    onset: float  # in frames
    pace: float  # puts back the pace of a take that was played faster, since small people do not talk faster
    sound: str | None
    voice: str | None
    call: int


def spoken(rng: Generator, words: int) -> list[Dry]:
    """Made-up words in several voices each, and calls and phrases in proportion."""
    vocabulary = sorted({_word(rng) for _ in range(words)} - {*MEASURING_WORDS})
    found = []
    for word in vocabulary:
        for voice in (_voice(rng) for _ in range(7)):
            found.append(Dry(_say(voice, word, rng), "word", sound=word, voice=voice))
    for _ in range(3 * words):
        voice, call = _voice(rng), int(rng.choice([SHORT, LONG]))
        found.append(Dry(_call(voice, call, rng), "call", sound="flip", voice=voice, call=call))
    for _ in range(3 * words // 2):
        voice, near = _voice(rng), rng.random() < 0.45
        text = rng.choice(_NEAR_CALLS.split("|")) if near else " ".join(rng.choice(vocabulary, rng.integers(2, 5)))
        found.append(Dry(_say(voice, str(text), rng), "phrase", voice=voice))
    return found


def unspoken(material: Material, rng: Generator, kinds: int) -> list[Dry]:
    """The corpus's train split, the simulated actions and household, and `kinds` made-up noises."""
    found = [Dry(_breath(name, rng), "breath", sound=name) for name in (HISS, BLOW) for _ in range(kinds)]
    for kind in range(kinds):
        found += [Dry(_noise(kind, rng), "noise", sound=f"noise {kind}") for _ in range(4)]
    for real, pools in ((True, material.recorded), (False, material.made)):
        for name, pool in pools.items():
            for clip in (clip for takes in pool for clip in takes):
                if name in (*ACTIONS, HISS, BLOW):
                    where = "action" if name in ACTIONS else "recorded breath" if real else "breath"
                    found.append(Dry(clip.samples[: 2 * RATE_HZ], where, clip.onset_s, name))
                elif real:
                    found.append(Dry(clip.samples, "talk" if name == "speech" else "household"))
                    # Each piece is a sound of its own, or all real sounds would come to have one embedding.
                    found += [
                        Dry(piece, "piece", sound=f"piece {len(found)}.{i}")
                        for i, piece in after_rises(clip.samples, 0.7)
                    ]
                else:
                    found.append(Dry(clip.samples, "clatter"))
    return found


def in_a_room(dry: Dry, material: Material, rng: Generator) -> Wet:
    size = int(rng.integers(len(_SIZES)))
    speed = _SIZES[size] * rng.uniform(0.98, 1.02) if dry.voice else sounds.between(rng, 0.86, 1.16)
    speed = speed**0.3 if dry.pool in ("piece", "noise") else speed
    samples = soxr.resample(dry.samples, RATE_HZ * speed, RATE_HZ, "LQ")
    if dry.voice:  # people's consonants are weaker or stronger against their vowels
        envelope = np.abs(sounds.convolve(np.square(samples), np.hanning(400).astype(np.float32)))[200:][: len(samples)]
        samples = samples * (envelope / envelope.max() + 1e-4) ** rng.uniform(-0.08, 0.15)
    lead = int(rng.integers(WINDOW, WINDOW + HOP))
    wet = np.pad(sounds.convolve(samples, _response(material, rng)), (lead, WINDOW))
    powers = band_powers(wet[None])
    onset_s = dry.onset_s / speed + (lead - WINDOW + HOP) / RATE_HZ
    levels = np.log(powers / powers.mean(axis=1).max() + 1e-9)
    voice, pace = (f"{dry.voice} {size}", 1 / speed) if dry.voice else (None, 1.0)
    return Wet(levels, (onset_s - FIRST_FRAME_S) / FRAME_S, pace, dry.sound, voice, dry.call)


def noise_powers(material: Material) -> list[Samples]:
    """Each steady noise, scaled so that the ear would measure it as 1."""
    spectra = [band_powers(noise[None]) for noise in material.noises]
    return [powers / np.percentile(usual_powers(powers), 1) for powers in spectra]


def _response(material: Material, rng: Generator) -> Samples:
    chance = rng.random()
    if chance < 0.15 and material.measured_rooms:
        return material.measured_rooms[rng.integers(len(material.measured_rooms))][: RATE_HZ // 2]
    if chance < 0.65:
        room = material.rooms[rng.integers(len(material.rooms))]
        return np.asarray(room[rng.integers(len(room)), rng.integers(room.shape[1]), : RATE_HZ // 2])
    return sounds.room_response(rng, rng.uniform(0.15, 0.65), rng.uniform(-12, 9), RATE_HZ)


def _voice(rng: Generator) -> str:
    maker = str(rng.choice(list(_MAKERS), p=list(_MAKERS.values())))
    return f"{maker}:{rng.choice(_NAMES[maker])}"


def _word(rng: Generator) -> str:
    start, vowel, end = (str(rng.choice(parts.split())) for parts in (_STARTS, _VOWELS, _ENDS))
    return (start if rng.random() < 0.92 else "") + vowel + (end if len(vowel) == 1 or rng.random() < 0.6 else "")


def _say(voice: str, text: str, rng: Generator, accent: str | None = None, pace: float | None = None) -> Samples:
    maker, name = voice.split(":")
    pace = pace or sounds.between(rng, 0.75, 1.35)
    if maker == "demo":
        return speech.say(text, rng, int(name), 0.065 * len(text) / pace, RATE_HZ)
    voice = f"espeak:{accent or rng.choice(_ACCENTS)}+{name}" if maker == "espeak" else voice
    return speak(voice, text + str(rng.choice(["!", "!", ".", "?", ""])), rng, pace, RATE_HZ)


def _call(voice: str, call: int, rng: Generator) -> Samples:
    """In one breath, or with pauses. A late "flop" must follow a "flap" that sounded like the end."""
    words = ["flip", "flap", "flop"][: call + 1]
    if voice.startswith("piper") and rng.random() < 0.4:  # its one speaker must stand for many accents
        spellings = (("flip", "fleep", "flep"), ("flap", "flahp", "flep", "flup"), ("flop", "flawp", "flup", "flope"))
        words = [str(rng.choice(choices)) for choices in spellings[: call + 1]]
    accent = str(rng.choice(_ACCENTS + _FOREIGN_ACCENTS))
    if rng.random() < 0.7:
        return _say(voice, " ".join(words), rng, accent, sounds.between(rng, 0.85, 1.6))
    parts = words if rng.random() < 0.4 else [" ".join(words[:2]), *words[2:]]
    pace, gap_s = sounds.between(rng, 1.05, 1.6), 0.12 if len(parts) == len(words) else 0.35
    takes = [_say(voice, part, rng, accent, pace) for part in parts]
    return np.concatenate([np.pad(take, (0, int(rng.uniform(0, gap_s) * RATE_HZ))) for take in takes])


def _resonant(source: Samples, tracks_hz: list[Samples], sharpness: Samples, gains: Samples, rest: float) -> Samples:
    """Filters through resonances that move. Each track has a value for each of the source's 20 ms."""
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(source, HOP), 2 * HOP)[::HOP][: len(tracks_hz[0])]
    hz = np.fft.rfftfreq(2 * HOP, 1 / RATE_HZ)
    shape = rest + sum(
        gain / np.hypot(1, sharp * (hz / track[:, None] - track[:, None] / (hz + 1))) ** 1.5
        for track, sharp, gain in zip(tracks_hz, sharpness, gains, strict=True)
    )
    window = np.sqrt(np.hanning(2 * HOP))
    pieces = np.fft.irfft(np.fft.rfft(frames * window) * shape) * window
    return np.asarray((pieces[:-1, HOP:] + pieces[1:, :HOP]).ravel(), np.float32)


def _swelling(samples: Samples, rise_s: float, fall: float) -> Samples:
    t = np.arange(len(samples)) / RATE_HZ
    return np.asarray(samples * np.minimum(0.1 + t / rise_s, 1) * (1 - t / t[-1]) ** fall, np.float32)


def _breath(name: str, rng: Generator) -> Samples:
    """A hiss is steady and high. A blow has one strong resonance, which arches as the lips move."""
    frames = int(rng.integers(17, 45))
    progress = np.linspace(0, 1, frames)
    if name == HISS:
        lowest_hz = sounds.between(rng, 2300, 7000)
        tracks_hz = [lowest_hz * step * (1 + rng.normal(0, 0.03) * progress) for step in (1, *rng.uniform(1.1, 2.2, 3))]
        sharpness, gains, fall = rng.uniform(1.5, 9, 4), rng.uniform(0.3, 1, 4), rng.uniform(0.1, 0.7)
    else:
        knots = np.cumprod([sounds.between(rng, 1050, 1900), rng.uniform(1, 1.5), rng.uniform(0.55, 0.95)])
        main_hz = np.interp(progress, [0, rng.uniform(0.15, 0.45), 1], knots)
        tracks_hz = [main_hz * step for step in (1, rng.uniform(1.2, 2), rng.uniform(2, 4), rng.uniform(0.15, 0.6))]
        sharpness, fall = rng.uniform(3, 14, 4), rng.uniform(0.5, 2)
        gains = np.array([1, *(sounds.between(rng, 0.03, 0.6) for _ in range(3))])
    air = _resonant(rng.standard_normal(frames * HOP), tracks_hz, sharpness, gains, sounds.between(rng, 0.005, 0.08))
    return _swelling(air, sounds.between(rng, 0.02, 0.18), fall)


def _noise(kind: int, rng: Generator) -> Samples:
    """One take of a made-up animal: a voice with a tune, a roughness and a mouth of its own."""
    own = np.random.default_rng(kind)
    frames = int(own.integers(10, 40) * rng.uniform(0.8, 1.25))
    t = np.arange(frames * HOP) / RATE_HZ

    def track(low: float, high: float, swing: float, points: int) -> Samples:
        knots = sounds.between(own, low, high) * np.exp(own.normal(0, swing, 4) + rng.normal(0, 0.04, 4))
        return np.asarray(np.interp(np.linspace(0, 3, points), range(4), knots))

    tune_hz = track(80, 900, 0.2, len(t)) * np.exp(rng.normal(0, 0.08))
    pulses = np.diff(np.floor(np.cumsum(tune_hz) / RATE_HZ), prepend=0)
    source = pulses / pulses.std() + sounds.between(own, 0.02, 1.5) * rng.standard_normal(len(t))
    flutter_hz = sounds.between(own, 4, 45) * rng.uniform(0.9, 1.1)
    source *= 1 + own.choice([0, 0, 0.6, 1]) * np.cos(2 * np.pi * flutter_hz * t)
    tracks_hz = [track(low, high, 0.22, frames) for low, high in ((280, 950), (900, 2500), (2400, 4200))]
    wave = _resonant(source, tracks_hz, own.uniform(2, 8, 3), np.cumprod(own.uniform(0.2, 1, 3)), 0.003)
    return _swelling(wave, sounds.between(own, 0.01, 0.1), own.uniform(0.2, 1.5))
