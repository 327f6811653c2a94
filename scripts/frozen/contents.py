"""What the downloadable game leaves out, and what it needs that no import shows."""

import re
import sys
from collections.abc import Iterable
from fnmatch import fnmatch
from importlib import metadata
from pathlib import Path

from flipper.doctor.libraries import LIBRARIES, PACKAGED_OPENCV, version_of
from flipper.ui.art.lettering import TYPEFACE

Entry = tuple[str, str, str]  # PyInstaller's: the place in the game, the source, and the kind

TYPEFACE_WHEEL = "rinoh-typeface-dejavusans"
SDL = re.compile(r"(lib)?SDL2[-.]")  # and not SDL2_ttf or SDL2_image

MACOS_DECLARATIONS = {
    # Without these two, macOS ends the program as it opens the device.
    "NSCameraUsageDescription": "Flipper watches who claps or slaps first. Pictures never leave this Mac.",
    "NSMicrophoneUsageDescription": "Flipper listens for claps, whistles and toots. Sound never leaves this Mac.",
    "NSCameraUseContinuityCameraDeviceType": True,
    "NSCameraReactionEffectGesturesEnabledDefault": False,  # a thumb held up would draw balloons over the players
    "NSHighResolutionCapable": True,
    "LSMinimumSystemVersion": "13.3",
    "LSApplicationCategoryType": "public.app-category.family-games",
}

UNUSED_MODULES = [
    *("tkinter", "readline", "curses", "ssl", "_ssl", "pydoc_data", "doctest", "pdb", "xmlrpc"),
    *("pip", "setuptools", "pkg_resources", "distutils", "numpy.distutils"),
    *(f"pygame.{name}" for name in ("mixer", "mixer_music", "sndarray", "midi", "pypm", "camera", "examples", "docs")),
    *(f"PIL.{name}" for name in ("_avif", "_webp", "_imagingcms", "_imagingft", "_imagingtk", "ImageTk", "ImageQt")),
]
UNUSED_FILES = (
    "cv2/data/*.xml",  # face detectors
    "*.pyi",
    "*/direct_url.json",  # holds the builder's path
    "*-asio.dll",
    "*/libportaudio32bit.dll",
    "*/libportaudioarm64.dll",
)
# Every Linux desktop has these, and its graphics and sound drivers work only with its own.
LINUX_PROVIDES = ("libasound.so*", "libstdc++.so*", "libgcc_s.so*", "libX*", "libxcb*", "libz.so*")


def kept(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if not _is_unused(*entry[:2])]


def _is_unused(place: str, source: str) -> bool:
    if sys.platform == "linux" and source.startswith(("/lib", "/usr/lib")):
        return any(fnmatch(place, pattern) for pattern in LINUX_PROVIDES)
    return any(fnmatch(Path(place).as_posix(), pattern) for pattern in UNUSED_FILES)


def versioned() -> list[str]:
    """The doctor reports their versions."""
    return [name for name in (*LIBRARIES, PACKAGED_OPENCV) if version_of(name)]


def typeface() -> list[tuple[str, str]]:
    return [(str(file.locate()), ".") for file in metadata.files(TYPEFACE_WHEEL) or () if file.name == TYPEFACE]


def check_one_sdl(sources: Iterable[Path]) -> None:
    """On macOS two copies clash, and the wheels of OpenCV from 4.13 on bring one of their own."""
    copies = sorted({str(source.resolve()) for source in sources if SDL.match(source.name)})
    if len(copies) != 1:
        sys.exit(f"The game needs pygame's SDL and no other, but has: {', '.join(copies) or 'none'}. Change the pins.")
