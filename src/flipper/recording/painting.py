"""Paints over parts of a saved film."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import av

from flipper.errors import FlipperError
from flipper.recording.film import QUICK

PAINT_LUMA, PAINT_CHROMAS = 59, [[[145]], [[110]]]  # the screens' background
Patch = tuple[float, float, tuple[int, int, int, int]]  # from when and until when; left, top, width and height


def paint_over(film: Path, into: Path, patches: Sequence[Patch]) -> None:
    """The sound is copied as it is."""
    with av.open(f"file:{film}", format="mp4") as old, av.open(f"file:{into}", "w") as new:
        if not old.streams.video:
            raise FlipperError(f"{film} has no picture. Delete it.")
        source = old.streams.video[0]
        video: Any = new.add_stream("libx264", source.average_rate, dict(QUICK))
        video.width, video.height = source.width, source.height
        sounds = {stream.index: new.add_stream_from_template(stream) for stream in old.streams.audio}
        packet: Any
        for packet in old.demux(source, *old.streams.audio):
            if packet.stream.index not in sounds:
                for frame in packet.decode():
                    new.mux(video.encode(_painted(frame, patches)))
            elif packet.dts is not None:
                packet.stream = sounds[packet.stream.index]
                new.mux(packet)
        new.mux(video.encode())


def _painted(frame: av.VideoFrame, patches: Sequence[Patch]) -> av.VideoFrame:
    planes: Any = frame.to_ndarray(format="yuv420p").copy()  # converting it would take longer than encoding
    luma, chromas = planes[: frame.height], planes[frame.height :].reshape(2, frame.height // 2, frame.width // 2)
    for start_s, end_s, (left, top, width, height) in patches:
        if start_s <= round(frame.time, 3) < end_s:
            luma[top : top + height, left : left + width] = PAINT_LUMA
            chromas[:, top // 2 : (top + height + 1) // 2, left // 2 : (left + width + 1) // 2] = PAINT_CHROMAS
    painted = av.VideoFrame.from_ndarray(planes, "yuv420p")
    painted.pts, painted.time_base = frame.pts, frame.time_base
    return painted
