"""Turns the bench's race scenes into clues about who made each sound, through the same code that play uses."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import soundfile

from flipper.events import HAND_ACTIONS, AudioBlock
from flipper.hearing.seats import SeatFinder, learn
from flipper.profile import Profile, Take

ONSET_ERROR_S = {"slap": 0.001, "clap": 0.001, "whistle": 0.015, "raspberry": 0.015}
TRAVEL_S_PER_SEAT = 0.42 / 343  # the bench moves a bigger table further from the computer
TRAVEL_TO_OWN_MICROPHONE_S = 0.001
OVERLAP_S = 0.25
NOTICE_S = 0.04  # the ear knows of later onsets only as far as the end of its step
MISSED_ONSETS = 0.2  # the share of nearby onsets that the finder is not told of


@dataclass(frozen=True)
class Question:
    """One sound of a race, as the ear would ask about it."""

    t: float
    action: str
    others_s: tuple[float, ...]
    seat: int
    overlapped: bool
    true_s: float


@dataclass(frozen=True)
class Scene:
    profile: Profile
    races: AudioBlock
    questions: list[Question]

    def asked(self) -> Iterator[tuple[SeatFinder, Question]]:
        """Each question, with a finder that has heard the races until just after it."""
        finder, pushed, rate = SeatFinder(self.profile), 0, self.races.rate
        for question in self.questions:
            end = round((question.t + 0.15) * rate)
            finder.push(AudioBlock(pushed / rate, self.races.samples[pushed:end], rate))
            pushed = end
            yield finder, question


def read_sound(path: Path) -> AudioBlock:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return AudioBlock(0.0, samples, rate)


def load(folder: Path, rng: np.random.Generator, warm_up: AudioBlock, races: AudioBlock) -> Scene:
    script = json.loads((folder / "script.json").read_text(encoding="utf-8"))
    takes = [_take(warm_up, prompt, rng) for prompt in script["prompts"]]
    profile = learn(Profile.plain(script["seats"]), _part(warm_up, 0, script["prompts"][0]["start"]), takes)
    travel_s = TRAVEL_TO_OWN_MICROPHONE_S if folder.parent.name == "mics" else TRAVEL_S_PER_SEAT * script["seats"]
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    questions = [question for race in truth for question in questions_about(race["deeds"], travel_s, rng)]
    return Scene(profile, races, sorted(questions, key=lambda question: question.t))


def questions_about(deeds: list[dict], travel_s: float, rng: np.random.Generator) -> Iterator[Question]:
    """One race's sounds, with onsets as imperfect as the ear's."""
    onsets_s = [deed["t"] + travel_s + _error_s(deed["action"], rng) for deed in deeds]
    for deed, t in zip(deeds, onsets_s, strict=True):
        known_s = t + rng.uniform(0, NOTICE_S)
        others_s = tuple(other for other in onsets_s if t != other < known_s and rng.random() > MISSED_ONSETS)
        overlapped = any(0 < deed["t"] - other["t"] < OVERLAP_S for other in deeds)
        yield Question(t, deed["action"], others_s, deed["seat"], overlapped, deed["t"] + travel_s)


def load_rough(folder: Path, rng: np.random.Generator) -> Scene:
    """A scene made more like a real evening, in ways that the bench leaves out."""
    sounds = [read_sound(folder / name) for name in ("warm-up.wav", "races.wav")]
    if rng.random() < 0.5:  # no two real microphones are alike
        taps = rng.normal(0, rng.uniform(0.02, 0.08), (sounds[0].samples.shape[1], 8)) + np.eye(1, 8)
        sounds = [_filtered(sound, taps.astype(np.float32)) for sound in sounds]
    if rng.random() < 0.2:
        sounds = [with_automatic_gain(sound) for sound in sounds]
    scene = load(folder, rng, *sounds)
    if folder.parent.name == "mics" and rng.random() < 0.4:
        scene = drift_apart(scene, rng)
    profile = scene.profile
    if rng.random() < 0.3:  # everybody plays louder or softer than they practised
        shift_db = np.float32(rng.normal(0, 6))
        profile = _relearn(profile, lambda key, takes: [own + shift_db * ("timbre" in key) for own in takes])
    if rng.random() < 0.12:  # the takes tell nothing of who made them, as in a family that sounds alike
        seats = profile.seats
        profile = _relearn(profile, lambda _, takes: np.split(rng.permutation(np.concatenate(takes)), seats))
    return replace(scene, profile=profile)


def drift_apart(scene: Scene, rng: np.random.Generator) -> Scene:
    """Puts each channel on a device of its own, whose clock and gain have wandered since the warm-up."""
    races = scene.races
    channels = [
        np.roll(channel, round(rng.normal(0, 0.001) * races.rate)) * np.float32(10 ** (rng.normal(0, 0.5) / 20))
        for channel in races.samples.T
    ]
    room = replace(scene.profile.room, microphones=tuple(f"microphone {i}" for i in range(len(channels))))
    return Scene(replace(scene.profile, room=room), replace(races, samples=np.stack(channels, axis=1)), scene.questions)


def with_automatic_gain(sound: AudioBlock) -> AudioBlock:
    """Turns loud sounds down within 10 ms, and creeps up again by 10 dB a second, to at most 12 dB of gain."""
    step = sound.rate // 100
    steps = len(sound.samples) // step
    levels_db = 10 * np.log10(np.square(sound.samples[: steps * step]).reshape(steps, -1).mean(axis=1) + 1e-12)
    creep_db = 0.1 * np.arange(steps)
    gains_db = np.minimum.accumulate(np.minimum(-26 - levels_db, 12) - creep_db) + creep_db
    gains = np.interp(np.arange(len(sound.samples)), (np.arange(steps) + 1.5) * step, 10 ** (gains_db / 20))
    return replace(sound, samples=np.clip(sound.samples * gains[:, None].astype(np.float32), -1, 1))


def _filtered(sound: AudioBlock, taps: np.ndarray) -> AudioBlock:
    channels = [np.convolve(channel, own)[: len(channel)] for channel, own in zip(sound.samples.T, taps, strict=True)]
    return replace(sound, samples=np.stack(channels, axis=1))


def _relearn(profile: Profile, change: Callable[[str, list[np.ndarray]], list[np.ndarray]]) -> Profile:
    learned = [dict(player.learned) for player in profile.players]
    for key in learned[0]:
        for own, takes in zip(learned, change(key, [own[key] for own in learned]), strict=True):
            own[key] = takes
    players = (replace(player, learned=own) for player, own in zip(profile.players, learned, strict=True))
    return replace(profile, players=tuple(players))


def _error_s(action: str, rng: np.random.Generator) -> float:
    """Mostly small, and now and then large."""
    return float(ONSET_ERROR_S[action] * np.clip(0.7 * rng.standard_t(3), -5, 5))


def _part(sound: AudioBlock, start_s: float, end_s: float) -> AudioBlock:
    first = round(start_s * sound.rate)
    return AudioBlock(first / sound.rate, sound.samples[first : round(end_s * sound.rate)], sound.rate)


def _take(warm_up: AudioBlock, prompt: dict, rng: np.random.Generator) -> Take:
    """The bench keeps no onsets for the warm-up, but each take is alone, so its rise is plain."""
    part = _part(warm_up, prompt["start"] + 0.5, prompt["start"] + 1.4)
    step = part.rate // 2000
    changes = np.diff(part.samples, axis=0)
    power = np.square(changes[: len(changes) // step * step]).reshape(-1, step * changes.shape[1]).mean(axis=1)
    hands = prompt["action"] in HAND_ACTIONS
    if not hands:
        power = np.convolve(power, np.ones(8) / 8)[: len(power)]
    threshold = max(power.max() * (0.03 if hands else 0.01), min(4 * np.median(power[:200]), power.max() / 2))
    onset_s = part.start_s + np.argmax(power > threshold) * step / part.rate + _error_s(prompt["action"], rng) / 3
    return Take(prompt["seat"], prompt["action"], onset_s, _part(warm_up, onset_s - 0.4, onset_s + 0.6))
