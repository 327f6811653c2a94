"""A PulseAudio microphone and a FIFO camera, with the simulated family before them, acting in real time. Linux only.

The family is a process of its own, as the world would be. It takes orders as lines of "seat action moment".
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

import cv2

from flipper.errors import FlipperError
from flipper.events import AudioBlock, Frame, Pixels
from flipper.simulator.family import Family

RATE = 48000
START_UP_S = 60


@dataclass(frozen=True)
class LivingRoom:
    camera: str
    microphone: str
    environment: dict[str, str]  # leads a program to that microphone
    family: "subprocess.Popen[str]"
    server: "subprocess.Popen[str]"

    def order(self, seat: int, action: str, at_s: float) -> None:
        """`at_s` is a moment of `time.monotonic`, which all processes share."""
        print(seat, action, at_s, file=self.family.stdin, flush=True)


@contextmanager
def living_room(seats: int = 3, size: tuple[int, int] = (640, 360), fps: int = 15) -> Iterator[LivingRoom]:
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
        os.mkfifo(folder / "camera")
        family = start([sys.executable, __file__, *map(str, (folder, seats, *size, fps))], stdin=subprocess.PIPE)
        environment = {"PULSE_SERVER": f"unix:{folder}/socket", "PULSE_SOURCE": "mic"}
        yield LivingRoom(str(folder / "camera"), "pulse", environment, family, server)


def _film(path: Path, header: str, pictures: "queue.Queue[Pixels]") -> None:
    while True:
        with suppress(BrokenPipeError), path.open("wb") as camera:
            camera.write(header.encode())
            while True:
                camera.write(b"FRAME\n" + cv2.cvtColor(pictures.get(), cv2.COLOR_BGR2YUV_I420).tobytes())
                camera.flush()


def _take_orders(orders: "queue.Queue[list[str]]") -> None:
    for line in sys.stdin:
        orders.put(line.split())
    os._exit(0)


def _act(folder: Path, seats: int, width: int, height: int, fps: int) -> None:
    family = Family(seats, size=(width, height), fps=fps, rate=RATE)
    orders: queue.Queue[list[str]] = queue.Queue()
    pictures: queue.Queue[Pixels] = queue.Queue(2)
    header = f"YUV4MPEG2 W{width} H{height} F{fps}:1 Ip A1:1 C420jpeg\n"
    threading.Thread(target=_take_orders, args=(orders,), daemon=True).start()
    threading.Thread(target=_film, args=(folder / "camera", header, pictures), daemon=True).start()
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
    _act(Path(sys.argv[1]), *map(int, sys.argv[2:]))
