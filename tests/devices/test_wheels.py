from pathlib import Path

import pytest
import tomlkit
from packaging.requirements import Requirement

# To try another: pip download --no-deps --only-binary=:all: --platform macosx_13_0_arm64 NAME==VERSION,
# and look in the wheel for libSDL2. OpenCV has one from 4.13 on.
SEEN_WITHOUT_SDL = {"opencv-contrib-python": "==4.11.0.86", "mediapipe": "==0.10.33", "av": "<15.2,>=15.1"}


def installed_on(system, machine):
    project = tomlkit.parse((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    computer = {"sys_platform": system, "platform_machine": machine}
    pins = [Requirement(line) for line in project["dependencies"]]
    return {pin.name: pin.specifier for pin in pins if not pin.marker or pin.marker.evaluate(computer)}


@pytest.mark.fault(21)
def test_on_macos_only_pygame_brings_sdl():
    pins = installed_on("darwin", "arm64")
    assert {name: pins[name] for name in SEEN_WITHOUT_SDL} == SEEN_WITHOUT_SDL


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        ("win32", "AMD64", True),
        ("win32", "ARM64", True),  # what the x64 Python reports on such a computer
        ("darwin", "arm64", True),
        ("linux", "x86_64", True),
        ("darwin", "x86_64", False),
        ("linux", "aarch64", False),
    ],
)
def test_mediapipe_is_asked_for_only_where_it_has_a_wheel(system, machine, has_wheel):
    assert ("mediapipe" in installed_on(system, machine)) == has_wheel
