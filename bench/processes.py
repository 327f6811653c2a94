"""What a program and all that it starts cost. Linux only."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

LOOK_EVERY_S = 0.02


@dataclass(frozen=True)
class Run:
    seconds: float
    processor_s: float
    peaks_mb: list[float]  # of each process that was running when their sum was greatest
    status: int
    out: str
    errors: str


def peak_mb(process_id: int | str) -> float:
    status = Path(f"/proc/{process_id}/status").read_text().splitlines()
    return sum(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6


def run(command: Sequence[str], environment: Mapping[str, str]) -> Run:
    """Call it from a small process: a child's peak begins at its parent's."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        began_s, peaks_mb = time.monotonic(), []
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=errors)
        try:
            while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
                peaks_mb = max(peaks_mb, _peaks_mb(process.pid), key=sum)
                time.sleep(LOOK_EVERY_S)
        except BaseException:
            process.kill()
            raise
        seconds, (_, status, used) = time.monotonic() - began_s, ended
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        errors.seek(0)
        peaks_mb = max(peaks_mb, [used.ru_maxrss * 1024 / 1e6], key=sum)
        return Run(seconds, used.ru_utime + used.ru_stime, peaks_mb, process.returncode, out.read(), errors.read())


def _peaks_mb(process_id: int | str, parent_command: bytes = b"") -> list[float]:
    with suppress(OSError):  # it has just ended
        if (command := Path(f"/proc/{process_id}/cmdline").read_bytes()) == parent_command:
            return []  # it is about to become another program, and still shows its parent's memory
        lists = Path(f"/proc/{process_id}/task").glob("*/children")
        children = [child for each in lists for child in each.read_text().split()]
        return [peak_mb(process_id), *(each for child in children for each in _peaks_mb(child, command))]
    return []
