"""The only code that calls PortAudio. It runs as a process of its own, one for each microphone and the speaker.

PortAudio lists devices only as it starts, and may hang or crash on a device that has been unplugged. A process can
be started afresh and killed, and its callback never waits for the game's interpreter lock.

It prints a line of JSON that lists the devices, reads a line that says what to open, and prints a line that says
what opened. Then a microphone's sound flows out, or the mixer's pickled orders flow in, until the game ends.
For a microphone it imports nothing of Flipper, so that it starts quickly.
"""

import json
import os
import pickle
import queue
import signal
import struct
import sys
import threading
import time
from collections.abc import Callable
from typing import Any, BinaryIO

# Before each packet of float32 samples: when it arrived, its first sample's age by the driver, whether sound was
# lost before it, and its length in bytes.
RECORDED = struct.Struct("<dd?I")

FROZEN_FLAG = "--sound-process"  # the downloadable game has no Python to run this file with, so it runs itself
BACKLOG_S = 60.0  # sound waits this long for a game that has fallen behind
PARENT_CHECK_S = 0.2
SPEAKER_STALL_S = 2.0
DECODERS = 2  # so that a line does not wait for a piece of music


def main(parent_id: int) -> None:
    threading.Thread(target=_end_with, args=(parent_id,), daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the game, which then ends this process
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a driver's chatter must not land among the samples
    try:
        import sounddevice
    except (OSError, ImportError) as error:  # OSError where PortAudio is missing
        _say(out, {"error": str(error)})
        return
    _say(out, {"devices": list(sounddevice.query_devices()), "host_apis": list(sounddevice.query_hostapis())})
    if line := sys.stdin.buffer.readline():
        request = json.loads(line)
        (_play if request["play"] else _record)(sounddevice, request["ways"], out)


def _say(out: BinaryIO, message: dict[str, Any]) -> None:
    out.write(json.dumps(message).encode() + b"\n")
    out.flush()


def _open(sounddevice: Any, kind: Any, ways: list[dict[str, Any]], callback: Callable[..., None], out: BinaryIO) -> Any:
    """Starts a stream in the first of these ways that the driver takes."""
    errors = []
    for way in ways:
        stream = None
        try:
            stream = kind(**_arguments(sounddevice, **way), dtype="float32", callback=callback)
            stream.start()
        except sounddevice.PortAudioError as error:
            errors.append(str(error))
            if stream is not None:
                stream.close()
        else:
            _say(out, way | {"latency_s": stream.latency})
            return stream
    _say(out, {"error": errors[0]})
    return None


def _arguments(sounddevice: Any, wasapi: str | None = None, **arguments: Any) -> dict[str, Any]:
    """`wasapi` is "convert", to let Windows change the rate and channels, or "raw", to bypass its filters too."""
    if wasapi is None:
        return arguments
    settings = sounddevice.WasapiSettings(auto_convert=True)
    if wasapi == "raw":  # sounddevice has no argument for it, which is why its version is pinned
        settings._streaminfo.streamOption = sounddevice._lib.eStreamOptionRaw
    return arguments | {"extra_settings": settings}


def _record(sounddevice: Any, ways: list[dict[str, Any]], out: BinaryIO) -> None:
    packets: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def callback(samples: Any, frames: int, stamps: Any, status: Any) -> None:
        arrived_s = time.perf_counter()
        if packets.qsize() * frames < BACKLOG_S * ways[0]["samplerate"]:
            age_s = stamps.currentTime - stamps.inputBufferAdcTime if stamps.inputBufferAdcTime else 0.0
            packets.put(RECORDED.pack(arrived_s, age_s, bool(status.input_overflow), len(samples)) + bytes(samples))

    stream = _open(sounddevice, sounddevice.RawInputStream, ways, callback, out)
    if stream is not None:
        while True:
            out.write(packets.get())
            out.flush()


def _play(sounddevice: Any, ways: list[dict[str, Any]], out: BinaryIO) -> None:
    from concurrent.futures import ThreadPoolExecutor

    import av  # noqa: F401 - or the first line would wait for it

    from flipper.devices.mixer import Mixer

    mixer: Mixer | None = None
    called = threading.Event()

    def callback(speaker: Any, frames: int, _stamps: Any, _status: Any) -> None:
        called.set()
        speaker[:] = 0 if mixer is None else mixer.mix(frames, time.perf_counter())[:, None]

    stream = _open(sounddevice, sounddevice.OutputStream, ways, callback, out)
    if stream is not None:
        mixer = Mixer(round(stream.samplerate), ThreadPoolExecutor(DECODERS).submit)
        threading.Thread(target=_receive, args=(mixer.obey,), daemon=True).start()
        while called.wait(SPEAKER_STALL_S):
            called.clear()
            time.sleep(SPEAKER_STALL_S / 4)


def _receive(obey: Callable[[Any, float], None]) -> None:
    """Not before the stream is open: on Windows a thread that reads standard input can block a library's loading."""
    try:
        while True:
            obey(*pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _end_with(parent_id: int) -> None:
    """Ends this process when the game's ends, however that was, and even while a driver hangs."""
    try:
        if sys.platform == "win32":
            import _winapi

            _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent_id), _winapi.INFINITE)
        else:
            while os.getppid() == parent_id:
                time.sleep(PARENT_CHECK_S)
    finally:
        os._exit(0)


if __name__ == "__main__":
    try:
        main(int(sys.argv[1]))
    finally:
        os._exit(0)  # skips sounddevice's clean-up, which can hang
