"""Measures a dealer on real recordings. Prints one line of JSON for each track."""

import argparse
import json
import shlex
import sys
import tempfile
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from bench.clips import SPLITS, USUAL_FOLDER, Corpus
from bench.tracks.building import built_scenes, folder_for_this_code, scenes_under
from bench.tracks.catalogue import TRACKS
from bench.tracks.command import THIS_FLIPPER, DealerCommand
from bench.tracks.conditions import CONDITIONS
from bench.tracks.measuring import measure
from flipper.errors import BadInput, FlipperError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument("tracks", nargs="+", choices=[*TRACKS, "all"])
    parser.add_argument("--corpus", type=Path, default=USUAL_FOLDER, help="a folder with the tables and their clips")
    parser.add_argument("--flipper", type=_command, default=THIS_FLIPPER, help="the command under test, if not ours")
    parser.add_argument("--against", type=_command, help="another dealer's command, to compare with in the same run")
    parser.add_argument("--rehearsal", action="store_true", help="compare each table's rehearsal with its races")
    parser.add_argument("--withhold-needs", action="store_true", help="the dealer must work out what each race needs")
    parser.add_argument("--split", choices=SPLITS, default="dev", help="measure on dev and home; fit on train")
    parser.add_argument("--under", nargs="+", choices=CONDITIONS, default=[None], help="conditions, one run for each")
    parser.add_argument("--seed", type=int, default=0, help="another gives other rooms and races")
    parser.add_argument("--scenes", type=int, help="use only the first few, for a quick look")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "flipper-bench", help="for scenes")
    parser.add_argument("--keep", type=Path, help="a folder of scenes that stay the same when the code changes")
    parser.add_argument("--answers", type=Path, help="a folder for the dealer's answers, so that a run can be resumed")
    parser.add_argument("--build-only", action="store_true", help="print where the scenes are, and stop")
    options = parser.parse_args(arguments)
    if options.seed < 0 or (options.scenes is not None and options.scenes < 1):
        parser.error("--seed is 0 or more, and --scenes 1 or more")
    try:
        for name, under in product(TRACKS if "all" in options.tracks else options.tracks, options.under):
            print(_run(name, under, options), flush=True)
    except FlipperError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    return 0


def _run(name: str, under: str | None, options: argparse.Namespace) -> str:
    folder = options.keep or folder_for_this_code(options.cache, options.corpus)
    which = name, Corpus(options.corpus, options.split), options.seed, folder, options.scenes
    built = scenes_under(under, *which) if under else built_scenes(*which)
    if options.build_only:
        return str(built[0].parent)
    dealers = [DealerCommand(options.flipper, options.rehearsal, options.withhold_needs)]
    if options.against:
        dealers.append(DealerCommand(options.against))
    return json.dumps({"track": name, "under": under, **measure(TRACKS[name], dealers, built, options.answers)})


def _command(text: str) -> list[str]:
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""  # a Windows path has backslashes
    if not (words := list(lexer)):
        raise argparse.ArgumentTypeError("give a command, such as .venv/bin/flipper")
    return words


if __name__ == "__main__":
    sys.exit(main())
