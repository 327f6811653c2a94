"""The downloadable game has no terminal, so all its processes write their faults to one file."""

import faulthandler
import logging
import os
import sys
from contextlib import suppress
from pathlib import Path

from flipper import storage

MOST_BYTES = 1_000_000  # then it is put aside, in place of the one before
FIRST_SCREEN = "The first screen is up."  # the packager times a start by this line


def log_path() -> Path:
    return storage.home() / "flipper.log"


def older_log_path() -> Path:
    return log_path().with_suffix(".old.log")


def where_to_look() -> str:
    """To follow the words about a fault."""
    return f"The details are in {log_path() if storage.FROZEN else 'the terminal'}."


def start() -> None:
    """Sends there the log, a crash's stack, and any output that has nowhere else to go."""
    path = log_path()
    with suppress(OSError):
        if path.stat().st_size > MOST_BYTES:
            path.replace(older_log_path())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
    except OSError:  # a game with no log is better than no game
        file = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115 - it is open for as long as the process lives
    sys.stdout, sys.stderr = sys.stdout or file, sys.stderr or file
    logging.basicConfig(stream=file, format="%(asctime)s %(processName)s %(levelname)s %(message)s")
    logging.getLogger("flipper").setLevel(logging.INFO)
    faulthandler.enable(file)
