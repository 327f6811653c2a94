"""The family's own process, apart from the game as the world would be.

It takes orders as lines of "seat action moment length", through a FIFO. It plays pictures that were drawn beforehand,
so that it costs the game little.
"""

import os
import queue
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from bench.live.family import LivingFamily
from flipper.events import AudioBlock, Frame, Pixels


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
                seat, action, at_s, lasts_s = orders.get()
                family.do(max(family.reached_s, float(at_s) - began_s), int(seat), action, float(lasts_s) or None)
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
