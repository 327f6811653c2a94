"""What the players could do to be seen better."""

from collections.abc import Sequence
from statistics import median

from flipper.sight.picture import Picture
from flipper.sight.seat_tracker import SeatTracker
from flipper.sight.view import Advice

DIM_BELOW = 70  # of 255, for the brightest hundredth of the picture. A face's own brightness would blame dark skin
SMALLEST_FACE_PX = 44  # below it, a mouth is under 16 pixels wide
FACE_MISSED_AFTER_S = 1.5
ROOM_FOR_HANDS_FACES = 1.7  # from the middle of the face to the bottom of the picture


def advise(picture: Picture, trackers: Sequence[SeatTracker], *, shaking: bool, gliding: bool) -> tuple[Advice, ...]:
    if picture.is_blank:
        return (Advice("covered"),)
    faces = {tracker.seat: tracker.face for tracker in trackers if tracker.face}
    cut_off = any(min(face.x, picture.width - face.x, 2 * face.y) < face.size for face in faces.values())
    far = bool(faces) and median([face.size for face in faces.values()]) < SMALLEST_FACE_PX
    advice = [Advice("more_light")] if picture.brightest < DIM_BELOW else []
    advice += [Advice("moving_frame")] if gliding else []
    advice += [Advice("move_back")] if cut_off else [Advice("move_closer")] if far else []
    for tracker in trackers:
        if (face := faces.get(tracker.seat)) is None:
            if picture.t - tracker.face_seen_s > FACE_MISSED_AFTER_S:
                advice.append(Advice("no_face", tracker.seat))
        elif picture.height - face.y < ROOM_FOR_HANDS_FACES * face.size or tracker.hands_missed(picture.t):
            advice.append(Advice("hands_hidden", tracker.seat))
    return (*advice, *([Advice("shaking")] if shaking and not gliding else []))
