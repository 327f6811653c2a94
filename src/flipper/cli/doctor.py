"""`flipper doctor`: checks this computer, and says what to mend."""

import argparse
import json
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from flipper.cli.play import add_device_arguments
from flipper.doctor.findings import Checking, Finding, Progress
from flipper.doctor.libraries import check_libraries
from flipper.errors import BadInput
from flipper.storage import write_atomically

if TYPE_CHECKING:
    from flipper.profile import Profile

LINE_LENGTH = 100
SMALLEST_PX, LARGEST_PX = 100, 8192


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_device_arguments(parser)
    parser.add_argument("--size", type=_size, default=(1920, 1080), metavar="WxH", help="time drawing at this size")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print a line of JSON for each step and finding")
    output.add_argument("--report", type=Path, metavar="FILE", help="show a bug report with no names, and save it")


def run(options: argparse.Namespace) -> int:
    if options.report and options.report.is_dir():
        raise BadInput(f"{options.report} is a folder. Name a file, such as {options.report / 'flipper-report.txt'}.")
    findings = []
    for news in _check_all(options):
        if isinstance(news, Finding):
            findings.append(news)
        if options.json:
            print(_as_ascii_json(news), flush=True)
        elif isinstance(news, Finding):
            _print_finding(news)
        elif news.asks:
            print(news.words.replace("…", "..."), file=sys.stderr, flush=True)
    failures = dict.fromkeys(finding.subject for finding in findings if finding.grade == "FAIL")
    if not options.json:
        print(f"\nTo mend: {', '.join(failures)}." if failures else "\nReady to play.")
    if options.report:
        _offer_report(findings, options.report)
    return 1 if failures else 0


def _check_all(options: argparse.Namespace) -> Iterator[Progress]:
    yield Checking("libraries", "Looking at my own parts…")
    yield from (libraries := check_libraries())
    try:
        from flipper.doctor import devices, judging
        from flipper.screenshots import timing
    except (ImportError, OSError):
        if libraries[0].grade == "ok":
            raise
        yield Finding("note", "libraries", "The other checks need those libraries.")
        return
    yield Checking("models", "Trying what I know of hands and faces…")
    models, finding = judging.check_models()
    yield finding
    room = profile.room if (profile := _last_profile()) else None
    yield from devices.check_devices(options.camera, options.mic, options.table_camera, room)
    yield Checking("speaker", "Trying the speaker…")
    yield devices.check_speaker()
    yield Checking("speed", "Timing some pretend races…")
    yield judging.speed_finding(judging.judging_share(models), models is not None)
    yield Checking("drawing", "Timing the cards…")
    yield judging.drawing_finding(timing.frame_time_s(options.size), options.size)


def _last_profile() -> "Profile | None":
    from flipper.people.family_folder import FamilyFolder

    try:
        return FamilyFolder().load()
    except BadInput:  # the game reports a broken profile, and goes on with the default devices too
        return None


def _offer_report(findings: list[Finding], path: Path) -> None:
    from flipper.doctor.bug_report import PROMISE, bug_report

    text = bug_report(findings)
    print(f"\n{text}\n{PROMISE}")
    if sys.stdin and sys.stdin.isatty():
        print(f"Save it as {path}? [Y/n] ", end="", flush=True)
        if sys.stdin.readline().lower().strip(" ") not in ("\n", "y\n", "yes\n"):
            return
    write_atomically(path, text)
    print(f"It is saved as {path}")


def _as_ascii_json(news: Progress) -> str:
    """A pipe on Windows takes only the letters of its code page."""
    return json.dumps(msgspec.to_builtins(news))


def _print_finding(finding: Finding) -> None:
    head = f"{finding.grade:5} {finding.subject:13}"
    lines = textwrap.wrap(finding.words, LINE_LENGTH - len(head), break_long_words=False, break_on_hyphens=False)
    print(head + f"\n{' ' * len(head)}".join(lines), flush=True)


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,5})[x×]([0-9]{1,5})", text.strip().lower())
    if not found or not all(SMALLEST_PX <= int(side) <= LARGEST_PX for side in found.groups()):
        raise argparse.ArgumentTypeError(f"give two sides from {SMALLEST_PX} to {LARGEST_PX}, such as 1920x1080")
    return int(found[1]), int(found[2])
