"""Sets Flipper and its test tools up, then runs every check. Other arguments go to one plain run of pytest."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from setting_up import PLAY_NEEDS, ROOT, set_up

# By Debian package: a program, a library or a file that shows that it is there.
TEST_NEEDS = {
    "pulseaudio": "pulseaudio",
    "pulseaudio-utils": "paplay",
    "libasound2-plugins": "alsa-lib/libasound_module_pcm_pulse.so",
    "ffmpeg": "ffmpeg",
    "espeak-ng": "espeak-ng",
    "strace": "strace",
    "poppler-utils": "pdftoppm",
    "git": "git",
    "libgl1-mesa-dri": "/usr/share/doc/libgl1-mesa-dri",
    "libegl-mesa0": "libEGL_mesa.so.0",
    "fonts-noto-core": "/usr/share/fonts/truetype/noto/NotoSansThai-Bold.ttf",
    "fonts-noto-cjk": "/usr/share/fonts/opentype/noto/NotoSansCJK-Bold.ttc",
}
# These run against the clock or through PulseAudio. Beside a heavy test they would lose sound, so they run alone.
REAL_TIME_TESTS = ("tests/devices", "tests/runtime", "tests/whole")
# A file stays with one worker, so that its fixtures are built once. A worker may need 1 GB, which limits their number.
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=6", "--dist=loadfile")
# Not by its own program, which holds the path that the checkout had when it was installed.
LINT_IMPORTS = "from importlinter.cli import lint_imports_command; lint_imports_command()"
ONE_THREAD_EACH = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # the workers already fill the cores


def pytest_runs(quick: bool, arguments: Sequence[str]) -> dict[str, list[str]]:
    """The arguments of each run of pytest, by its name."""
    chosen = ["-m", "not slow"] if quick else []
    if arguments:
        return {"pytest": [*chosen, *arguments]}
    real_time = [folder for folder in REAL_TIME_TESTS if (ROOT / folder).is_dir()]
    runs = {"pytest": [*chosen, *IN_PARALLEL, *(f"--ignore={folder}" for folder in real_time)]}
    return runs if quick else runs | {"pytest, in real time": real_time}


def static_checks(python: Path) -> dict[str, list[str]]:
    checks = {
        "ruff": [str(python), "-m", "ruff", "check", "."],
        "mypy": [str(python), "-m", "mypy"],
        "lint-imports": [str(python), "-c", LINT_IMPORTS],
    }
    if subprocess.check_output([python, "--version"], text=True).startswith("Python 3.10."):
        print("Leaving out mypy: the last numpy for Python 3.10 has type hints that refuse correct code.")
        del checks["mypy"]
    return checks


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--quick", action="store_true", help="leave out the slow tests, and those in real time")
    parser.add_argument("--tests-only", action="store_true", help="leave out ruff, mypy and the import contracts")
    options, arguments = parser.parse_known_args()
    python = set_up({**PLAY_NEEDS, **TEST_NEEDS}, extras=("dev", "bench"))
    checks = {} if options.tests_only else static_checks(python)
    for name, run in pytest_runs(options.quick, arguments).items():
        checks[name] = [str(python), "-m", "pytest", *run]
    failed = []
    for name, command in checks.items():
        print(f"== {name}", flush=True)
        if subprocess.call(command, cwd=ROOT, env=ONE_THREAD_EACH | dict(os.environ)):
            failed.append(name)
    print(f"Failed: {'; '.join(failed)}" if failed else "All checks passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
