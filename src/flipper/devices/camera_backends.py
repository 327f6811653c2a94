"""Finding and opening cameras on each system, and the files and streams that may stand in for one."""

import os
import re
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np

from flipper.devices.choosing import Device, unique_names
from flipper.events import Frame, Pixels

WIDTH_PX, HEIGHT_PX, FRAMES_PER_S = 1280, 720, 30
STREAM_TIMEOUT_MS = 10_000
STREAM_BACKLOG_S = 5.0  # a live stream may have this much waiting when it opens; one that runs further ahead is paced
MOST_FAILED_READS = 5
UNSUITABLE = re.compile(r"\bIR\b|[Ii]nfrared|[Vv]irtual|Desk View")
PHONE = re.compile("iPhone|iPad")  # by model, since its owner may have given it any name

# OpenCV's numbers for its back ends, best first. Windows: DirectShow, which opens quickly, then Media Foundation.
# macOS: AVFoundation. Elsewhere: Video4Linux.
_BACKENDS = {"win32": (700, 1400), "darwin": (1200,)}
_V4L2 = 200
_NOT_DETERMINED = 0  # AVAuthorizationStatus

Shot = tuple[float | None, Pixels]  # the source's own stamp in seconds, and the picture


def _backends() -> tuple[int, ...]:
    return _BACKENDS.get(sys.platform, (_V4L2,))


def list_cameras(backend: int | None = None) -> list[Device]:
    """Those plugged in now, the system's default first. A nearby iPhone, or an infrared or virtual camera, is last."""
    try:
        from cv2_enumerate_cameras import enumerate_cameras

        found = sorted(enumerate_cameras(backend or _backends()[0]), key=lambda camera: camera.index)
    except Exception:  # noqa: BLE001 - it calls into the system's media framework, which some editions of Windows lack
        return [Device(0, "Camera 0")]
    names = unique_names([camera.name or "Camera" for camera in found])
    default_id, phone_ids = _mac_cameras() if sys.platform == "darwin" else (None, set())
    ranks = {
        Device(camera.index, name): (
            bool(UNSUITABLE.search(name)),
            camera.path in phone_ids,
            default_id is not None and camera.path != default_id,
        )
        for camera, name in zip(found, names, strict=True)
    }
    return sorted(ranks, key=ranks.__getitem__)


def _mac_cameras() -> tuple[str | None, set[str]]:
    """The ids of the default camera, and of phones. OpenCV numbers cameras by id, so its first may be any of them."""
    with suppress(Exception):  # the order is only a preference
        av_foundation = import_module("AVFoundation")
        devices, video = av_foundation.AVCaptureDevice, av_foundation.AVMediaTypeVideo
        phones = {each.uniqueID() for each in devices.devicesWithMediaType_(video) if PHONE.match(each.modelID())}
        return devices.defaultDeviceWithMediaType_(video).uniqueID(), phones
    return None, set()


def _hold_the_frame_still() -> None:
    """Center Stage crops and pans to follow faces, and a seat is a fixed place. This holds for this program alone."""
    with suppress(Exception):  # sight notices a frame that moves all the same
        av_foundation = import_module("AVFoundation")
        av_foundation.AVCaptureDevice.setCenterStageControlMode_(av_foundation.AVCaptureCenterStageControlModeApp)
        av_foundation.AVCaptureDevice.setCenterStageEnabled_(False)  # it raises while the user has control


def ask_permission() -> None:
    """macOS shows its question only when asked from the main thread. The camera's thread retries until the answer."""
    if sys.platform == "darwin":
        with suppress(Exception):
            av_foundation = import_module("AVFoundation")  # installed with cv2-enumerate-cameras
            av_foundation.AVCaptureDevice.requestAccessForMediaType_completionHandler_(
                av_foundation.AVMediaTypeVideo, lambda _granted: None
            )


def permission_is_unanswered() -> bool:
    """Until macOS's question is answered, OpenCV fails at once, as it does for a camera that is not there."""
    if sys.platform == "darwin":
        with suppress(Exception):
            av_foundation = import_module("AVFoundation")
            status = av_foundation.AVCaptureDevice.authorizationStatusForMediaType_(av_foundation.AVMediaTypeVideo)
            return bool(status == _NOT_DETERMINED)
    return False


