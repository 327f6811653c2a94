"""Films of real people's hands."""

import cv2
import numpy as np

from bench.clips import VideoClip
from flipper.sight.head import Head
from flipper.sight.nets import Nets
from flipper.sight.seating import survey
from training.hands.films import FACE_PX, Filmed, HandFilm
from training.sight.clips import pictures_of


def real_film(video: VideoClip, nets: Nets) -> HandFilm:
    """It has no player if no face was found."""
    pictures, wanted, found = pictures_of(video), 2 if video.label == "group" else 1, []
    for picture in pictures[:: len(pictures) // 5]:
        largest = sorted(survey(nets, picture, [], wanted), key=lambda face: -face.size)[:wanted]
        faces = [head.face for head in (Head.find(nets, picture, face) for face in largest) if head]
        found += [sorted((face.x, face.y, face.size) for face in faces)] * (len(faces) == wanted)
    faces = np.median(found, axis=0) if found else np.empty((0, 3))
    zoom = 1.15 * FACE_PX / (faces[:, 2].mean() if found else 100)
    frames = [cv2.resize(one.pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA) for one in pictures]
    contacts = [(t, video.label) for t in video.events_s if video.label == "clap"]
    players = [Filmed(np.tile(zoom * face, (len(frames), 1)), contacts) for face in faces]
    return HandFilm(np.array(frames), np.array([picture.t for picture in pictures]), players, video.source)
