"""The corpus's videos, one person at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from bench.clips import Corpus, VideoClip
from flipper.devices.media import MediaFile
from flipper.events import Frame
from flipper.sight.head import Head
from flipper.sight.motion import PX_PER_FACE
from flipper.sight.nets import Face, Nets
from flipper.sight.picture import Picture
from flipper.sight.seating import survey

# The `slap` clips are left out: they show a thigh, the air or no person, and none shows a table.
LABELS = ("clap", "idle", "raised", "group")


@dataclass(frozen=True)
class Clip:
    """One person in one video, shrunk by `zoom`."""

    video: VideoClip
    frames: list[Frame]
    face: Face
    zoom: float


def videos_in(corpus: Path) -> list[VideoClip]:
    return [video for split in ("dev", "home") for label in LABELS for video in Corpus(corpus, split).videos(label)]


def frames_of(video: VideoClip) -> list[Frame]:
    with MediaFile(video.path) as media:
        return [item for item in media if isinstance(item, Frame)]


def clips_of(video: VideoClip, nets: Nets) -> Iterator[Clip]:
    frames = frames_of(video)
    wanted = 2 if video.label == "group" else 1
    found = []
    for frame in frames[:: len(frames) // 5]:
        picture = Picture(frame.t, frame.pixels)
        faces = sorted(survey(nets, picture, [], wanted), key=lambda face: -face.size)[:wanted]
        heads = [Head.find(nets, picture, face) for face in faces]
        faces = [head.face for head in heads if head]
        found += [sorted((face.x, face.y, face.size) for face in faces)] * (len(faces) == wanted)
    for x, y, size in np.median(found, axis=0) if found else ():
        zoom = min(1.0, 1.3 * PX_PER_FACE / size)
        small = [Frame(f.t, cv2.resize(f.pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)) for f in frames]
        yield Clip(video, small, Face(x * zoom, y * zoom, size * zoom), zoom)
