"""The game's end of the pipes to one sound process."""

import json
import os
import pickle
import subprocess
import sys
import threading
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from flipper.devices import sound_process
from flipper.devices.choosing import Device, unique_names
from flipper.devices.mixer import Order
from flipper.errors import FlipperError
from flipper.events import Samples
from flipper.storage import FROZEN

ANSWER_WAIT_S = 20.0  # long enough to answer the system's question about permission
FALLBACK_RATES = (48_000, 44_100, 16_000)
LATENCY_S = 0.04  # sounddevice's default is "high", and its "low" overflows on a busy laptop
MME_LATENCY_S = 0.09  # PortAudio's own "low" for MME
WASAPI_INPUT_BUFFER_S = 0.2  # it never reports an overflow. Packets still come every 10 ms, so this adds no delay
MME_NAME_LENGTH = 31
ALSA_ROUTES = ("default", "pulse", "pipewire", "sysdefault")  # they claim up to 128 channels, whatever is behind
ALSA_PLUGINS = ("lavrate", "samplerate", "speexrate", "speex", "upmix", "vdownmix", "dmix")  # not microphones


class SoundError(FlipperError):
    """The sound process failed or ended."""


@dataclass(frozen=True, eq=False)
class Packet:
    """What one callback was given."""

    arrived_s: float
    age_s: float  # of its first sample on arrival, if the driver is to be believed; 0 where it does not say
    overflowed: bool
    samples: Samples


@dataclass(frozen=True)
class Opened:
    rate: int
    channels: int
    latency_s: float


class SoundLink(AbstractContextManager["SoundLink"]):
    """One thread uses it. Any thread may `kill` it, which makes the first one's next call raise SoundError."""

    def __init__(self) -> None:
        try:
            self._process = subprocess.Popen(
                [sys.executable, sound_process.FROZEN_FLAG if FROZEN else sound_process.__file__, str(os.getpid())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise SoundError(f"The sound system could not be started: {error}. Close some programs.") from None
        assert self._process.stdin and self._process.stdout
        self._to, self._from = self._process.stdin, self._process.stdout
        self._devices: list[dict[str, Any]] = []
        self._host_apis: list[dict[str, Any]] = []

    def microphones(self) -> list[Device]:
        """Those plugged in now, the default first. Windows lists each up to four times; WASAPI is the quickest."""
        self._read_devices()
        inputs = [each for each in self._devices if each["max_input_channels"] and each["name"] not in ALSA_PLUGINS]
        wasapi = [each for each in inputs if self._is_under("WASAPI", each)]
        inputs = wasapi or inputs
        defaults = [self._host_apis[each["hostapi"]]["default_input_device"] for each in inputs[:1]]
        names = unique_names([each["name"] for each in inputs])
        found = [Device(each["index"], name) for each, name in zip(inputs, names, strict=True)]
        return sorted(found, key=lambda device: device.number not in defaults)

    def record(self, device: Device, most_channels: int) -> Opened:
        """Opens at the device's own rate if it can. Windows is asked for unfiltered sound first, and for MME last."""
        chosen = next(each for each in self._devices if each["index"] == device.number)
        twins = [
            each
            for each in self._devices
            if each["max_input_channels"]
            and self._is_under("MME", each)
            and each["name"].strip() == chosen["name"][:MME_NAME_LENGTH].strip()
        ]
        ways = []
        for each in [chosen, *(twins if len(twins) == 1 else ())]:
            real = 2 if each["name"] in ALSA_ROUTES else most_channels
            plain = self._ways(each, min(each["max_input_channels"], most_channels, real))
            if self._is_under("WASAPI", each):
                plain = [way | {"latency": WASAPI_INPUT_BUFFER_S} for way in plain]
                ways += [way | {"wasapi": "raw"} for way in plain]
            ways += plain
        return self._open(ways, play=False)

    def default_speaker(self) -> str:
        """Its name, as this link's process found things when it started."""
        return str(self._speakers()[0]["name"])

    def play(self) -> Opened:
        """Opens the system's default speaker."""
        ways = []
        for each in self._speakers():
            extra = {"wasapi": "convert"} if self._is_under("WASAPI", each) else {}
            ways += [way | extra for way in self._ways(each, min(each["max_output_channels"], 2))]
        return self._open(ways, play=True)

    def packet(self, channels: int) -> Packet:
        arrived_s, age_s, overflowed, size = sound_process.RECORDED.unpack(self._read(sound_process.RECORDED.size))
        return Packet(arrived_s, age_s, overflowed, np.frombuffer(self._read(size), np.float32).reshape(-1, channels))

    def send(self, order: Order, asked_s: float) -> None:
        """`asked_s` is by `time.perf_counter`, which both processes share."""
        self._write(pickle.dumps((order, asked_s)))

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        self._process.kill()

    def __exit__(self, *_: object) -> None:
        self.kill()
        for pipe in (self._to, self._from):
            with suppress(OSError):
                pipe.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)

    def _speakers(self) -> list[dict[str, Any]]:
        """The default under each host API. Windows lists MME first, but WASAPI is quicker and steadier."""
        if not self._devices:
            self._read_devices()
        defaults = [api["default_output_device"] for api in self._host_apis]
        speakers = [each for each in self._devices if each["index"] in defaults]
        if not speakers:
            raise SoundError("There is no speaker.")
        return sorted(speakers, key=lambda each: not self._is_under("WASAPI", each))

    def _read_devices(self) -> None:
        answer = self._answer()
        if "error" in answer:
            cure = "Install libportaudio2" if sys.platform == "linux" else "Install Flipper again"
            raise SoundError(f"The sound library PortAudio will not load ({answer['error']}). {cure}.")
        self._devices, self._host_apis = answer["devices"], answer["host_apis"]

    def _is_under(self, host_api: str, device: dict[str, Any]) -> bool:
        return host_api in self._host_apis[device["hostapi"]]["name"]

    def _ways(self, device: dict[str, Any], channels: int) -> list[dict[str, Any]]:
        # A route's stated rate is only ALSA's first guess. The sound server behind it nearly always runs at 48 kHz.
        own_rate = FALLBACK_RATES[0] if device["name"] in ALSA_ROUTES else round(device["default_samplerate"])
        latency_s = MME_LATENCY_S if self._is_under("MME", device) else LATENCY_S
        return [
            {"device": device["index"], "samplerate": rate, "channels": count, "latency": latency_s}
            for count in dict.fromkeys((channels, min(channels, 2), 1))
            for rate in dict.fromkeys((own_rate, *FALLBACK_RATES))
        ]

    def _open(self, ways: list[dict[str, Any]], play: bool) -> Opened:
        self._write(json.dumps({"play": play, "ways": ways}).encode() + b"\n")
        answer = self._answer()
        if "error" in answer:
            raise SoundError(answer["error"])
        return Opened(answer["samplerate"], answer["channels"], answer["latency_s"])

    def _answer(self) -> Any:
        timer = threading.Timer(ANSWER_WAIT_S, self.kill)
        timer.daemon = True
        timer.start()
        try:
            return json.loads(self._from.readline())
        except ValueError:
            raise SoundError("The sound system does not answer. Plug the microphone in again, or restart.") from None
        finally:
            timer.cancel()

    def _read(self, size: int) -> bytes:
        if len(content := self._from.read(size)) < size:
            raise SoundError("The sound process ended.")
        return content

    def _write(self, content: bytes) -> None:
        try:
            self._to.write(content)
            self._to.flush()
        except OSError:
            raise SoundError("The sound process ended.") from None
