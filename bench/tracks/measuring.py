"""Takes one dealer, or two, through a track's scenes, and gathers the figures."""

import json
from collections.abc import Sequence
from pathlib import Path

from bench.family.scripts import Json, read_json
from bench.tracks.catalogue import Track
from bench.tracks.command import DealerCommand
from flipper.errors import BadInput
from flipper.storage import write_atomically


def measure(track: Track, dealers: Sequence[DealerCommand], scenes: Sequence[Path], kept: Path | None = None) -> Json:
    """The first dealer's figures. A second's are under `against`, with the ratio of their processor times.

    The dealers take turns at each scene, so that a change in the machine's load falls on both.
    """
    truths = [read_json(scene / "truth.json") for scene in scenes]
    figures, cpu_s = [], []
    for runs in zip(*(_runs(track, dealers, scene, kept) for scene in scenes), strict=True):
        cpu_s.append(sum(run["cpu_s"] for run in runs))
        cores = round(cpu_s[-1] / sum(run["media_s"] for run in runs), 3) or None
        answered = [(run["answers"], truth) for run, truth in zip(runs, truths, strict=True)]
        figures.append(track.figures(answered) | {"cores": cores})
    if len(dealers) == 1:
        return figures[0]
    return figures[0] | {"cpu_ratio": round(cpu_s[0] / cpu_s[1], 3) if cpu_s[1] else None, "against": figures[1]}


def _runs(track: Track, dealers: Sequence[DealerCommand], scene: Path, kept: Path | None) -> list[Json]:
    file = kept / f"{'-'.join(scene.parts[-3:])}.json" if kept else None
    asked = [[*dealer.command, dealer.rehearses, dealer.withholds] for dealer in dealers]
    if file and file.exists():
        earlier = read_json(file)
        if earlier["asked"] != asked:
            raise BadInput(f"{file} was written with another dealer, or other flags for it. Name a new folder.")
        return list(earlier["runs"])
    runs = [_run(track, dealer, scene) for dealer in dealers]
    if file:
        write_atomically(file, json.dumps({"version": 1, "asked": asked, "runs": runs}).encode())
    return runs


def _run(track: Track, dealer: DealerCommand, scene: Path) -> Json:
    dealer.cpu_s = dealer.media_s = 0.0
    return {"answers": track.ask(dealer, scene), "cpu_s": dealer.cpu_s, "media_s": dealer.media_s}
