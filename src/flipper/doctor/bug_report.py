"""One short text that a parent may attach to a bug report. It has no name, picture or sound, and is sent nowhere."""

import os
import platform
import sys
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

import platformdirs

from flipper import __version__, storage
from flipper.doctor.findings import Finding
from flipper.doctor.libraries import LIBRARIES, version_of
from flipper.errors import FlipperError
from flipper.journal.journal import Journal, journal_path
from flipper.journal.migration import migrate

VERSION = 2
PROMISE = "It holds no name, picture or sound, and Flipper sends it nowhere."


def bug_report(findings: Sequence[Finding]) -> str:
    sections = {
        "The computer": _system(),
        "The check-up": map(_finding, findings),
        "The dealer and the table": [_agreement()],
    }
    lines = [f"Flipper bug report, version {VERSION}"]
    for heading, facts in sections.items():
        lines += ["", heading, *(f"- {fact}" for fact in facts)]
    return "\n".join(lines) + "\n"


def usual_path() -> Path:
    """Where a parent can find it. The system's folder for a program's data is hidden."""
    documents = platformdirs.user_documents_path()
    folder = documents if storage.FROZEN and documents.is_dir() else storage.home()
    return folder / f"flipper-report-{datetime.now().astimezone():%Y-%m-%d}.txt"


def _finding(finding: Finding) -> str:
    """Never its words: they quote devices, folders and errors, and any of those may bear a name."""
    facts = [*finding.remarks, *(f"{name} {round(number, 2):g}" for name, number in finding.figures.items())]
    return f"{finding.grade} {finding.subject}" + (f": {', '.join(facts)}" if facts else "")


def _system() -> Iterator[str]:
    kind = "the downloaded game" if storage.FROZEN else "installed with pip"
    yield f"Flipper {__version__}, {kind}, on Python {platform.python_version()}"
    if sys.platform == "darwin":
        system = f"macOS {platform.mac_ver()[0]}"
    elif sys.platform == "win32":
        system = f"Windows {platform.release()} ({platform.version()})"
    else:  # a kernel's suffix can be its builder's own
        system = f"{platform.system()} {platform.release().partition('-')[0]}, {' '.join(platform.libc_ver())}"
    yield f"{system}, on {platform.machine()} with {os.cpu_count()} processors"
    # What follows a plus is the builder's own.
    yield ", ".join(f"{name} {(version_of(name) or 'missing').partition('+')[0]}" for name in LIBRARIES)


def _agreement() -> str:
    try:
        migrate(journal := Journal(journal_path()))
        return journal.agreement().words()
    except FlipperError:
        return "The journal cannot be read."
