from pathlib import Path

import pytest
import tomlkit
from packaging.requirements import Requirement

# To try another: pip download --no-deps --only-binary=:all: --platform macosx_13_0_arm64 NAME==VERSION,
# and look in the wheel for libSDL2. OpenCV has one from 4.13 on.
SEEN_WITHOUT_SDL = {"opencv-contrib-python": "==4.11.0.86", "mediapipe": "==0.10.33", "av": "<15.2,>=15.1"}


@pytest.mark.fault(21)
def test_on_macos_only_pygame_brings_sdl():
    project = tomlkit.parse((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    macos = {"sys_platform": "darwin", "platform_system": "Darwin"}
    pins = [Requirement(line) for line in project["dependencies"]]
    pins = [pin for pin in pins if pin.name in SEEN_WITHOUT_SDL and (not pin.marker or pin.marker.evaluate(macos))]
    assert {pin.name: pin.specifier for pin in pins} == SEEN_WITHOUT_SDL
