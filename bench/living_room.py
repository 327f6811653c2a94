"""A PulseAudio microphone and a FIFO camera, with the simulated family before them, acting in real time. Linux only.

The family is a process of its own, as the world would be. It takes orders as lines of "seat action moment",
through a FIFO. It plays pictures that were drawn beforehand, so that it costs the game little.
"""

import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.living_family import RATE, LivingFamily
from flipper.errors import FlipperError
from flipper.events import AudioBlock, Frame, Pixels

START_UP_S = 60


@dataclass(frozen=True)
class LivingRoom:
    camera: str
    microphone: str
    environment: dict[str, str]  # leads a program to that microphone
    orders: str  # the path of a FIFO
    process_ids: tuple[int, ...]  # of the family and the sound server

    def order(self, seat: int, action: str, at_s: float) -> None:
        """`at_s` is a moment of `time.monotonic`, which all processes share."""
        Path(self.orders).write_text(f"{seat} {action} {at_s}\n")


@contextmanager
def living_room(
    seats: int = 3, size: tuple[int, int] = (640, 360), fps: int = 15, corpus: Path | None = None
) -> Iterator[LivingRoom]:
    """With a corpus, the family's sounds are its real recordings."""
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
        command = [sys.executable, "-m", "bench.living_room", *arguments]
        family = start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=Path(__file__).parents[1])
        if not family.stdout or not family.stdout.readline():
            raise FlipperError("The simulated family did not sit down. Its error is above.")
        environment = {"PULSE_SERVER": f"unix:{folder}/socket", "PULSE_SOURCE": "mic"}
        yield LivingRoom(str(folder / "camera"), "pulse", environment, str(folder / "orders"), (family.pid, server.pid))


def _film(path: Path, header: str, pictures: "queue.Queue[Pixels]") -> None:
    while True:
        with suppress(BrokenPipeError), path.open("wb") as camera:
            camera.write(header.encode())
            while True:
                picture = pictures.get()
                camera.writelines((b"FRAME\n", picture.data))
                camera.flush()


def _take_orders(path: Path, orders: "queue.Queue[list[str]]") -> None:
    with open(os.open(path, os.O_RDWR)) as lines:  # as a writer too, so that it never ends
        for line in lines:
            orders.put(line.split())


def _end_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def _act(folder: Path, corpus: Path | None, seats: int, width: int, height: int, fps: int) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    family = LivingFamily(seats, (width, height), fps, corpus, i420=True)
    orders: queue.Queue[list[str]] = queue.Queue()
    pictures: queue.Queue[Pixels] = queue.Queue(2)
    header = f"YUV4MPEG2 W{width} H{height} F{fps}:1 Ip A1:1 C420jpeg\n"
    threading.Thread(target=_take_orders, args=(folder / "orders", orders), daemon=True).start()
    threading.Thread(target=_film, args=(folder / "camera", header, pictures), daemon=True).start()
    print("seated", flush=True)
    began_s = time.monotonic()
    with (folder / "air").open("wb", buffering=0) as air:
        while True:
            while not orders.empty():
                seat, action, at_s = orders.get()
                family.do(max(family.reached_s, float(at_s) - began_s), int(seat), action)
            for item in family.read() or ():
                if isinstance(item, AudioBlock):
                    time.sleep(max(0.0, began_s + item.end_s - time.monotonic()))
                    air.write(item.samples.tobytes())
                elif isinstance(item, Frame):
                    time.sleep(max(0.0, began_s + item.t + 0.04 - time.monotonic()))
                    if not pictures.full():
                        pictures.put(item.pixels)


if __name__ == "__main__":
    _act(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2] else None, *map(int, sys.argv[3:]))
