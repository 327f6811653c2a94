"""What the other scripts do first. It uses the standard library alone, and loads on Pythons too old to play.

It writes only to standard error, because standard output may be JSON that another program is reading.
"""

from __future__ import annotations

import glob
import hashlib
import importlib.util
import json
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
OLDEST_MINOR, NEWEST_MINOR = 10, 14
WINDOWS_ARM = "win-arm64"  # OpenCV and MediaPipe have no wheel for it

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


def python_in(venv: Path) -> Path:
    return venv / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install_system_needs(needs: Mapping[str, str]) -> None:
    _install_system([package for package, sign in needs.items() if not _is_present(sign)], attempt=True)


def _set_up(needs: Mapping[str, str], extras: Sequence[str], root: Path) -> Path:
    venv = root / ".venv"
    python = python_in(venv)
    record = venv / "flipper-setup.json"
    done = _read_record(record)
    _point_at_source(venv, root)
    maker = None if _suits([str(python)], imports="pip") else suitable_python()

    missing = [package for package, sign in needs.items() if not _is_present(sign)]
    # Somebody who only wants to play is asked once. The checks cannot do without, so they try every time.
    _install_system(missing, attempt=bool(extras) or not set(missing) <= set(done.get("tried", ())))

    if maker and not (done and _revive(venv, maker)):
        done = {}
        _say("Making a place for Flipper's libraries in .venv")
        if _run([*maker, "-m", "venv", "--clear", str(venv)]):
            sys.exit("The folder .venv could not be made. On Debian and Ubuntu, install python3-venv.")

    project = hashlib.sha256((root / "pyproject.toml").read_bytes()).hexdigest()
    wanted = {"project": project, "extras": sorted({*done.get("extras", ()), *extras})}
    now = {**done, "tried": missing}
    if any(done.get(key) != value for key, value in wanted.items()):
        can_play = "project" in done and not extras
        if _install_project(python, wanted["extras"], root, patient=not can_play):
            now.update(wanted)
            _point_at_source(venv, root)
            if _run([str(python), "-m", "flipper.sight.models"]):
                _say("Going on without sight, so Flipper plays by ear.")
        elif can_play:
            _say("The libraries could not be brought up to date. Playing with the ones that are here.")
        else:
            sys.exit(f"The libraries could not be installed. {_why_no_libraries()}")
    if now != done:
        record.write_text(json.dumps(now), encoding="utf-8")
    return python


def _point_at_source(venv: Path, root: Path) -> None:
    """pip notes the source's whole path. A relative one still holds when the checkout is moved or copied.

    It also has no accents, which Python before 3.12 misreads there on Windows.
    """
    for folder in ("Lib/site-packages", "lib/python*/site-packages"):
        for note in venv.glob(f"{folder}/*flipper_dealer*.pth"):
            relative = os.path.relpath(root / "src", note.parent).encode()
            if note.read_bytes() != relative:
                note.write_bytes(relative)


def _revive(venv: Path, maker: Sequence[str]) -> bool:
    """Its Python has gone or moved. Another of the same version can use the libraries that are already here."""
    for link in venv.glob("bin/python*"):
        link.unlink()
    remade = not _run([*maker, "-m", "venv", "--without-pip", str(venv)])
    return remade and _suits([str(python_in(venv))], imports="pip, numpy")


def _read_record(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        return {}


def _suits(python: Sequence[str], imports: str = "sys") -> bool:
    """It runs, it has these modules, and there are wheels for its version and its processor."""
    test = f"(3, {OLDEST_MINOR}) <= sys.version_info[:2] <= (3, {NEWEST_MINOR}) and sys.maxsize > 2**32"
    code = f"import sys, sysconfig, {imports}; sys.exit(not ({test} and sysconfig.get_platform() != '{WINDOWS_ARM}'))"
    try:
        return not subprocess.run([*python, "-c", code], capture_output=True, check=False).returncode
    except OSError:
        return False


def suitable_python() -> list[str]:
    """This one if it will do. The `python3` that comes with macOS will not, but a newer one may stand beside it."""
    if _suits([sys.executable]):
        if importlib.util.find_spec("ensurepip") is None:  # Debian packs it apart
            _install_system([f"python3.{sys.version_info[1]}-venv"], attempt=True)
        return [sys.executable]
    for minor in range(NEWEST_MINOR, OLDEST_MINOR - 1, -1):
        other = ["py", f"-3.{minor}"] if sys.platform == "win32" else [f"python3.{minor}"]
        if _suits(other):
            return other
    if sysconfig.get_platform() == WINDOWS_ARM:
        sys.exit(
            'Flipper\'s libraries are not made for the ARM64 Python. Install the "Windows installer (64-bit)" from'
            " python.org, which runs on this computer too, and run this again."
        )
    sys.exit(
        f"Flipper needs a 64-bit Python from 3.{OLDEST_MINOR} to 3.{NEWEST_MINOR}, and this is"
        f" {sys.version.split()[0]}. Install one from python.org, and run this again."
    )


def _is_present(sign: str) -> bool:
    """Only on Debian and its kin. Elsewhere the wheels bring the libraries, or `flipper doctor` names them."""
    if not os.path.exists("/etc/debian_version"):
        return True
    if sign.startswith("/"):
        return os.path.exists(sign)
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


def _install_project(python: Path, extras: Iterable[str], root: Path, patient: bool) -> bool:
    """pip fetches everything before it changes anything, so a failure for want of a network spoils nothing."""
    _say("Installing Flipper's libraries. This happens once, and takes a minute or two.")
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary"]
    # Not as arguments, because pip starts another pip to build Flipper.
    settings = {} if patient else {"PIP_RETRIES": "1", "PIP_DEFAULT_TIMEOUT": "10"}
    return not _run([*pip, "--editable", f".[{','.join(extras)}]" if extras else "."], root, settings)


def _why_no_libraries() -> str:
    macos = platform.mac_ver()[0].split(".")[0]
    if macos in ("11", "12"):
        return f"They need macOS 13 or later, and this is macOS {macos}."
    if sys.platform == "linux" and platform.machine() not in ("x86_64", "aarch64"):
        return f"They are not made for Linux on {platform.machine()}."
    return (
        "Check the internet connection, and run this again."
        " They exist for 64-bit Windows, macOS 13 or later, and Linux with glibc 2.28 or later."
    )


def _run(command: Sequence[str], cwd: Path | None = None, settings: Mapping[str, str] | None = None) -> int:
    return subprocess.call(command, cwd=cwd, stdout=2, env={**os.environ, **(settings or {})})


def _say(words: str) -> None:
    print(words, file=sys.stderr, flush=True)
