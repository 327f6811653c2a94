"""Everything that scenes are mixed from: dry sounds, rooms and noises."""

import argparse
import csv
import shutil
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import pyroomacoustics as pra
import soundfile
import soxr
from numpy.random import Generator
from scipy.signal import welch

from flipper.devices.mixer import decoded
from flipper.events import BLOW, CLAP, HISS, RASPBERRY, SLAP, WHISTLE, Samples
from flipper.hearing.network import KNOCK, NAMED, SWELL
from flipper.hearing.spectra import RATE_HZ
from flipper.simulator import sounds
from training.onsets import clatter, household, mouth_sounds, variants

_CLATTER = ("cards", "dice-and-chips", "cutlery", "dishes", "eating", "pages", "toys", "cans", "cooking", "drawer")
SEATS = 4  # in each simulated room, with a fifth place for a bystander


@dataclass(frozen=True)
class Clip:
    samples: Samples
    onset_s: float = 0.0
    kind: str | None = None  # None for a clip of many onsets, none of them an action's
    character: int | None = None  # the seed of how it is coloured, for a player who is to sound the same again


Voices = list[list[Clip]]  # the takes of each voice


@dataclass(frozen=True)
class Material:
    recorded: dict[str, Voices]  # by action, or by kind of other sound
    made: dict[str, Voices]
    rooms: list[Samples]  # shape (places, microphones, n): a pair on the computer, then one for each seat
    measured_rooms: list[Samples]
    nooks: list[Samples]  # short responses, of what is near a player
    noises: list[Samples]


def check_options(parser: argparse.ArgumentParser, corpus: Path, out: Path) -> None:
    """Stops a command that would otherwise fail only after minutes of work."""
    if not (corpus / "sounds.csv").is_file():
        parser.error(f"{corpus} has no sounds.csv. Name the corpus's folder.")
    if not shutil.which("espeak-ng"):
        parser.error("espeak-ng speaks the training talk, and is not installed. Install it, and try again.")
    if not out.parent.is_dir():
        parser.error(f"{out.parent} is not a folder. Make it, or choose another --out.")


