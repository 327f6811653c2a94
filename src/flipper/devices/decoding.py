"""One stream of a media file, decoded into blocks or frames on the file's clock."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain
from typing import Any

import av
import numpy as np
from av.audio.plane import AudioPlane
from av.video.reformatter import VideoReformatter

from flipper.devices.samples import harmless
from flipper.devices.stamps import LEAST_STEP_S, LONGEST_HOLE_S, USUAL_FRAME_S, RisingStamps
from flipper.events import AudioBlock, Frame, Pixels, Samples
from flipper.orientation import UPRIGHT, Orientation

# Stamps are rounded (to 1 ms in Matroska) and those of Vorbis wobble, so a hole must be this long, and must
# show in several stamps running. One lost AAC packet, 21 ms, is a hole.
SHORTEST_HOLE_S = 0.015
WITNESSES = 3

# By FFmpeg's name for a sample format: its type, the value of silence, and full scale.
_SAMPLE_FORMATS: dict[str, tuple[str, int, float]] = {
    "u8": ("u1", 128, 2.0**7),
    "s16": ("i2", 0, 2.0**15),
    "s32": ("i4", 0, 2.0**31),
    "s64": ("i8", 0, 2.0**63),
    "flt": ("f4", 0, 1.0),
    "dbl": ("f8", 0, 1.0),
}


def blocks(stream: av.AudioStream, origin_s: float | None, from_s: float) -> Iterator[AudioBlock]:
    """Times come from the sample count. Stamps only place the first sample, and the first after a hole.

    With no origin, the first sample is at 0.
    """
    anchor_s, count, rate = 0.0, 0, 0
    ahead: deque[av.AudioFrame] = deque()
    for newest in chain(_decoded(stream, from_s), [None] * (WITNESSES - 1)):
        if newest is not None:
            if newest.samples and newest.sample_rate:
                ahead.append(newest)
            if len(ahead) < WITNESSES:
                continue
        if not ahead:
            return
        counted_s = anchor_s + count / rate if rate else 0.0
        stamped_s = _stamped_start_s(ahead)
        origin_s = stamped_s if origin_s is None else origin_s
        late_s = stamped_s - origin_s - counted_s
        frame = ahead.popleft()
        if (SHORTEST_HOLE_S if rate else LEAST_STEP_S) < late_s < from_s + LONGEST_HOLE_S:
            anchor_s, count = counted_s + late_s, 0
        elif frame.sample_rate != rate:
            anchor_s, count = counted_s, 0
        rate = frame.sample_rate
        yield AudioBlock(anchor_s + count / rate, _samples(frame), rate)
        count += frame.samples


def _stamped_start_s(run: deque[av.AudioFrame]) -> float:
    """The earliest start that any stamp of a run of sound gives to the run."""
    starts_s, length_s = [], 0.0
    for frame in run:
        if frame.time is not None:
            starts_s.append(frame.time - length_s)
        length_s += frame.samples / frame.sample_rate
    return min(starts_s, default=-LONGEST_HOLE_S)


def _samples(frame: av.AudioFrame) -> Samples:
    # PyAV's own `to_ndarray` reads past the list of planes when there are eight or more.
    kind, silence, full_scale = _SAMPLE_FORMATS[frame.format.name.removesuffix("p")]
    channels = frame.layout.nb_channels
    plane: Any = AudioPlane
    if frame.format.is_planar:
        raw = np.column_stack([np.frombuffer(plane(frame, index), kind, frame.samples) for index in range(channels)])
    else:
        raw = np.frombuffer(plane(frame, 0), kind, frame.samples * channels).reshape(-1, channels)
    if raw.dtype.kind == "f":
        return harmless(raw)
    samples: Samples = np.subtract(raw, silence, dtype=np.float32)
    samples /= full_scale
    return samples


def frames(stream: av.VideoStream, origin_s: float, from_s: float) -> Iterator[Frame]:
    """As a player would show them, with square pixels, and all of the first one's size."""
    frame_s = max(1 / float(stream.guessed_rate), LEAST_STEP_S) if stream.guessed_rate else USUAL_FRAME_S
    stamps = RisingStamps(frame_s, from_s)
    reformatter = VideoReformatter()
    size: tuple[int, int] | None = None
    orientation = UPRIGHT
    for frame in _decoded(stream, from_s):
        if size is None:
            aspect = float(stream.sample_aspect_ratio or 1)
            size = round(frame.width * aspect) if 0.5 <= aspect <= 2 else frame.width, frame.height
            orientation = _orientation(frame)
        t = stamps.repair(None if frame.pts is None else frame.time - origin_s)
        yield _LazyFrame.of(t, partial(_pixels, reformatter, frame, size, orientation))


class _LazyFrame(Frame):
    """Its pixels are converted when they are first wanted. Between races, three frames in four never are."""

    @classmethod
    def of(cls, t: float, convert: Callable[[], Pixels]) -> Frame:
        frame = cls.__new__(cls)
        vars(frame).update(t=t, _convert=convert)
        return frame

    @cached_property
    def pixels(self) -> Pixels:
        converted: Pixels = vars(self).pop("_convert")()
        return converted


def _pixels(reformatter: VideoReformatter, frame: av.VideoFrame, size: tuple[int, int], way: Orientation) -> Pixels:
    return way.righted(np.ascontiguousarray(reformatter.reformat(frame, *size, "bgr24").to_ndarray()))


def _orientation(frame: av.VideoFrame) -> Orientation:
    """By the display matrix, which takes the point (x, y) to (a x + c y, b x + d y)."""
    try:
        matrix: Any = frame.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = (1, 0, 0, 0, 1) if matrix is None else np.frombuffer(matrix, np.int32)[:5].tolist()
    except ValueError:  # PyAV lists no side data if one kind is new to it, as in an iPhone's spatial video
        a, c = math.cos(turn := math.radians(frame.rotation)), math.sin(turn)
        b, d = -c, a
    return Orientation(True, c < 0, b < 0) if abs(b) > abs(a) else Orientation(False, a < 0, d < 0)


def _decoded(stream: av.AudioStream | av.VideoStream, from_s: float) -> Iterator[Any]:
    """Whatever can be decoded: a damaged packet is skipped, and a cut-off file ends at the cut."""
    container: Any = stream.container
    stream.codec_context.thread_count = 1  # more threads finish no sooner than the judging, and cost more
    if from_s:
        with suppress(av.FFmpegError):  # a file that cannot seek is read from its start
            container.seek(round(from_s * av.time_base) + (container.start_time or 0))
    try:
        for packet in container.demux(stream):
            try:
                yield from packet.decode()
            except av.FFmpegError:
                continue
    except (av.FFmpegError, IndexError):  # IndexError: PyAV's answer to a stream that appears in mid-file
        try:
            yield from stream.decode(None)
        except av.FFmpegError:
            return