def notice_plugs() -> None:
    """For the main thread. macOS tells a program that a camera came or went only through that thread's run loop."""
    if sys.platform == "darwin":
        with suppress(ImportError):
            core_foundation = import_module("CoreFoundation")  # installed with cv2-enumerate-cameras
            core_foundation.CFRunLoopRunInMode(core_foundation.kCFRunLoopDefaultMode, 0, False)


def is_url(text: str) -> bool:
    return re.match(r"(https?|rtsps?|rtmps?|srt|tcp|udp)://", text, re.IGNORECASE) is not None


def is_address(text: str) -> bool:
    """A URL, a file, a FIFO, or a device's own path such as /dev/video2."""
    return is_url(text) or (not text.isdigit() and os.path.exists(text) and not os.path.isdir(text))


def is_fifo(address: str) -> bool:
    return os.path.exists(address) and stat.S_ISFIFO(os.stat(address).st_mode)


def without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/]*@|\?.*", "", text) if is_url(text) else text


def camera_shots(device: Device) -> Iterator[Shot]:
    """Ends at once if no back end gets a picture from it."""
    cv2 = _opencv()
    if sys.platform == "darwin":
        _hold_the_frame_still()
    for backend in _backends():
        delivered = False
        for twin in (each for each in list_cameras(backend) if each.name == device.name):  # each has its own numbers
            for shot in _shots(_configured(cv2.VideoCapture(twin.number, backend))):
                delivered = True
                yield shot
        if delivered:
            return


def stream_shots(text: str) -> Iterator[Shot]:
    cv2 = _opencv()
    if not is_url(text) and not is_fifo(text):
        return _shots(_configured(cv2.VideoCapture(text, _V4L2)))
    if is_url(text):
        limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, STREAM_TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, STREAM_TIMEOUT_MS]
    else:
        text, limits = os.path.abspath(text), []
    # Each decoding thread would hold back one frame.
    capture = cv2.VideoCapture(text, cv2.CAP_FFMPEG, [*limits, cv2.CAP_PROP_N_THREADS, 1])
    recorded = is_url(text) and capture.get(cv2.CAP_PROP_FRAME_COUNT) > 0
    return _paced(_shots(capture), 0.0 if recorded else STREAM_BACKLOG_S)


def file_shots(path: str) -> Iterator[Shot]:
    from flipper.devices.media import MediaFile  # slow to import

    with MediaFile(path) as media:
        yield from _paced(((item.t, item.pixels) for item in media if isinstance(item, Frame)), 0.0)


def _opencv() -> Any:
    import cv2

    # Else each retry prints a warning. The function has moved between releases.
    logging: Any = getattr(cv2.utils, "logging", cv2)
    logging.setLogLevel(0)
    return cv2


def _configured(capture: Any) -> Any:
    """Asks for 720p at 30 fps, which over USB 2 needs MJPG. The camera may ignore any of it."""
    cv2 = _opencv()
    if capture.isOpened():
        mjpg = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        size = [(cv2.CAP_PROP_FRAME_WIDTH, WIDTH_PX), (cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT_PX)]
        pace = (cv2.CAP_PROP_FPS, FRAMES_PER_S)
        # DirectShow forgets the format whenever the size or rate is set. Video4Linux fits them to the format.
        for setting in [pace, *size, mjpg] if sys.platform == "win32" else [mjpg, *size, pace]:
            capture.set(*setting)
    return capture


def _shots(capture: Any) -> Iterator[Shot]:
    position_ms = _opencv().CAP_PROP_POS_MSEC
    try:
        failed = 0
        while capture.isOpened() and failed < MOST_FAILED_READS:
            got, pixels = capture.read()
            failed = 0 if got else failed + 1
            if got:
                colour = pixels if pixels.ndim == 3 else np.dstack([pixels] * 3)
                yield capture.get(position_ms) / 1000, np.ascontiguousarray(colour[..., :3])
    finally:
        capture.release()


def _paced(shots: Iterator[Shot], ahead_s: float) -> Iterator[Shot]:
    """Holds each shot until its time, less `ahead_s`."""
    start_s = None
    for stamp_s, pixels in shots:
        if stamp_s is not None:
            start_s = time.perf_counter() - stamp_s if start_s is None else start_s
            time.sleep(min(max(0.0, start_s + stamp_s - ahead_s - time.perf_counter()), 1.0))
        yield stamp_s, pixels
