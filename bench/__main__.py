"""Measures a dealer on real recordings. Prints one line of JSON for each track."""

import argparse
import hashlib
import json
import os
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bench import clips, filming, room, scenes, tracks
from bench.clips import TABLES, USUAL_FOLDER, Corpus, read_table
from bench.command import DealerCommand
from bench.tracks import TRACKS
from flipper.errors import BadInput, FlipperError
from flipper.recording import film
from flipper.simulator import acts, drawing, puppets, webcam

# A change to any of these builds the scenes again.
SCENE_CODE = (clips, filming, room, scenes, tracks, acts, drawing, puppets, webcam, film)
THIS_FLIPPER = (sys.executable, "-m", "flipper")


def built_scenes(name: str, corpus: Corpus, seed: int, cache: Path, most: int | None = None) -> list[Path]:
    """Builds the track's scenes, unless the same code and corpus have built them before."""
    code = b"".join(Path(str(module.__file__)).read_bytes() for module in SCENE_CODE)
    listed = json.dumps([read_table(corpus.root / table) for table in TABLES]).encode()
    version = hashlib.sha256(code + listed + os.fsencode(corpus.root.resolve())).hexdigest()[:8]
    folder = cache / f"{corpus.split}-{seed}-{version}" / name
    built = [folder / str(number) for number in range(TRACKS[name].scenes)][:most]
    for number, scene in enumerate(built):
        if not (scene / "truth.json").exists():  # the last file that a build writes
            scene.mkdir(parents=True, exist_ok=True)
            TRACKS[name].build(np.random.default_rng([seed, number, *name.encode()]), corpus, number, scene)
    return built


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument("tracks", nargs="+", choices=[*TRACKS, "all"])
    parser.add_argument("--corpus", type=Path, default=USUAL_FOLDER, help="a folder with the tables and their clips")
    parser.add_argument("--flipper", help="the command under test, if not this environment's own")
    parser.add_argument("--split", choices=("dev", "train"), default="dev", help="measure on dev; fit on train")
    parser.add_argument("--seed", type=int, default=0, help="another gives other rooms and races")
    parser.add_argument("--scenes", type=int, help="use only the first few, for a quick look")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "flipper-bench", help="for scenes")
    parser.add_argument("--build-only", action="store_true", help="print where the scenes are, and stop")
    options = parser.parse_args(arguments)
    if options.seed < 0 or (options.scenes is not None and options.scenes < 1):
        parser.error("--seed is 0 or more, and --scenes 1 or more")
    try:
        for name in TRACKS if "all" in options.tracks else options.tracks:
            print(_run(name, options), flush=True)
    except FlipperError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    return 0


def _run(name: str, options: argparse.Namespace) -> str:
    built = built_scenes(name, Corpus(options.corpus, options.split), options.seed, options.cache, options.scenes)
    if options.build_only:
        return str(built[0].parent)
    dealer = DealerCommand(shlex.split(options.flipper, posix=os.name == "posix") if options.flipper else THIS_FLIPPER)
    figures = TRACKS[name].measure(dealer, built)
    return json.dumps({"track": name, **figures, "cores": round(dealer.cpu_s / dealer.media_s, 3) or None})


if __name__ == "__main__":
    sys.exit(main())
