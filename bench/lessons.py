"""What the measurements of taught sounds and of calls share: spoken takes, tapes of them, and a table that learns."""

import argparse
import hashlib
import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import soundfile

from bench import voices
from bench.clips import RATE, USUAL_FOLDER, SoundClip
from bench.family import acoustics, mixing
from bench.family.acoustics import SimulatedRoom
from bench.family.mixing import Mixer
from flipper.events import AudioBlock
from flipper.hearing.learning import inspect, learn
from flipper.profile import Profile, Take

PACES = (1.0, 1.2, 0.9, 1.35, 1.1)  # of each voice's own
LEAD_S = 1.5
STEP = RATE // 25


@dataclass(frozen=True)
class Said:
    t: float
    seat: int
    action: str


def parser_for(module: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"python -m {module}", description=description)
    parser.add_argument("--corpus", type=Path, default=USUAL_FOLDER, help="a folder with the tables and their clips")
    parser.add_argument("--split", choices=("dev", "train"), default="dev", help="measure on dev; fit on train")
    parser.add_argument("--seed", type=int, default=0, help="another gives other rooms")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "flipper-bench", help="for scenes")
    return parser


def folder_for(name: str, options: argparse.Namespace) -> Path:
    """Scenes are built again when the code that shapes them changes."""
    files = (acoustics.__file__, mixing.__file__, voices.__file__, __file__, Path(__file__).with_name(f"{name}.py"))
    version = hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()[:8]
    return Path(options.cache / f"{name}-{options.split}-{options.seed}-{version}")


def spoken(cache: Path, voice: str, words: str, number: int) -> SoundClip:
    """That voice's take of this number. Takes differ in pace, pitch and tune."""
    path = cache / "voices" / f"{voice.replace(':', '-')}-{words}-{number}.wav"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        rng = np.random.default_rng([number, *path.name.encode()])
        pace = PACES[number % len(PACES)] * rng.uniform(0.95, 1.05)
        text = words.replace("_", " ") + "!!.?"[number % 4]
        soundfile.write(path, voices.speak(voice, text, rng, pace, RATE), RATE)
    return SoundClip(path, "other", "speech", voice, 0.0)


def record(path: Path, place: SimulatedRoom, parts: Sequence[tuple[Said, SoundClip]], tail_s: float = 3.0) -> None:
    """Writes the tape, and beside it when each sound reached a microphone."""
    tape = Mixer(place)
    truths = [asdict(said) | {"t": tape.add(sound, said.t, said.seat)} for said, sound in parts]
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, tape.samples(parts[-1][0].t + tail_s), RATE)
    path.with_suffix(".json").write_text(json.dumps(truths), encoding="utf-8")


def in_turn(takes: Sequence[tuple[int, str, SoundClip]], every_s: float) -> list[tuple[Said, SoundClip]]:
    return [(Said(LEAD_S + every_s * turn, seat, action), take) for turn, (seat, action, take) in enumerate(takes)]


def tape_of(path: Path) -> AudioBlock:
    return AudioBlock(0.0, soundfile.read(path, dtype="float32", always_2d=True)[0], RATE)


def truths_of(path: Path) -> list[Said]:
    return [Said(**said) for said in json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))]


def steps_of(tape: AudioBlock) -> Iterator[AudioBlock]:
    return (AudioBlock(at / RATE, tape.samples[at : at + STEP], RATE) for at in range(0, len(tape.samples), STEP))


def takes_of(path: Path, profile: Profile) -> list[Take]:
    """Cut and timed as the warm-up does it, which knows only roughly when each was made."""
    tape, takes = tape_of(path), []
    for said in truths_of(path):
        asked = "stand_in" if said.action in profile.players[said.seat].stand_ins else said.action
        onset_s = inspect(_cut(tape, said.t - 0.8, said.t + 1.2), asked, said.t - 0.3, profile).onset_s
        if onset_s is not None:
            takes.append(Take(said.seat, said.action, onset_s, _cut(tape, onset_s - 0.5, onset_s + 1.2)))
    return takes


def learned(path: Path, profile: Profile, takes: Sequence[Take]) -> Profile:
    return learn(profile, _cut(tape_of(path), 0, LEAD_S - 0.2), takes)


def share(hits: Sequence[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} = {sum(hits) / max(len(hits), 1):.3f}"


def _cut(tape: AudioBlock, start_s: float, end_s: float) -> AudioBlock:
    start = round(start_s * RATE)
    return AudioBlock(start / RATE, tape.samples[start : round(end_s * RATE)], RATE)
