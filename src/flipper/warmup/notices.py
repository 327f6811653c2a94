"""What the warm-up can tell a family about their devices."""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from flipper.flaws import Flaw
from flipper.fusion.lag import flaws_of
from flipper.hearing.seats import survey
from flipper.hearing.suppression import is_suppressed
from flipper.orientation import UPRIGHT
from flipper.profile import Profile, Room
from flipper.sight.measurements import orientation_of, with_look
from flipper.sight.view import SightView
from flipper.warmup.measurements import (
    FacePlacement,
    face_placement,
    told_of_same_sides,
    with_face_placement,
    with_told_of_same_sides,
)
from flipper.warmup.takes import TakeSet, sound_takes

MOST_FACE_SHIFT = 0.15  # of the picture's height
MOST_FACE_GROWTH = 1.35  # as a ratio, either way
FRAMES_AVERAGED = 300

REFRAMED = "The camera's view has changed since last time. If I miss your hands, do the whole warm-up again."


def of_sound(profile: Profile, take_set: TakeSet) -> set[Flaw]:
    if take_set.quiet is None or not take_set.kept:
        return set()
    real = sound_takes([take for take in take_set.kept if not take.stand_in])
    found, several = survey(profile), len(profile.room.microphones) > 1
    signs = {
        Flaw.SUPPRESSION: is_suppressed(take_set.quiet, real),
        Flaw.DOUBLED_MICROPHONE: found.doubled and several,
        Flaw.SAME_SIDES: found.doubled and not several and not told_of_same_sides(profile.room),
        Flaw.DEAD_MICROPHONE: found.dead,
    }
    return {flaw for flaw, shows in signs.items() if shows}


def of_picture(profile: Profile, take_set: TakeSet) -> set[Flaw]:
    lags_s = [take.seen.lag_s for take in take_set.kept if take.seen]
    return flaws_of(lags_s) | orientation_of(profile.room).flaws if lags_s else set()


def having_told(profile: Profile, told: Collection[Flaw]) -> Profile:
    """Not every computer can part its microphone's two sides, so that is said once for each microphone."""
    if Flaw.SAME_SIDES not in told:
        return profile
    return replace(profile, room=with_told_of_same_sides(profile.room, told=True))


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
    if "microphone" in changed:
        room = with_told_of_same_sides(room, told=False)
    if "camera" in changed:
        room = with_look(replace(room, seats=()), None, UPRIGHT)
    room = replace(room, camera=camera or room.camera, microphones=tuple(microphones) or room.microphones)
    return replace(profile, room=room)


class Framing:
    """Notices that the camera has moved, by the mean place of the faces, which seating does not change."""

    def __init__(self) -> None:
        self._looks: deque[tuple[float, float]] = deque(maxlen=FRAMES_AVERAGED)

    def note(self, view: SightView) -> None:
        if boxes := [seat.face for seat in view.seats if seat.face]:
            _, top, _, bottom = np.mean(boxes, axis=0)
            self._looks.append(((top + bottom) / 2, bottom - top))

    def changes(self, room: Room) -> list[str]:
        then, now = face_placement(room), self._placement()
        if then is None or now is None:
            return []
        resized = max(now.size, then.size) > MOST_FACE_GROWTH * min(now.size, then.size)
        return [REFRAMED] if resized or abs(now.centre_y - then.centre_y) > MOST_FACE_SHIFT else []

    def remembered(self, profile: Profile) -> Profile:
        now = self._placement()
        return replace(profile, room=with_face_placement(profile.room, now)) if now else profile

    def _placement(self) -> FacePlacement | None:
        return FacePlacement(*map(float, np.median(self._looks, axis=0))) if self._looks else None
