"""Tries Flipper's Windows build on Linux, under Wine, in a folder with spaces and accents.

It needs Debian's wine, wine64, xvfb and pulseaudio, and micromamba, which fetches a Windows Python from conda-forge.
Wine has no camera, no audio effects and no HiDPI display, so it says nothing about those.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from setting_up import ROOT

PYTHON_VERSION = "3.11"  # later ones call functions that Wine 8 lacks
CHECKOUT = "Jeux de Zoë/Flipper à nous"
PACKAGE = "Jeux de Zoë/Téléchargé hier"
PLAY = ("python", "scripts/play.py")
# Each is a Windows command in the checkout. The first installs the game from nothing.
STEPS = {
    "play": (*PLAY, "--version"),
    "doctor": (*PLAY, "doctor", "--camera", "none"),
    "demo": (*PLAY, "demo", "--headless"),
    "tests": ("python", "scripts/check.py", "--tests-only", "--quick", "-q"),
    "package": ("python", "scripts/package.py", "--out", f"../../{PACKAGE}"),
    "packaged-doctor": (f"../../{PACKAGE}/flipper.exe", "doctor", "--camera", "none"),
    "packaged-demo": ("python", "scripts/try_out.py", f"../../{PACKAGE}/flipper.exe"),
}
PROGRAMS = ("wine", "wineserver", "xvfb-run", "pulseaudio", "micromamba", "git")


def wine_settings(folder: Path) -> dict[str, str]:
    return {
        "WINEPREFIX": str(folder / "prefix"),
        "WINEDEBUG": "-all",
        # Wine 8's C library lacks a function that numpy calls. Its debugger and its offers of downloads would wait.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe,mscoree,mshtml,winemenubuilder.exe=d",
        "WINEPATH": f"Z:{folder / 'python'};Z:{folder / 'python/Library/bin'}".replace("/", "\\"),
        "LC_ALL": "C.UTF-8",
    }


def make_windows(folder: Path, environment: Mapping[str, str]) -> None:
    python, done = folder / "python", folder / "ready"
    if done.exists():
        return
    shutil.rmtree(python, ignore_errors=True)
    fetch = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(python), "--platform", "win-64"]
    fetch += ["--override-channels", "--channel", "conda-forge", f"python={PYTHON_VERSION}"]
    subprocess.run(fetch, env={**environment, "CONDA_OVERRIDE_WIN": "10"}, check=True)
    shutil.rmtree(python / "lib", ignore_errors=True)  # pip, laid out for Linux. Wine would take it for Lib
    subprocess.run(["wine", "winecfg", "-v", "win10"], env=environment, check=True)
    subprocess.run(["wineserver", "--wait"], env=environment, check=True)
    shutil.copy(python / "ucrtbase.dll", folder / "prefix/drive_c/windows/system32")  # for the packaged game
    done.touch()


def copy_checkout(checkout: Path) -> None:
    """As it is now, committed or not. What an earlier run installed stays."""
    listed = subprocess.check_output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT)
    names = [name for name in os.fsdecode(listed).split("\0") if (ROOT / name).is_file()]
    for top in {Path(name).parts[0] for name in names}:
        shutil.rmtree(checkout / top, ignore_errors=True)
    for name in names:
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, checkout / name)


@contextmanager
def sound_card() -> Iterator[dict[str, str]]:
    """A private PulseAudio, which Wine shows as a speaker and a microphone. The microphone hears a hiss."""
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"PULSE_SERVER": f"unix:{scratch}/socket"}
        server = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--log-level=0", "--log-target=null"]
        for module in (
            f"module-native-protocol-unix socket={scratch}/socket auth-anonymous=1",
            "module-null-sink sink_name=speaker rate=48000 norewinds=1",
            "module-null-sink sink_name=room rate=48000 norewinds=1",
            "module-remap-source master=room.monitor source_name=microphone",
        ):
            server += ["--load", module]
        private = {**os.environ, **settings, "HOME": scratch, "XDG_RUNTIME_DIR": scratch}
        hiss = ["pacat", "--device=room", "--volume=6000", "--rate=48000", "--raw", "/dev/urandom"]
        with _running(server, private) as pulseaudio:
            while subprocess.call(
                ["pactl", "set-default-source", "microphone"], env=private, stderr=subprocess.DEVNULL
            ):
                if pulseaudio.poll() is not None:
                    sys.exit("PulseAudio would not start.")
                time.sleep(0.1)
            with _running(hiss, private):
                yield settings


@contextmanager
def _running(command: list[str], environment: Mapping[str, str]) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(command, env=environment) as process:
        try:
            yield process
        finally:
            process.terminate()


def run_in_wine(command: list[str], checkout: Path, environment: Mapping[str, str]) -> int:
    """Through pipes: Python under Wine cannot start with a Linux file as its input or output."""
    shown = ["xvfb-run", "--auto-servernum", "wine", *command]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        shown, cwd=checkout, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.close()
        for line in process.stdout:
            print(line.decode("cp1252", "replace").rstrip(), flush=True)
    return process.returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--folder", type=Path, default=ROOT / "build/windows", help="delete it to start from nothing")
    parser.add_argument("step", nargs="?", choices=STEPS, help="only this one. Further arguments go to its command")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        sys.exit(f"Install {', '.join(missing)} first. See --help.")
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    environment = {**os.environ, **wine_settings(folder)}
    failed = []
    with sound_card() as settings:
        environment |= settings
        make_windows(folder, environment)
        copy_checkout(folder / CHECKOUT)
        for step in [options.step] if options.step else STEPS:
            print(f"== {step}", flush=True)
            if step == "package":
                gather = [sys.executable, "scripts/frozen/notices.py", "build/package/notices"]
                subprocess.run(gather, cwd=folder / CHECKOUT, check=True)
            if run_in_wine([*STEPS[step], *options.arguments], folder / CHECKOUT, environment):
                failed.append(step)
    print(f"Failed under Wine: {', '.join(failed)}" if failed else "All passed under Wine.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
