"""Scripted back ends for the live devices. All of Flipper's own threads and processes run for real above them."""

import itertools
import json
import os
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from flipper.devices.live import LiveDevices
from flipper.events import AudioBlock, Gap
from flipper.storage import write_atomically

PATIENCE_S = 60  # only a failing test waits this long


def wait_until(condition, step=lambda: time.sleep(0.02)):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        step()


def read_until(source, condition):
    """Reads until `condition(all that was read)` holds, and returns that."""
    items = []
    wait_until(lambda: condition(items), lambda: items.extend(source.read()))
    return items


def only(kind, items):
    return [item for item in items if isinstance(item, kind)]


def report_devices(pipe):
    """A game's process. After each read it sends how far it has heard, the gaps, and the devices' status."""
    Webcams(pytest.MonkeyPatch()).plug("Webcam")
    with LiveDevices() as devices:
        read_until(devices, lambda items: only(AudioBlock, items) and devices.has_picture)
        while True:
            items = devices.read()
            pipe.send((items[-1].t, only(Gap, items), devices.status))


class SoundCard:
    def __init__(self, folder, monkeypatch):
        self._path = folder / "sound.json"
        self._ids = itertools.count()
        self._script = {"devices": [], "no_library": False}
        self._save()
        monkeypatch.setenv("FAKE_SOUND", str(self._path))
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("fake_portaudio")), prepend=os.pathsep)

    def plug(self, name, *, rate=48000, **traits):
        usual = {"channels": 1, "level": 0.1, "offset": 0.0, "api": "Core Audio", "default": False, "speaker": False}
        device = {"id": next(self._ids), "name": name, "stated_rate": rate, "rates": [rate]} | usual | traits
        self._script["devices"].append(device)
        self._save()
        return device

    def unplug(self, device):
        self._script["devices"].remove(device)
        self._save()

    def change(self, device, **traits):
        device.update(traits)
        self._save()

    def lose_library(self):
        self._script["no_library"] = True
        self._save()

    def is_opened(self):
        return self._path.with_suffix(".pulse").exists()

    def last_opened(self):
        """Under which host API, and with what latency."""
        return json.loads(self._path.with_suffix(".opened").read_text())

    def is_let_go(self):
        """Whether the process that opened it has stopped beating."""
        before = self._path.with_suffix(".pulse").stat().st_size
        time.sleep(0.5)
        return self._path.with_suffix(".pulse").stat().st_size == before

    def played(self):
        path = self._path.with_suffix(".played")
        content = path.read_bytes() if path.exists() else b""
        return np.frombuffer(content, np.float32, len(content) // 4)

    def _save(self):
        write_atomically(self._path, json.dumps(self._script))


@dataclass(eq=False)
class Webcam:
    name: str
    frames_per_s: float = 30
    shade: int = 128
    frozen: bool = False
    refuses: tuple = ()  # back ends that cannot open it
    awake: threading.Event = field(default_factory=threading.Event)  # opening and reading block while it is clear
    settings: list = field(default_factory=list)
    served: int = 0
    open_count: int = 0


class Webcams:
    def __init__(self, monkeypatch):
        self.plugged = []
        monkeypatch.setattr(cv2, "VideoCapture", lambda index, backend: _Capture(self, index, backend))
        monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", self._enumerate)

    def plug(self, name, asleep=False, **traits):
        self.plugged.append(webcam := Webcam(name, **traits))
        if not asleep:
            webcam.awake.set()
        return webcam

    def _enumerate(self, backend):
        return [
            SimpleNamespace(index=index, name=each.name, path=f"id of {each.name}")
            for index, each in enumerate(self.plugged)
        ]


class _Capture:
    """Ignores every request, and claims 30 fps whatever it gives. Each picture carries its number."""

    def __init__(self, webcams, index, backend):
        self._webcams, self._webcam, self._backend = webcams, webcams.plugged[index], backend
        self._webcam.open_count += 1
        self._webcam.awake.wait()
        self._due_s = time.perf_counter()

    def isOpened(self):
        return self._backend not in self._webcam.refuses

    def set(self, name, value):
        self._webcam.settings.append(name)
        return True

    def get(self, name):
        return self._webcam.served * 1000 / 30

    def read(self):
        webcam = self._webcam
        webcam.awake.wait()
        self._due_s += 1 / webcam.frames_per_s
        time.sleep(max(0, self._due_s - time.perf_counter()))
        if webcam not in self._webcams.plugged:
            return False, None
        webcam.served += not webcam.frozen
        pixels = np.full((48, 64, 3), webcam.shade, np.uint8)
        pixels[1, 1, :2] = divmod(webcam.served, 256)
        return True, pixels

    def release(self):
        self._webcam.open_count -= 1


def number_of(frame):
    return 256 * int(frame.pixels[1, 1, 0]) + int(frame.pixels[1, 1, 1])