def gather(corpus: Path, rng: Generator, size: int) -> Material:
    """Reads the corpus's train split, and synthesises `size` voices for each action, and the rest in proportion."""
    recorded = _read(corpus)
    measured_rooms = [_from_direct_sound(clip.samples) for takes in recorded.pop("room", []) for clip in takes]
    noises = [clip.samples for takes in recorded.pop("noise", []) for clip in takes]
    noises += [_noise(rng) for _ in range(size // 8 + 1)]
    rooms = [_room(rng) for _ in range(size // 10 + 1)]
    nooks = [
        sounds.room_response(rng, sounds.between(rng, 0.03, 0.3), rng.uniform(-10, 5), RATE_HZ)
        for _ in range(size // 4 + 1)
    ]
    made = _synthesise(rng, size, recorded)
    return Material(recorded, made, rooms, measured_rooms, nooks, [_levelled(noise) for noise in noises])


def _read(corpus: Path) -> dict[str, Voices]:
    takes: dict[str, dict[str, list[Clip]]] = defaultdict(lambda: defaultdict(list))
    with (corpus / "sounds.csv").open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table):
            if row["split"] == "train":
                samples, rate = soundfile.read(corpus / row["file"], dtype="float32")
                label, onset_s = row["label"], float(row["onset_s"] or 0)
                kind = label if label in NAMED else None
                clip = Clip(soxr.resample(samples - samples.mean(), rate, RATE_HZ), onset_s, kind)
                takes[row["kind"] if label == "other" else label][row["source"]].append(clip)
    return {name: list(by_source.values()) for name, by_source in takes.items()}


def _synthesise(rng: Generator, size: int, recorded: dict[str, Voices]) -> dict[str, Voices]:
    def voice(sound: str, kind: str | None, takes: int, lasts_s: float) -> list[Clip]:
        number, table = int(rng.integers(2**31)), str(rng.choice(["wood", *sounds.TABLES]))
        return [
            Clip(sounds.make(sound, rng, number, lasts_s=lasts_s, table=table, rate=RATE_HZ), kind=kind)
            for _ in range(takes)
        ]

    def many(make: Callable[[Generator], sounds.Wave], kind: str | None, share: float) -> Voices:
        return [[Clip(make(rng).astype(np.float32), kind=kind)] for _ in range(int(share * size) + 1)]

    def any_of(*names: str) -> Clip:
        pool = [takes for name in names for takes in recorded.get(name, [])] or made[CLAP]
        takes = pool[rng.integers(len(pool))]
        return takes[rng.integers(len(takes))]

    def slow_flutter(rng: Generator) -> sounds.Wave:
        return sounds.make(RASPBERRY, rng, int(rng.integers(2**31)), pitch_hz=rng.uniform(19, 32), rate=RATE_HZ)

    def open_hand(rng: Generator) -> sounds.Wave:
        clap = any_of(CLAP)
        return variants.open_hand(rng, clap.samples[round(clap.onset_s * RATE_HZ) :])

    made = {
        name: [voice(name, name, 2, rng.choice([0.5, 0.5, 0.8, 1.8])) for _ in range(size)]
        for name in (SLAP, CLAP, WHISTLE, RASPBERRY)
    }
    made[SLAP] += many(variants.rap, SLAP, 1.5) + many(open_hand, SLAP, 0.7)
    made[WHISTLE] += many(mouth_sounds.poor_whistle, WHISTLE, 0.7)
    made[RASPBERRY] = (
        3 * made[RASPBERRY] + many(variants.comic_toot, RASPBERRY, 1) + many(mouth_sounds.raspberry, RASPBERRY, 1.5)
    )
    # The slowest flutter is the hardest to tell from a rattle.
    made[RASPBERRY] += many(slow_flutter, RASPBERRY, 2.5)
    for name, make in ((BLOW, mouth_sounds.blow), (HISS, mouth_sounds.hiss)):
        made[name] = [voice(name, name, 1, 0.5) for _ in range(size // 8)] + many(make, name, 0.5)
    for name, lasts_s in (("talk", 1.5), ("laugh", 1.2)):
        made[name] = [voice(name, None, 1, lasts_s) for _ in range(size // 6 + 1)]
    for kind, makers in (
        (KNOCK, (clatter.clink, clatter.tick, clatter.footstep)),
        (SWELL, (clatter.rustle, clatter.cry, clatter.sneeze, clatter.scrape, clatter.word, household.squeal)),
        (None, (clatter.walk, clatter.rattle, clatter.music, clatter.speech, household.creak, household.birdsong)),
        (None, (household.card, household.riffle, household.dice, household.crackle, household.beeps)),
        (None, (household.gathering, household.squaring)),
    ):
        made |= {make.__name__: many(make, kind, 0.33) for make in makers}
    made["regrained"] = many(lambda rng: household.regrained(rng, any_of(*_CLATTER).samples), None, 1)
    talk = [clip for name in ("speech", "laugh") for takes in recorded.get(name, []) for clip in takes]
    syllables = [Clip(piece, kind=SWELL) for clip in talk for _, piece in clatter.after_rises(clip.samples, 0.3)]
    made["word"] += [[syllable] for syllable in syllables]
    # Impacts that bounce and ring on are the ones most easily taken for toots.
    for name in (SLAP, "footstep", "clink"):
        clips = [takes[0] for takes in made[name][::3]]
        made[name] += [[replace(clip, samples=variants.booming(rng, clip.samples))] for clip in clips]
    for name, folder in (("effect", "effects"), ("tune", "music")):
        paths = sorted(str(file) for file in (files("flipper.voice") / folder).iterdir() if file.name.endswith(".opus"))
        made[name] = [[Clip(decoded(path, RATE_HZ))] for path in paths]
    return made


def _from_direct_sound(response: Samples) -> Samples:
    start = int(np.argmax(np.abs(response) > 0.3 * np.abs(response).max()))
    response = response[max(start - 4, 0) :][: RATE_HZ * 3 // 4]
    return response / np.linalg.norm(response)


def _noise(rng: Generator) -> Samples:
    """A fan, a fridge or the microphone's own hiss."""
    corner_hz, slope, hiss = sounds.between(rng, 40, 1500), rng.uniform(0.5, 1.5), sounds.between(rng, 0.003, 0.2)
    white = rng.standard_normal(6 * RATE_HZ)
    noise = sounds.shaped(white, RATE_HZ, lambda hz: hiss + (1 + (hz / corner_hz) ** 2) ** (-slope / 2))
    t = np.arange(len(noise)) / RATE_HZ
    if rng.random() < 0.25:  # mains hum, up to 36 dB over the rest
        strengths = rng.uniform(0.1, 1, 12) / np.arange(1, 13) ** rng.uniform(0.7, 3)
        hum = clatter.harmonics(np.full(len(t), rng.choice([50, 60, 100, 120])), strengths)
        noise += hum / hum.std() * noise.std() * sounds.between(rng, 1, 60)
    elif rng.random() < 0.3:
        for hz in (*(rng.choice([50, 60]) * np.arange(1, 4)), sounds.between(rng, 200, 4000)):
            noise += noise.std() * sounds.between(rng, 0.03, 3) * np.sin(2 * np.pi * hz * t)
    return noise.astype(np.float32)


def _levelled(noise: Samples) -> Samples:
    """Scaled by the middle of its spectrum, as a room's noise is measured, so that rumble does not count."""
    hz, density = welch(noise, RATE_HZ)
    return (noise / np.sqrt(np.median(density[(hz > 300) & (hz < 3400)]) * 1.2 * RATE_HZ)).astype(np.float32)


def _room(rng: Generator) -> Samples:
    """Players in an arc before a computer, by the image method. Each place's first arrival is at sample 4."""
    size_m = rng.uniform([3.8, 3.6, 2.3], [7.5, 6.5, 3.1])
    absorption, _ = pra.inverse_sabine(rng.uniform(0.2, 0.7), size_m)
    computer = np.array([size_m[0] / 2 + rng.uniform(-0.2, 0.2), rng.uniform(0.5, 1.2), rng.uniform(0.8, 1.1)])
    angles = np.linspace(-1, 1, SEATS) * rng.uniform(0.35, 0.8)
    bearings = np.stack([np.sin(angles), np.cos(angles), np.zeros(SEATS)], axis=1)
    seats = computer + rng.uniform(0.8, 2.0) * bearings
    half_spacing = np.array([rng.uniform(0.02, 0.07), 0, 0])
    microphones = np.vstack(
        [computer - half_spacing, computer + half_spacing, seats - rng.uniform(0.15, 0.4) * bearings]
    )
    pra.random.seed(int(rng.integers(2**31)))
    box = pra.ShoeBox(size_m, fs=RATE_HZ, materials=pra.Material(absorption), max_order=22, use_rand_ism=True)
    box.add_microphone_array(microphones.T)
    places = np.vstack([seats, computer + [rng.choice([-1.4, 1.4]), 0.6, 0]])
    places += rng.uniform([-0.08, -0.08, -0.2], [0.08, 0.08, 0.25], places.shape)
    for place in places:
        box.add_source(place)
    box.compute_rir()
    responses = np.zeros((len(places), len(microphones), RATE_HZ * 45 // 100), np.float32)
    for index, place in enumerate(places):
        arrivals = np.linalg.norm(microphones - place, axis=1) / box.c * RATE_HZ
        for microphone in range(len(microphones)):
            first = arrivals[:2].min() if microphone < 2 else arrivals[2:].min()
            start = round(first) + pra.constants.get("frac_delay_length") // 2 - 4
            response = box.rir[microphone][index][start:][: responses.shape[2]]
            responses[index, microphone, : len(response)] = response
    return responses
