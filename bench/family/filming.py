"""Films a scene, and casts real footage as players."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Protocol

import av
import cv2
import numpy as np

from bench.clips import RATE, Samples, VideoClip
from flipper.events import AudioBlock, Frame
from flipper.recording.film import Film, Shape
from flipper.simulator.acts import Act
from flipper.simulator.drawing import Picture
from flipper.simulator.webcam import Webcam

WIDTH, HEIGHT = 1280, 720
X264 = {"preset": "ultrafast", "crf": "23", "threads": "1"}


class Clapper:
    """Real footage of one person, replayed at varying speeds so that their first contact falls on each clap."""

    DISSOLVE_S = 0.5

    def __init__(self, rng: np.random.Generator, video: VideoClip, size: tuple[int, int]) -> None:
        self.rng, self.person = rng, video.source
        with av.open(str(video.path)) as media:
            decoded = [(frame.time, frame.to_ndarray(format="rgb24")) for frame in media.decode(video=0)]
        self.contact_s, *later_s = video.events_s
        self.end_s = (self.contact_s + later_s[0]) / 2 if later_s else decoded[-1][0]
        self.start_s = max(0, (video.rest_until_s or 0) - 0.2)
        self.times = np.array([t for t, _ in decoded])
        self.frames = [self._fit(picture, video.centre_x, size) for _, picture in decoded]

    @staticmethod
    def _fit(picture: Picture, centre_x: float, size: tuple[int, int]) -> Picture:
        height, width = picture.shape[:2]
        zoom = min(size[0] / min(width, 0.7 * height), size[1] / height)
        shift = [size[0] / 2 - zoom * centre_x * width, size[1] - zoom * height]
        return cv2.warpAffine(
            picture, np.column_stack([np.eye(2) * zoom, shift]), size, borderMode=cv2.BORDER_REPLICATE
        )

    def _at(self, clip_s: float) -> Picture:
        return self.frames[int(np.abs(self.times - np.clip(clip_s, self.start_s, self.end_s)).argmin())]

    def rehearse(self, acts: Sequence[Act]) -> None:
        self.claps = [(act.t, self.rng.uniform(0.9, 1.6)) for act in acts if act.action == "clap"]

    def draw(self, column: Picture, t: float) -> None:
        positions_s = (self.contact_s + (t - clap) * speed for clap, speed in self.claps)
        clip_s = min((position for position in positions_s if position >= self.start_s), default=0)
        rested = float(np.clip((clip_s - self.end_s) / self.DISSOLVE_S, 0, 1))
        if 0 < rested < 1:
            column[:] = cv2.addWeighted(self._at(clip_s), 1 - rested, self._at(0), rested, 0)
        else:
            column[:] = self._at(0 if rested else clip_s)


class Camera(Protocol):
    size: tuple[int, int]
    lag_s: float

    def rehearse(self, acts: Sequence[Act], reveals: Sequence[float] = ()) -> None: ...
    def pictures(self, stamps_s: Picture) -> Iterator[Picture]: ...


class RowOfActors(Webcam):
    """Each in a column of their own."""

    def rehearse(self, acts: Sequence[Act], reveals: Sequence[float] = ()) -> None:
        super().rehearse(acts)

    def pictures(self, stamps_s: Picture) -> Iterator[Picture]:
        return map(self.shoot, stamps_s.tolist())


def film(path: Path, camera: Camera, samples: Samples, fps: int) -> None:
    """`samples` has shape (n, channels)."""
    in_16_bits, step = (np.trunc(samples * (2**15 - 1)) / 2**15).astype(np.float32), RATE // fps
    with closing(Film(path, Shape((RATE, samples.shape[1]), camera.size), fps=fps, x264=X264)) as media:
        for index, picture in enumerate(camera.pictures(np.arange(len(samples) // step) / fps)):
            media.add(Frame(index / fps, picture))
            media.add(AudioBlock(index / fps, in_16_bits[index * step : (index + 1) * step], RATE))
