"""Stands in for sounddevice inside the sound process. It follows the file named by FAKE_SOUND as that changes."""

import atexit
import json
import os
import random
import threading
import time
from array import array
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

SCRIPT = Path(os.environ["FAKE_SOUND"])


class PortAudioError(Exception):
    pass


def _script():
    while True:
        with suppress(PermissionError):  # Windows, while the test replaces it
            return json.loads(SCRIPT.read_text())


def _hang():
    threading.Event().wait()


def _beat():
    with SCRIPT.with_suffix(".pulse").open("ab", buffering=0) as pulse:
        while pulse.write(b"."):
            time.sleep(0.05)


_AT_START = _script()
if _AT_START["no_library"]:
    raise OSError("PortAudio library not found")
_APIS = list(dict.fromkeys(device["api"] for device in _AT_START["devices"]))
atexit.register(_hang)
os.write(1, b"a driver's chatter\n")


def query_devices():
    return [
        {
            "index": index,
            "name": device["name"],
            "hostapi": _APIS.index(device["api"]),
            "max_input_channels": 0 if device["speaker"] else device["channels"],
            "max_output_channels": device["channels"] if device["speaker"] else 0,
            "default_samplerate": float(device["stated_rate"]),
        }
        for index, device in enumerate(_AT_START["devices"])
    ]


def query_hostapis():
    def default(api, speaker):
        devices = enumerate(_AT_START["devices"])
        own = [(not each["default"], at) for at, each in devices if (each["api"], each["speaker"]) == (api, speaker)]
        return min(own, default=(0, -1))[1]

    return [
        {"name": api, "default_input_device": default(api, False), "default_output_device": default(api, True)}
        for api in _APIS
    ]


_lib = SimpleNamespace(eStreamOptionRaw=1)


class WasapiSettings:
    def __init__(self, auto_convert):
        self._streaminfo = SimpleNamespace(streamOption=0)


class RawInputStream:
    def __init__(self, *, device, samplerate, channels, dtype, latency, callback, extra_settings=None):
        self._device = _AT_START["devices"][device]
        threading.Thread(target=_beat, daemon=True).start()
        if self._device.get("hangs"):
            _hang()
        if samplerate not in self._device["rates"]:
            raise PortAudioError("Invalid sample rate [PaErrorCode -9997]")
        wasapi = "WASAPI" in self._device["api"]
        raw = extra_settings is not None and extra_settings._streaminfo.streamOption == _lib.eStreamOptionRaw
        if (extra_settings and not wasapi) or (raw and self._device.get("refuses_raw")):
            raise PortAudioError("Invalid device [PaErrorCode -9996]")
        assert dtype == "float32" and (latency < 0.1 or (wasapi and not self._device["speaker"]))
        self._gain = 1 if raw else self._device.get("filtered_to", 1)
        SCRIPT.with_suffix(".opened").write_text(json.dumps({"api": self._device["api"], "latency": latency}))
        self.latency, self.samplerate, self._channels, self._callback = latency, samplerate, channels, callback

    def start(self):
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self):
        _hang()

    close = abort = stop

    def _run(self):
        frames, due_s = self.samplerate // 50, time.perf_counter()
        self._noise = [random.uniform(-1, 1) for _ in range(frames * self._channels)]
        while True:
            due_s += frames / self._device.get("true_rate", self.samplerate)
            time.sleep(max(0, due_s - time.perf_counter()))
            now = [device for device in _script()["devices"] if device["id"] == self._device["id"]]
            if not now:
                return  # unplugged: the callbacks just stop
            self._serve(now[0], frames)

    def _serve(self, device, frames):
        samples = array("f", [device["offset"] + self._gain * device["level"] * each for each in self._noise]).tobytes()
        stamps = SimpleNamespace(currentTime=0.0, inputBufferAdcTime=0.0)
        self._callback(samples, frames, stamps, SimpleNamespace(input_overflow=False))


class OutputStream(RawInputStream):
    def _serve(self, device, frames):
        import numpy as np

        air = np.full((frames, self._channels), np.nan, np.float32)
        self._callback(air, frames, None, None)
        with SCRIPT.with_suffix(".played").open("ab") as file:
            file.write(air[:, 0].tobytes())
