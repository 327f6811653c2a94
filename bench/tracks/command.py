"""Runs the program under test through its command line, and counts the processor time that it takes."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import av

from bench.family.scripts import Json, read_json, without_needs, write_json
from flipper.errors import BadInput, FlipperError

THIS_FLIPPER = (sys.executable, "-m", "flipper")


def _children_cpu_s() -> float:
    """Always 0 on Windows, which does not count it."""
    times = os.times()
    return times.children_user + times.children_system


class DealerCommand:
    def __init__(self, command: Sequence[str], rehearses: bool = False, withholds: bool = False) -> None:
        """With `withholds`, the dealer is never told what a race needs."""
        self.command, self.rehearses, self.withholds = command, rehearses, withholds
        self.rehearsal: Json | None = None  # that of the last warm-up
        self.cpu_s = self.media_s = 0.0
        self._profiles = tempfile.TemporaryDirectory()  # not beside the scene, which other runs may be using

    def detect(self, media: Path, *flags: str) -> list[Json]:
        return self._timed("detect", media, *flags)

    def calibrate(self, media: Path, script: Path) -> Path:
        profile = Path(self._profiles.name, "profile.toml")
        profile.unlink(missing_ok=True)
        arguments = "calibrate", "--from", media, "--script", script, "--out", profile
        if self.rehearses:
            self.rehearsal = json.loads(self._run(*arguments, "--json").splitlines()[-1])
        else:
            self._run(*arguments)
        return profile

    def judge(self, media: Path, rounds: Path, profile: Path) -> list[Json]:
        if self.withholds:
            plan, rounds = read_json(rounds), Path(self._profiles.name, "rounds.json")
            write_json(rounds, without_needs(plan))
        verdicts = self._timed("judge", media, "--rounds", rounds, "--profile", profile)
        return sorted(verdicts, key=lambda verdict: verdict["round"])

    def _timed(self, verb: str, media: Path, *flags: str | Path) -> list[Json]:
        before = _children_cpu_s()
        output = self._run(verb, media, *flags, "--json")
        self.cpu_s += _children_cpu_s() - before
        with av.open(str(media)) as container:
            self.media_s += (container.duration or 0) / av.time_base
        return [json.loads(line) for line in output.splitlines()]

    def _run(self, *arguments: str | Path) -> str:
        command = [*self.command, *map(str, arguments)]
        try:
            done = subprocess.run(command, capture_output=True, text=True, check=False)
        except OSError as error:
            raise BadInput(f"{command[0]} cannot be run: {error.strerror}. Check --flipper.") from None
        if done.returncode:
            raise FlipperError(f"{shlex.join(command)} exited with {done.returncode}:\n{done.stderr}")
        return done.stdout
