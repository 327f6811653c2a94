"""Builds the downloadable game for this system: a folder with Python, the libraries, the models and `flipper`."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from setting_up import PLAY_NEEDS, ROOT, install_system_needs, python_in, suitable_python

PROGRAM = {"win32": "flipper.exe", "darwin": "Flipper.app/Contents/MacOS/flipper"}.get(sys.platform, "flipper")
SIGN = "licences/README.txt"  # of an earlier package, which may be replaced
FIRST_SCREEN = "The first screen is up."  # as in flipper.logs
MOST_START_S = 120
OLDEST_PYTHON = (3, 11)  # that the pinned libraries are made for
OLDEST_MACOS = "13_0"  # left to itself, pip takes the wheels for the Mac that builds, which older ones cannot load
BUILD_NEEDS = {
    "binutils": "objdump",
    "gcc": "gcc",
    "libc6-dev": "libm.so",
    "liblapack-dev": "lapack/liblapack.so",
    "libblas3": "blas/libblas.so.3",
}


def build(work: Path) -> Path:
    """In a new environment, so that nothing but the pinned libraries gets into the game."""
    python, wheels = python_in(work / "venv"), work / "wheels"
    shutil.rmtree(wheels, ignore_errors=True)
    _run("make an environment", *suitable_python(), "-m", "venv", "--clear", work / "venv")
    pip = (python, "-m", "pip", "--quiet", "--disable-pip-version-check")
    _run("fetch the libraries", *pip, "download", *wanted_wheels(), "--dest", wheels)
    _run("install the libraries", *pip, "install", "--no-deps", "--no-compile", *wheels.glob("*.whl"), ROOT)
    _run("freeze the game", python, ROOT / "scripts" / "frozen" / "freeze.py", work)
    return work / "game"


def wanted_wheels() -> list[str]:
    """As arguments of `pip download`."""
    oldest = [f"--platform=macosx_{OLDEST_MACOS}_{platform.machine()}"] if sys.platform == "darwin" else []
    return ["--no-deps", "--only-binary=:all:", *oldest, f"--requirement={ROOT / 'scripts/frozen/libraries.txt'}"]


def check_out_folder(out: Path) -> None:
    if out.exists() and (not out.is_dir() or (any(out.iterdir()) and not (out / SIGN).is_file())):
        sys.exit(f"{out} is neither an empty folder nor an earlier package. Name a new folder.")


def deliver(game: Path, out: Path) -> None:
    """Replaces an earlier package's parts, and leaves alone whatever else was put beside them."""
    out.mkdir(parents=True, exist_ok=True)
    for part in game.iterdir():
        if (old := out / part.name).is_dir():
            shutil.rmtree(old)
        shutil.move(part, old)


def size_bytes(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())


def first_screen_s(program: Path) -> float:
    """From starting the program to its first frame, which is drawn in memory. No device is opened."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        log = Path(home) / "flipper.log"
        settings = {"FLIPPER_HOME": home, "SDL_VIDEODRIVER": "dummy"}
        began_s = time.perf_counter()
        with subprocess.Popen([program, "--camera", "none", "--mic", "none"], env=os.environ | settings) as game:
            try:
                written = ""
                while game.poll() is None and time.perf_counter() - began_s < MOST_START_S:
                    written = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
                    if FIRST_SCREEN in written:
                        return time.perf_counter() - began_s
                    time.sleep(0.02)
                sys.exit(f"The game was built, but it showed no first screen. Its log:\n{written}")
            finally:
                game.terminate()


def _run(step: str, *command: str | Path) -> None:
    print(f"== {step}", file=sys.stderr, flush=True)
    if subprocess.call(command, stdout=2):
        sys.exit(f"Could not {step}. The lines above say why.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the folder to make")
    parser.add_argument("--work", metavar="DIR", type=Path, default=ROOT / "build", help="for what the build needs")
    options = parser.parse_args()
    out = options.out.resolve()
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("The package's libraries need Python 3.11 or later. Run this with a newer Python.")
    try:
        check_out_folder(out)
        install_system_needs(PLAY_NEEDS | BUILD_NEEDS)
        deliver(build(options.work.resolve() / "package"), out)
        print(f"The game is {out / PROGRAM}")
        print(f"Size: {size_bytes(out) / 1e6:.0f} MB")
        print(f"First screen: {first_screen_s(out / PROGRAM):.1f} s")
    except OSError as error:
        sys.exit(f"Building failed: {error}. Check that the folders can be written to, and that the disk has room.")
    except KeyboardInterrupt:
        sys.exit("Building was interrupted.")
    print(f"Before you hand it on, read {out / SIGN}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
