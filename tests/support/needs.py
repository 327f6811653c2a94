"""What the tests of a whole game need of the machine."""

import os
import shutil
import sys

import pytest


def need(present, what):
    """In CI nothing may be skipped."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")


def need_pulseaudio():
    need(shutil.which("pulseaudio") and sys.platform == "linux", "PulseAudio on Linux")
