"""The downloadable game's start, in a process that is told that it is frozen."""

import os
import subprocess
import sys

import pytest

START = """
import sys
sys.frozen = True
import pygame
from flipper.cli import frozen, play
pygame.display.message_box = lambda title, words, **_: print("BOX", *words.split())
play.run = lambda options: {run}
sys.exit(frozen.main())
"""


def start(tmp_path, run, *arguments):
    settings = {"FLIPPER_HOME": str(tmp_path / "Zoë"), "PYTHONUTF8": "1"}
    command = [sys.executable, "-c", START.format(run=run), *arguments]
    ended = subprocess.run(command, env=os.environ | settings, capture_output=True, encoding="utf-8", check=False)
    return ended, (tmp_path / "Zoë" / "flipper.log").read_text(encoding="utf-8")


@pytest.mark.slow
def test_after_a_double_click_a_fault_is_logged_and_a_box_names_the_log(tmp_path):
    ended, log = start(tmp_path, "1 / 0")
    assert ended.returncode == 1 and "Traceback" in log and "ZeroDivisionError" in log
    assert "BOX Something went wrong" in ended.stdout and str(tmp_path / "Zoë" / "flipper.log") in ended.stdout
    assert "Traceback" not in ended.stdout + ended.stderr


@pytest.mark.slow
def test_a_typed_command_fails_in_words_and_opens_no_box(tmp_path):
    ended, log = start(tmp_path, "0", "dmeo")
    assert ended.returncode == 2 and "Did you mean demo?" in ended.stderr and "dmeo" in log
    assert "BOX" not in ended.stdout


def test_opencvs_switches_are_set_before_anything_has_imported_it():
    code = "import os, sys, flipper.cli.frozen as f; f.cli.main(['dmeo']);"
    code += "print('cv2' in sys.modules, os.environ[sys.argv[1]])"
    name = "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"
    clean = {key: value for key, value in os.environ.items() if key != name}
    assert subprocess.check_output([sys.executable, "-c", code, name], env=clean, text=True).split() == ["False", "0"]
