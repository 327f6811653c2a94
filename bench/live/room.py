"""A PulseAudio microphone and a FIFO camera, with the simulated family before them, acting in real time. Linux only."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flipper.errors import FlipperError
from flipper.profile import Profile

START_UP_S = 60
RATE = 44_100
BETWEEN_ACTS_S = 0.75  # after one act, before the same player's next, so that their clips hardly overlap


@dataclass(frozen=True)
class LivingRoom:
    camera: str
    microphone: str
    environment: dict[str, str]  # leads a program to that microphone
    orders: str  # the path of a FIFO
    process_ids: tuple[int, ...]  # of the family and the sound server

    def order(self, seat: int, action: str, at_s: float, lasts_s: float = 0.0) -> None:
        """`at_s` is a moment of `time.monotonic`, which all processes share. With no length, it is an everyday one."""
        Path(self.orders).write_text(f"{seat} {action} {at_s} {lasts_s}\n")


@contextmanager
def living_room(
    seats: int = 3, size: tuple[int, int] = (640, 360), fps: int = 15, corpus: Path | None = None
) -> Iterator[LivingRoom]:
    """With a corpus, the lively family of `clips.py` sits there, and its sounds are real recordings."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # short, as a socket's path must be

        def start(command: list[str], **options: Any) -> "subprocess.Popen[str]":
            process = stack.enter_context(subprocess.Popen(command, text=True, **options))
            stack.callback(process.kill)
            return process

        modules = [
            f"module-pipe-source source_name=mic file={folder}/air format=float32le rate={RATE} channels=1",
            "module-null-sink sink_name=speaker",
            f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1",
        ]
        server = start(
            ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", *(f"--load={each}" for each in modules)],
            env=os.environ | dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(folder)),
            stderr=subprocess.DEVNULL,
        )
        deadline_s = time.monotonic() + START_UP_S
        while not (folder / "socket").exists():
            if server.poll() is not None or time.monotonic() > deadline_s:
                raise FlipperError("PulseAudio did not start. Run `pulseaudio -n` to see why.")
            time.sleep(0.02)
        for name in ("camera", "orders"):
            os.mkfifo(folder / name)
        arguments = map(str, (folder, corpus or "", seats, *size, fps))
        command = [sys.executable, "-m", "bench.live.acting", *arguments]
        family = start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2])
        if not family.stdout or not family.stdout.readline():
            raise FlipperError("The simulated family did not sit down. Its error is above.")
        environment = {"PULSE_SERVER": f"unix:{folder}/socket", "PULSE_SOURCE": "mic"}
        yield LivingRoom(str(folder / "camera"), "pulse", environment, str(folder / "orders"), (family.pid, server.pid))


def warmed_up(seats: int, size: tuple[int, int], fps: int) -> Profile:
    """By the same family as the living room's. Call it in another process, or they count as the game's memory."""
    from bench.live.family import LivingFamily
    from flipper.runtime.headless import warm_up
    from flipper.sight.models import fetch_models
    from flipper.warmup.plans import warm_up_plan

    plain = Profile.plain(seats)
    return warm_up(plain, warm_up_plan(plain), LivingFamily(seats, size, fps, None), fetch_models())
