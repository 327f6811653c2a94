"""`flipper doctor`: checks this computer, and says what to mend."""

import argparse
import textwrap
from collections.abc import Iterable
from importlib import import_module, metadata

from flipper.cli.findings import DEBIAN_LIBRARIES, Finding
from flipper.cli.play import add_device_arguments

# By the name that it is installed under: the module that shows that it loads. PortAudio is tried with the microphone.
LIBRARIES = {
    "numpy": "numpy",
    "scipy": "scipy.signal",
    "soxr": "soxr",
    "pygame-ce": "pygame",
    "opencv-contrib-python": "cv2",
    "av": "av",
    "mediapipe": "mediapipe",
    "tomlkit": "tomlkit",
}
# These write over the files of a library that Flipper needs.
RIVALS = ("opencv-python", "opencv-python-headless", "opencv-contrib-python-headless", "pygame")
REINSTALL = "Install Flipper again, in a virtual environment of its own"
LINE_LENGTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_device_arguments(parser)


def run(options: argparse.Namespace) -> int:
    failures = _report(check_libraries())
    try:
        from flipper.cli import checkups
    except (ImportError, OSError):
        if not failures:
            raise
        print("The other checks need those libraries.")
    else:
        failures += _report(checkups.check_all(options.camera, options.mic, options.table_camera))
    print(f"\nTo mend: {', '.join(dict.fromkeys(failures))}." if failures else "\nReady to play.")
    return 1 if failures else 0


def check_libraries() -> list[Finding]:
    problems = []
    for name, module in LIBRARIES.items():
        try:
            import_module(module)
        except Exception as error:  # noqa: BLE001 - a damaged library may raise anything
            cure = DEBIAN_LIBRARIES if ".so" in str(error) else REINSTALL
            problems.append(f"{name} will not load ({error}). {cure}.")
    problems += [f"{name} clashes with a library that Flipper needs. {REINSTALL}." for name in RIVALS if _version(name)]
    found = f"mediapipe=={_version('mediapipe')}"
    if _version("mediapipe") and found not in (metadata.requires("flipper-dealer") or ()):
        problems.append(f"{found} is not the release that is known to send nothing to Google. {REINSTALL}.")
    fine = Finding("ok", "libraries", ", ".join(f"{name} {_version(name)}" for name in LIBRARIES))
    return [Finding("FAIL", "libraries", words) for words in problems] or [fine]


def _version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _report(findings: Iterable[Finding]) -> list[str]:
    """Prints each as it comes, and returns the subjects that failed."""
    failures = []
    for finding in findings:
        head = f"{finding.grade:5} {finding.subject:13}"
        lines = textwrap.wrap(finding.words, LINE_LENGTH - len(head), break_long_words=False, break_on_hyphens=False)
        print(head + f"\n{' ' * len(head)}".join(lines), flush=True)
        if finding.grade == "FAIL":
            failures.append(finding.subject)
    return failures
