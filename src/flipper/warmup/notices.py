"""What the warm-up can tell a family about their devices."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from flipper.hearing.seats import survey
from flipper.hearing.suppression import is_suppressed
from flipper.profile import Profile, Room
from flipper.sight.view import SightView
from flipper.warmup.lesson import Lesson, heard

FACES = "framing.faces.1"  # the faces' mean height in the picture, and their mean size, as shares of its height
MOST_FACE_SHIFT = 0.15
MOST_FACE_GROWTH = 1.35

SUPPRESSION = (
    "The computer seems to be filtering the microphone, which cuts claps and whistles short. Turn off"
    ' "Audio enhancements" on Windows, "Voice Isolation" on a Mac, or noise suppression on Linux.'
)
REFRAMED = "The camera's view has changed since last time. If I miss your hands, do the whole warm-up again."


def about_sound(profile: Profile, lesson: Lesson) -> list[str]:
    if lesson.quiet is None or not lesson.kept:
        return []
    real = heard([take for take in lesson.kept if not take.stand_in])
    said = [SUPPRESSION] if is_suppressed(lesson.quiet, real) else []
    found = survey(profile)
    if found.doubled and len(profile.room.microphones) > 1:
        said.append("Two microphones carry the same sound. Choose each one once, and check that neither is a mix.")
    elif found.doubled:
        said.append("Two of the microphone's channels carry the same sound, so they cannot tell me where you sit.")
    if found.dead:
        said.append("A microphone channel is silent. If somebody was meant to use it, check its plug and its switch.")
    return said


def changed_devices(room: Room, camera: str, microphones: Sequence[str]) -> list[str]:
    """Which of "camera" and "microphone" is not the one that the room was measured with."""
    pairs = {"camera": (room.camera, camera), "microphone": (room.microphones, tuple(microphones))}
    return [device for device, (then, now) in pairs.items() if then and now and then != now]


def with_devices(profile: Profile, camera: str, microphones: Sequence[str]) -> Profile:
    """Names the devices in use, and forgets what held only for others."""
    room = profile.room
    changed = changed_devices(room, camera, microphones)
    if changed:
        room = replace(room, camera_lag_s=None)
    if "camera" in changed:
        room = replace(room, seats=())
    room = replace(room, camera=camera or room.camera, microphones=tuple(microphones) or room.microphones)
    return replace(profile, room=room)


class Framing:
    """Where the faces are in the picture. It is an average over the table, so the seating order does not matter."""

    def __init__(self) -> None:
        self._looks: deque[tuple[float, float]] = deque(maxlen=300)

    def note(self, view: SightView) -> None:
        if boxes := [seat.face for seat in view.seats if seat.face]:
            _, top, _, bottom = np.mean(boxes, axis=0)
            self._looks.append(((top + bottom) / 2, bottom - top))

    def changes(self, room: Room) -> list[str]:
        then = room.learned.get(FACES)
        if then is None or then.shape != (2,) or not self._looks:
            return []
        height, size = np.median(self._looks, axis=0)
        resized = max(size, then[1]) > MOST_FACE_GROWTH * min(size, then[1])
        return [REFRAMED] if resized or abs(height - then[0]) > MOST_FACE_SHIFT else []

    def remembered(self, profile: Profile) -> Profile:
        if not self._looks:
            return profile
        learned = {**profile.room.learned, FACES: np.median(self._looks, axis=0).astype(np.float32)}
        return replace(profile, room=replace(profile.room, learned=learned))
