"""What the warm-up can tell a family about their devices."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from flipper.calibration.lesson import Kept, Lesson
from flipper.calibration.tape import cut, levels_db
from flipper.events import CLAP, WHISTLE, AudioBlock
from flipper.hearing.seats import survey
from flipper.profile import Profile, Room
from flipper.sight.view import SightView

# Signs of noise suppression. Each limit is set by hand, well clear of the bench's rooms, which have none.
GATED_DB = -100.0  # below a 16-bit converter's own noise
SLOWEST_CLAP_S = 0.03  # to come within RISEN_DB of its peak; a clap takes a few milliseconds
RISEN_DB = 6.0
SHORTEST_WHISTLE_S = 0.07  # within HELD_DB of its peak
HELD_DB = 15.0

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
    said = [SUPPRESSION] if suppressed(lesson.quiet, lesson.kept) else []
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


def suppressed(quiet: AudioBlock, takes: Sequence[Kept]) -> bool:
    """Whether the system seems to filter the microphone: the room is gated, claps are blunt, or whistles are cut."""
    if np.median(levels_db(quiet)[:, 0]) < GATED_DB:
        return True
    real = [take for take in takes if not take.stand_in]
    rises_s = [_near_peak_s(take, RISEN_DB)[0] for take in real if take.action == CLAP]
    lengths_s = [np.ptp(_near_peak_s(take, HELD_DB)) for take in real if take.action == WHISTLE]
    blunted = len(rises_s) > 1 and np.median(rises_s) > SLOWEST_CLAP_S
    return bool(blunted or (len(lengths_s) > 1 and np.median(lengths_s) < SHORTEST_WHISTLE_S))


def _near_peak_s(take: Kept, within_db: float) -> list[float]:
    """The times after its onset at which the take is nearly at its loudest."""
    assert take.clip is not None
    step_s = 0.005
    levels = levels_db(cut(take.clip, take.onset_s - step_s, take.onset_s + 0.5), step_s)[:, 1]
    return [step_s * int(step) for step in np.flatnonzero(levels >= levels.max(initial=-np.inf) - within_db)] or [0.0]
