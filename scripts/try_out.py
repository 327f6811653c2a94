"""Tries an installed or packaged Flipper on what its libraries must do: see, hear, film, print and keep records."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setting_up import ROOT

SAMPLES = ROOT / "tests/samples"


def try_out(program: str, folder: Path) -> None:
    def flipper(*arguments: str | Path) -> str:
        print("== flipper", *arguments, flush=True)
        settings = os.environ | {"FLIPPER_HOME": str(folder)}
        # Not a pipe: Wine's desktop would inherit it, and never close it.
        with (folder / "said.txt").open("w+", errors="replace") as output:
            status = subprocess.call([program, *arguments], env=settings, stdout=output, stderr=output)
            output.seek(0)
            said = output.read()
        if status or "by ear" in said:
            sys.exit(f"It failed, or had no sight. Its status was {status}, and it said:\n{said}")
        return said

    def expect(true: object, failure: str) -> None:
        if not true:
            sys.exit(failure)

    (folder / "calibration").mkdir()
    shutil.copy(SAMPLES / "journal-1.sqlite3", folder / "calibration/journal.sqlite3")
    expect('"wins"' in flipper("records", "--json"), "It found nobody in the sample journal.")
    flipper("detect", next((ROOT / "src/flipper/voice/speech").glob("*.opus")))
    flipper("detect", SAMPLES / "recording-1/film-1.mkv", "--seats", "2")
    flipper("deck", "--out", folder / "deck.pdf")
    expect((folder / "deck.pdf").read_bytes().startswith(b"%PDF"), "The deck is no PDF.")
    played = flipper("demo", "--headless", "--json", "--record", folder / "game")
    expect('"champions"' in played, f"The demo did not reach its end:\n{played}")
    expect(any(film.stat().st_size for film in folder.glob("game/*/*.mkv")), "The demo wrote no film.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("program", type=os.path.abspath, help="the path of the program called flipper")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try_out(parser.parse_args().program, Path(folder))
    print("It works.")


if __name__ == "__main__":
    main()
