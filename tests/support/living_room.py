"""A PulseAudio microphone and a FIFO camera, with the simulated family before them, acting in real time.

The family is a process of its own, as the world would be. It takes orders as lines of "seat action delay_s".
"""

import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

SEATS, SIZE, FPS, RATE = 3, (640, 360), 15, 48000


def need(present, what):
    """In CI nothing may be skipped."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")


@contextmanager
def living_room():
    """Gives `.camera` and `.microphone` to choose, the `.environment` that leads to them, and `.order`."""
    from support.fake_devices import wait_until

    need(shutil.which("pulseaudio") and sys.platform == "linux", "PulseAudio on Linux")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # short, as a socket's path must be

        def start(command, **options):
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(process.kill)
            return process

        modules = [
            f"module-pipe-source source_name=mic file={folder}/air format=float32le rate={RATE} channels=1",
            "module-null-sink sink_name=speaker",
            f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1",
        ]
        start(
            ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", *(f"--load={each}" for each in modules)],
            env=os.environ | dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(folder)),
            stderr=subprocess.DEVNULL,
        )
        wait_until((folder / "socket").exists)
        os.mkfifo(folder / "camera")
        family = start([sys.executable, __file__, folder], stdin=subprocess.PIPE, text=True)
        yield SimpleNamespace(
            camera=str(folder / "camera"),
            microphone="pulse",
            environment={"PULSE_SERVER": f"unix:{folder}/socket", "PULSE_SOURCE": "mic"},
            order=lambda seat, action, delay_s: print(seat, action, delay_s, file=family.stdin, flush=True),
        )


def _film(path, pictures):
    import cv2

    while True:
        with suppress(BrokenPipeError), path.open("wb") as camera:
            camera.write(f"YUV4MPEG2 W{SIZE[0]} H{SIZE[1]} F{FPS}:1 Ip A1:1 C420jpeg\n".encode())
            while True:
                camera.write(b"FRAME\n" + cv2.cvtColor(pictures.get(), cv2.COLOR_BGR2YUV_I420).tobytes())
                camera.flush()


def _take_orders(orders):
    for line in sys.stdin:
        orders.put(line.split())
    os._exit(0)


def _act(folder):
    from flipper.demo.family import Family
    from flipper.events import AudioBlock

    family, orders, pictures = Family(SEATS, size=SIZE, fps=FPS, rate=RATE), queue.Queue(), queue.Queue(2)
    threading.Thread(target=_take_orders, args=(orders,), daemon=True).start()
    threading.Thread(target=_film, args=(folder / "camera", pictures), daemon=True).start()
    began_s = time.monotonic()
    with (folder / "air").open("wb", buffering=0) as air:
        while True:
            while not orders.empty():
                seat, action, delay_s = orders.get()
                family.do(family.reached_s + float(delay_s), int(seat), action)
            for item in family.read():
                is_sound = isinstance(item, AudioBlock)
                time.sleep(max(0.0, began_s + (item.end_s if is_sound else item.t + 0.04) - time.monotonic()))
                if is_sound:
                    air.write(item.samples.tobytes())
                elif not pictures.full():
                    pictures.put(item.pixels)


if __name__ == "__main__":
    _act(Path(sys.argv[1]))
