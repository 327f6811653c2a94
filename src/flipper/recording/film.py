"""Writes sound and pictures into one media file, which a media player opens even if it was cut off."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np

from flipper.events import AudioBlock, Frame, Input

MOST_FLAC_CHANNELS = 8
USUAL_FPS = 30
CLOCK_HZ = 1000  # Matroska keeps times in milliseconds
# The cheapest preset, on one thread, holding no frame back. At this quality hands and lips stay sharp.
QUICK = {"preset": "ultrafast", "tune": "zerolatency", "crf": "22", "g": "60", "threads": "1"}
# Little waits in memory, so a crash loses a fraction of a second.
_PROMPTLY = {"flush_packets": "1", "cluster_time_limit": "250", "max_interleave_delta": "250000"}


@dataclass(frozen=True)
class Shape:
    sound: tuple[int, int] | None  # the rate, and how many channels
    picture: tuple[int, int] | None  # the width and the height


class Film:
    """`start_s` becomes the file's 0. With `fps`, frames must come at just that rate; without, at any."""

    def __init__(
        self, path: Path, shape: Shape, start_s: float = 0.0, fps: int | None = None, x264: Mapping[str, str] = QUICK
    ) -> None:
        self.shape, self.start_s = shape, start_s
        self._clock_hz = fps or CLOCK_HZ
        self._last_tick = -1
        self._media = av.open(f"file:{path}", "w", container_options=_PROMPTLY if path.suffix == ".mkv" else {})
        self._video: Any = None
        self._audio: Any = None
        if shape.picture:
            self._video = self._media.add_stream("libx264", fps or USUAL_FPS, dict(x264))
            self._video.width, self._video.height = (side - side % 2 for side in shape.picture)
            self._video.codec_context.time_base = Fraction(1, self._clock_hz)
        if shape.sound:
            rate, channels = shape.sound
            codec = "pcm_s16le" if path.suffix == ".wav" or channels > MOST_FLAC_CHANNELS else "flac"
            codec = "aac" if path.suffix == ".mp4" else codec  # what a phone can play
            layout = f"{channels}c" if channels <= MOST_FLAC_CHANNELS else f"{channels} channels"
            self._audio = self._media.add_stream(
                codec, rate, layout="mono" if codec == "aac" and channels == 1 else layout
            )

    def add(self, item: Input) -> None:
        """Blocks must follow on from each other, and all must have the file's shape."""
        if isinstance(item, AudioBlock) and self._audio:
            self._add_sound(item)
        elif isinstance(item, Frame) and self._video:
            self._add_picture(item)

    def close(self) -> None:
        try:
            for stream in filter(None, (self._video, self._audio)):
                self._media.mux(stream.encode())
        finally:
            self._media.close()

    def _add_sound(self, block: AudioBlock) -> None:
        pcm = np.clip(np.round(np.nan_to_num(block.samples) * 2**15), -(2**15), 2**15 - 1).astype(np.int16)
        frame = av.AudioFrame.from_ndarray(pcm.reshape(1, -1), "s16", self._audio.layout.name)
        frame.rate, frame.time_base = block.rate, Fraction(1, block.rate)
        frame.pts = round((block.start_s - self.start_s) * block.rate)
        self._media.mux(self._audio.encode(frame))

    def _add_picture(self, picture: Frame) -> None:
        import cv2  # its conversion is several times quicker than FFmpeg's, but sound alone should not wait for it

        tick = round((picture.t - self.start_s) * self._clock_hz)
        if tick > self._last_tick:
            planes: Any = cv2.cvtColor(
                picture.pixels[: self._video.height, : self._video.width], cv2.COLOR_BGR2YUV_I420
            )
            frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
            frame.pts, frame.time_base, self._last_tick = tick, Fraction(1, self._clock_hz), tick
            self._media.mux(self._video.encode(frame))
