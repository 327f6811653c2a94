"""Sets Flipper and its test tools up, then runs every check. Arguments go to pytest."""

import subprocess
import sys

from setting_up import PLAY_NEEDS, ROOT, set_up

# By Debian package: a program or a library that shows that it is there.
TEST_NEEDS = {
    "pulseaudio": "pulseaudio",
    "pulseaudio-utils": "paplay",
    "libasound2-plugins": "alsa-lib/libasound_module_pcm_pulse.so",
    "ffmpeg": "ffmpeg",
    "espeak-ng": "espeak-ng",
    "strace": "strace",
    "poppler-utils": "pdftoppm",
    "git": "git",
}


def main() -> int:
    python = set_up({**PLAY_NEEDS, **TEST_NEEDS}, extras=("dev", "bench"))
    checks = {
        "ruff": [str(python), "-m", "ruff", "check", "."],
        "mypy": [str(python), "-m", "mypy"],
        "lint-imports": [str(python.with_name("lint-imports"))],
        "pytest": [str(python), "-m", "pytest", *sys.argv[1:]],
    }
    if subprocess.check_output([python, "--version"], text=True).startswith("Python 3.10."):
        print("Leaving out mypy: the last numpy for Python 3.10 has type hints that refuse correct code.")
        del checks["mypy"]
    failed = []
    for name, command in checks.items():
        print(f"== {name}", flush=True)
        if subprocess.call(command, cwd=ROOT):
            failed.append(name)
    print(f"Failed: {', '.join(failed)}" if failed else "All checks passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
