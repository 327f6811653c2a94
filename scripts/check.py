"""Sets Flipper and its test tools up, then runs every check. Other arguments go to one plain run of pytest."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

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


def skipped_in(report: Path) -> Counter[str]:
    """From pytest's JUnit report: how many tests of each file were skipped, and why. A whole file counts as one."""
    found: Counter[str] = Counter()
    for case in ElementTree.parse(report).iter("testcase") if report.exists() else ():
        if (skipped := case.find("skipped")) is None or skipped.get("type") == "pytest.xfail":
            continue
        if module := case.get("classname"):
            found[f"of {module}: {skipped.get('message')}"] += 1
        else:
            reason = (skipped.text or "").partition("Skipped: ")[2].rstrip("'\")")
            found[f"whole file, {case.get('name')}: {reason}"] += 1
    return found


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
    parser.add_argument("--training", action="store_true", help="also install what training needs, and test it")
    options, arguments = parser.parse_known_args()
    python = set_up({**PLAY_NEEDS, **TEST_NEEDS}, extras=("dev", "bench", *(["train"] if options.training else [])))
    checks = {} if options.tests_only else static_checks(python)
    failed: list[str] = []
    left_out: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        for name, run in pytest_runs(options.quick, arguments).items():
            checks[name] = [str(python), "-m", "pytest", f"--junitxml={report}", *run]
        for name, command in checks.items():
            print(f"== {name}", flush=True)
            if subprocess.call(command, cwd=ROOT, env=ONE_THREAD_EACH | dict(os.environ)):
                failed.append(name)
            left_out += skipped_in(report)
            report.unlink(missing_ok=True)
    for what, count in sorted(left_out.items()):
        print(f"Left out: {count} {what}")
    if options.quick:
        print("Left out by --quick: the slow tests, and those in real time.")
    if not options.training:
        print("Tests of training need torch, which takes gigabytes. --training installs it and runs them.")
    print(f"Failed: {'; '.join(failed)}" if failed else f"All checks {'that ran ' if left_out else ''}passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
