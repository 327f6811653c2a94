"""What this kind of computer can run, what to say where it cannot, and what to ask of it."""

import ctypes
import platform
import sys
from importlib.util import find_spec

OLDEST_MACOS = (13, 3)  # MediaPipe's library calls a function that came with it
DEBIAN_PACKAGES = "libegl1 libgles2 libgl1 libglib2.0-0"
_THIS_PROCESS, _POWER_THROTTLING, _THROTTLING_VERSION, _EXECUTION_SPEED = -1, 4, 1, 1  # processthreadsapi.h


def has_mediapipe_wheel() -> bool:
    """As in pyproject.toml."""
    return sys.platform == "win32" or (sys.platform, platform.machine()) in (("darwin", "arm64"), ("linux", "x86_64"))


def why_no_sight() -> str:
    """Why MediaPipe cannot run here. Empty if nothing is known against it."""
    if find_spec("mediapipe") is None:
        if has_mediapipe_wheel():
            return "MediaPipe, the library that sees hands and faces, is not installed. Install Flipper again."
        if sys.platform == "darwin":
            return (
                "The library that sees hands and faces is not made for Intel Macs."
                " If this Mac has an Apple chip, use a Python that is made for it."
            )
        return f"The library that sees hands and faces is not made for {sys.platform.title()} on {platform.machine()}."
    if sys.platform == "darwin" and _macos_is_too_old():
        return "The library that sees hands and faces needs macOS 13.3 or later. Update macOS."
    return ""


def library_cure() -> str:
    """For a library that is installed, and will not load."""
    if sys.platform == "linux":
        return f"On Debian or Ubuntu: sudo apt-get install {DEBIAN_PACKAGES}"
    if sys.platform == "darwin" and _macos_is_too_old():
        return "Update to macOS 13.3 or later"
    if sys.platform == "win32":  # OpenCV links to Media Foundation
        return "On an N edition of Windows, add the Media Feature Pack. Otherwise install Flipper again"
    return "Install Flipper again"


def ask_for_full_speed() -> None:
    """For this process. On battery, Windows slows a program whose keys lie untouched, as they do all through a game.

    It also wakes a waiting thread only every 16 ms, unless that thread's own process has asked for more.
    """
    if sys.platform == "win32":
        never = (ctypes.c_uint32 * 3)(_THROTTLING_VERSION, _EXECUTION_SPEED, 0)  # what we control, and what is on
        process = ctypes.c_void_p(_THIS_PROCESS)
        ctypes.windll.kernel32.SetProcessInformation(process, _POWER_THROTTLING, never, ctypes.sizeof(never))
        ctypes.windll.winmm.timeBeginPeriod(1)


def _macos_is_too_old() -> bool:
    version = tuple(int(part) for part in platform.mac_ver()[0].split(".") if part.isdigit())
    return (11,) <= version < OLDEST_MACOS  # a Python that was built for macOS 10 calls every later one 10.16
