"""What the tests of a whole game need of the machine."""

import os
import shutil
import sys
from pathlib import Path

import pytest


def need(present, what):
    """In CI nothing may be skipped."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")


def need_pulseaudio():
    need(shutil.which("pulseaudio") and sys.platform == "linux", "PulseAudio on Linux")


_TOP = Path(__file__).parents[2]
_PLACES = (os.environ.get("FLIPPER_CORPUS"), _TOP.parent / "shared" / "corpus", _TOP / "bench" / "corpus")
CORPUS = next((Path(place) for place in _PLACES if place and Path(place, "videos").is_dir()), None)
