"""Paints over parts of a saved film."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import av

from flipper.errors import FlipperError
from flipper.recording.film import QUICK

PAINT = (22, 58, 84)  # as the screens' background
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
    pixels: Any = frame.to_ndarray(format="rgb24")
    for start_s, end_s, (left, top, width, height) in patches:
        if start_s <= round(frame.time, 3) < end_s:
            pixels[top : top + height, left : left + width] = PAINT
    painted = av.VideoFrame.from_ndarray(pixels, "rgb24")
    painted.pts, painted.time_base = frame.pts, frame.time_base
    return painted
