"""Whether verdicts change when they should not: at another rate or level, in two channels, or with the future cut off.

python -m bench.invariance SCENE...

A SCENE is a numbered folder of a race track, which `python -m bench TRACK --build-only` makes. The profile is always
that of the unchanged warm-up. A scene with a picture is only cut.
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr

from bench.family.scripts import Json
from bench.tracks.command import THIS_FLIPPER, DealerCommand
from flipper.profile import USUAL_SURENESS

RATES = (16000, 44100, 48000)
CUT_EVERY_RACES = 5  # only some, because each cut file is judged again from its start
NEAR_THRESHOLD = 0.15  # a confidence this close to the sureness that the dealer asks for


def changed_copies(sound: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    samples, rate = soundfile.read(sound, always_2d=True)
    copies = {f"{to} Hz": (soxr.resample(samples, rate, to), to) for to in RATES if to != rate}
    copies["20 dB quieter"] = (samples / 10, rate)
    if samples.shape[1] == 1:
        copies["doubled"] = (np.tile(samples, 2), rate)
    for name, (changed, changed_rate) in copies.items():
        soundfile.write(folder / "changed.wav", changed, changed_rate, subtype="FLOAT")
        yield name, folder / "changed.wav"


def cut(media: Path, end_s: float, folder: Path) -> Path:
    """Keeps the samples before `end_s` or, with a picture, the packets that begin by then."""
    short = folder / f"cut{media.suffix}"
    if media.suffix == ".wav":
        samples, rate = soundfile.read(media)
        soundfile.write(short, samples[: round(end_s * rate)], rate, subtype="FLOAT")
        return short
    with av.open(str(media)) as whole, av.open(str(short), "w") as part:
        streams = {stream.index: part.add_stream_from_template(stream) for stream in whole.streams}
        for packet in whole.demux():
            if packet.pts is not None and packet.pts * packet.time_base <= end_s:
                packet.stream = streams[packet.stream.index]
                part.mux(packet)
    return short


def difference(before: Json, after: Json) -> str:
    if (before["winner"], before["why"]) == (after["winner"], after["why"]):
        return "same"
    if None not in (before["winner"], after["winner"]):
        return "other_winner"
    near = any(abs(verdict["confidence"] - USUAL_SURENESS) <= NEAR_THRESHOLD for verdict in (before, after))
    return "near_threshold" if near else "far_from_threshold"


def comparisons(dealer: DealerCommand, scene: Path, folder: Path) -> Iterator[tuple[str, str]]:
    media, rounds = next(scene.glob("races.*")), scene / "rounds.json"
    profile = dealer.calibrate(media.with_stem("warm-up"), scene / "script.json")
    verdicts = dealer.judge(media, rounds, profile)
    for name, copy in changed_copies(media, folder) if media.suffix == ".wav" else ():
        for before, after in zip(verdicts, dealer.judge(copy, rounds, profile), strict=True):
            yield name, difference(before, after)
    listed = json.loads(rounds.read_text(encoding="utf-8"))
    for verdict in verdicts[::CUT_EVERY_RACES]:
        so_far = folder / "rounds.json"
        so_far.write_text(json.dumps(listed | {"rounds": listed["rounds"][: verdict["round"] + 1]}), encoding="utf-8")
        yield "cut", difference(verdict, dealer.judge(cut(media, verdict["decided_at"], folder), so_far, profile)[-1])


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.invariance", description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path, metavar="SCENE")
    scenes = parser.parse_args().scenes
    for scene in scenes:
        if not (scene / "rounds.json").is_file():
            parser.error(f"{scene} has no rounds.json. Name a numbered folder of a race track.")
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder:
        for scene in scenes:
            for change, result in comparisons(DealerCommand(THIS_FLIPPER), scene, Path(folder)):
                counts[change][result] += 1
    for change, results in counts.items():
        print(json.dumps({"change": change, **results}))


if __name__ == "__main__":
    main()
