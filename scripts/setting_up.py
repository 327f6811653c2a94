"""What play.py and check.py do first. It uses the standard library alone, and loads on Pythons too old to play.

It writes only to standard error, because standard output may be JSON that another program is reading.
"""

from __future__ import annotations

import glob
import hashlib
import importlib.util
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
OLDEST_MINOR, NEWEST_MINOR = 10, 14

# By Debian package: a program or a library that shows that it is there.
PLAY_NEEDS = {
    "libegl1": "libEGL.so.1",
    "libgles2": "libGLESv2.so.2",
    "libgl1": "libGL.so.1",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libportaudio2": "libportaudio.so.2",
}


def set_up(needs: Mapping[str, str], extras: Sequence[str] = (), root: Path = ROOT) -> Path:
    """Does what has not been done yet, and returns the Python in `.venv`. With nothing to do, it needs no network."""
    try:
        return _set_up(needs, extras, root)
    except KeyboardInterrupt:
        sys.exit("Setting up was interrupted. Run this again to carry on.")
    except OSError as error:
        sys.exit(f"Setting up failed: {error}. Check that {root} can be written to, and that the disk has room.")


def _set_up(needs: Mapping[str, str], extras: Sequence[str], root: Path) -> Path:
    venv = root / ".venv"
    python = venv / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    record = venv / "flipper-setup.json"
    done = _read_record(record)
    # A virtual environment holds its own path, so one that was moved or copied is made again.
    usable = done.get("root", str(root)) == str(root) and _suits([str(python)], needs_pip=True)
    if not usable:
        done = {}
        maker = _suitable_python()

    missing = [package for package, sign in needs.items() if not _is_present(sign)]
    # Somebody who only wants to play is asked once. The checks cannot do without, so they try every time.
    _install_system(missing, attempt=bool(extras) or not set(missing) <= set(done.get("tried", ())))

    if not usable:
        _say("Making a place for Flipper's libraries in .venv")
        if _run([*maker, "-m", "venv", "--clear", str(venv)]):
            sys.exit("The folder .venv could not be made. On Debian and Ubuntu, install python3-venv.")

    project = hashlib.sha256((root / "pyproject.toml").read_bytes()).hexdigest()
    all_extras = sorted({*done.get("extras", ()), *extras})
    wanted = {"root": str(root), "project": project, "extras": all_extras, "tried": missing}
    if any(done.get(key) != wanted[key] for key in ("project", "extras")):
        _install_project(python, all_extras, root)
        if _run([str(python), "-m", "flipper.sight.models"]):
            _say("Going on without the camera's models. Flipper plays by ear, and tries for them again as it starts.")
    if done != wanted:
        record.write_text(json.dumps(wanted), encoding="utf-8")
    return python


def _read_record(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        return {}


def _suits(python: Sequence[str], needs_pip: bool = False) -> bool:
    """It runs, it is 64-bit, and its version has wheels for all that Flipper uses."""
    test = f"(3, {OLDEST_MINOR}) <= sys.version_info[:2] <= (3, {NEWEST_MINOR}) and sys.maxsize > 2**32"
    code = f"import sys{', pip' if needs_pip else ''}; sys.exit(not ({test}))"
    try:
        return not subprocess.run([*python, "-c", code], capture_output=True, check=False).returncode
    except OSError:
        return False


def _suitable_python() -> list[str]:
    """This one if it will do. The `python3` that comes with macOS will not, but a newer one may stand beside it."""
    if _suits([sys.executable]):
        if importlib.util.find_spec("ensurepip") is None:  # Debian packs it apart
            _install_system([f"python3.{sys.version_info[1]}-venv"], attempt=True)
        return [sys.executable]
    for minor in range(NEWEST_MINOR, OLDEST_MINOR - 1, -1):
        other = ["py", f"-3.{minor}"] if sys.platform == "win32" else [f"python3.{minor}"]
        if _suits(other):
            return other
    sys.exit(
        f"Flipper needs a 64-bit Python from 3.{OLDEST_MINOR} to 3.{NEWEST_MINOR}, and this is"
        f" {sys.version.split()[0]}. Install one from python.org, and run this again."
    )


def _is_present(sign: str) -> bool:
    """Only on Debian and its kin. Elsewhere the wheels bring the libraries, or `flipper doctor` names them."""
    if not os.path.exists("/etc/debian_version"):
        return True
    return bool(glob.glob(f"/usr/lib/*-linux-gnu*/{sign}") if ".so" in sign else shutil.which(sign))


def _install_system(packages: Sequence[str], attempt: bool) -> None:
    if not packages:
        return
    names = " ".join(packages)
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    if attempt and shutil.which("apt-get") and (as_root or _may_use_sudo(names)):
        _say(f"Installing {names}")
        apt = [*([] if as_root else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        apt += ["-o", "DPkg::Lock::Timeout=120"]
        _run([*apt, "update"])  # one broken source fails this, and the rest may still serve
        if not _run([*apt, "install", "--yes", "--no-install-recommends", *packages]):
            return
    _say(f"Going on without some system packages. To add them: sudo apt-get install {names}")


def _may_use_sudo(names: str) -> bool:
    if not shutil.which("sudo") or not sys.stdin or not sys.stdin.isatty():
        return False
    print(f"Flipper needs {names}. Install them with sudo? [Y/n] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    return bool(answer) and answer.strip().lower() in ("", "y", "yes")


def _install_project(python: Path, extras: Sequence[str], root: Path) -> None:
    _say("Installing Flipper's libraries. This happens once, and takes a minute or two.")
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary"]
    if _run([*pip, "--editable", f".[{','.join(extras)}]" if extras else "."], cwd=root):
        sys.exit(
            "The libraries could not be installed. Check the internet connection, and run this again."
            " They exist for 64-bit Windows, macOS 13 or later on Apple silicon, and Linux on x86-64."
        )


def _run(command: Sequence[str], cwd: Path | None = None) -> int:
    return subprocess.call(command, cwd=cwd, stdout=2)


def _say(words: str) -> None:
    print(words, file=sys.stderr, flush=True)
