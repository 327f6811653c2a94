import ctypes
from types import SimpleNamespace

import pytest

from flipper import system


def pretend(monkeypatch, name, machine, macos="", mediapipe=True):
    monkeypatch.setattr(system, "sys", SimpleNamespace(platform=name))
    monkeypatch.setattr(system, "platform", SimpleNamespace(machine=lambda: machine, mac_ver=lambda: (macos,)))
    monkeypatch.setattr(system, "find_spec", lambda _: mediapipe or None)


@pytest.mark.parametrize(
    ("computer", "why"),
    [
        (("darwin", "x86_64", "14.1", False), "Intel Macs"),
        (("linux", "aarch64", "", False), "Linux on aarch64"),
        (("win32", "AMD64", "", False), "not installed"),
        (("darwin", "arm64", "13.2.1"), "13.3"),
        (("darwin", "arm64", "13"), "13.3"),
    ],
)
def test_a_computer_with_no_sight_is_told_why(monkeypatch, computer, why):
    pretend(monkeypatch, *computer)
    assert why in system.why_no_sight()


@pytest.mark.parametrize("macos", ["13.3", "26.0", "10.16"])
def test_a_new_enough_mac_has_sight(monkeypatch, macos):
    pretend(monkeypatch, "darwin", "arm64", macos)
    assert not system.why_no_sight()


@pytest.mark.parametrize("name", ["linux", "darwin", "win32"])
def test_only_linux_hears_of_debian(monkeypatch, name):
    pretend(monkeypatch, name, "x86_64", "14.0")
    assert ("apt-get" in system.library_cure()) == (name == "linux")


def test_windows_is_asked_not_to_throttle_the_game_and_to_wake_it_every_millisecond(monkeypatch):
    asked = []

    def set_information(process, kind, state, size):
        asked.append((ctypes.c_ssize_t(process.value).value, kind, list(state), size))

    kernel32, winmm = (
        SimpleNamespace(SetProcessInformation=set_information),
        SimpleNamespace(timeBeginPeriod=asked.append),
    )
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32, winmm=winmm), raising=False)
    pretend(monkeypatch, "win32", "AMD64")
    system.ask_for_full_speed()
    assert asked == [(-1, 4, [1, 1, 0], 12), 1]  # ProcessPowerThrottling: execution speed is ours to control, and off
