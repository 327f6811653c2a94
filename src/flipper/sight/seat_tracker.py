"""Follows one seat's face, and keeps what a screen shows of the seat."""

import math
from dataclasses import replace

import numpy as np

from flipper.events import RAISE_HAND, Gesture, Lips
from flipper.sight.head import LOST_BELOW, Head
from flipper.sight.nets import Face, Hand, Nets
from flipper.sight.picture import Picture
from flipper.sight.raising import Raising
from flipper.sight.seating import Span
from flipper.sight.view import SeatSight, Unready

SKELETON_SHOWN_S = 0.8
HANDS_MISSED_AFTER_S, SHOWN_MISSING_AFTER_S = 5.0, 1.0  # for advice, and so that a screen does not flicker
UNREADY_S = (0.2, 6.0)  # briefer is a passing shape. Longer is how this seat always looks, and no cause to wait
# Where to look for hands, in faces: left, top, right and bottom. Landmarks do not find them in a much larger picture.
CHEST, ROUND_THE_HEAD = (-2.4, -0.6, 2.4, 4.2), (-2.6, -2.6, 2.6, 1.8)
OVER_THE_LINE_FACES = 0.4  # a raised hand may stand this far into the neighbour's part of the picture


class SeatTracker:
    def __init__(self, seat: int, nets: Nets) -> None:
        self.seat, self._nets = seat, nets
        self.head: Head | None = None
        self.face: Face | None = None
        self.raising = Raising()
        self.face_seen_s = self.looked_s = -math.inf
        self._skeletons: list[Hand] = []
        self._lips: Lips | None = None
        self._hands_shown: bool | None = None
        self._hands_missing_s = math.inf  # since when
        self._unready: tuple[Unready | None, float] = None, -math.inf

    def take_face(self, picture: Picture, face: Face | None) -> None:
        """Starts to follow the face that a survey gave this seat."""
        self.head = Head.find(self._nets, picture, face) if face else None
        self.face = self.head.face if self.head else face

    def follow_face(self, picture: Picture) -> float:
        """Returns how much the mesh is wanted for this frame, from 0 to 2."""
        if self.head is None:
            return 0.0
        self.head.follow(picture)
        self.face = self.head.face
        return 1.1 - self.head.likeness if self.head.needs_mesh(picture.t) else 0.0

    def correct_face(self, picture: Picture) -> None:
        if self.head and (mesh := self._nets.mesh(picture.pixels, self.head.face)) is not None:
            self.head.correct(picture, mesh)
            self.face = self.head.face
        else:
            self.head = self.face = None

    @property
    def steady_head(self) -> Head | None:
        return self.head if self.head and self.head.likeness >= LOST_BELOW else None

    def note(self, t: float, lips: Lips | None, hands_in_view: float | None) -> None:
        """What the networks made of the latest frame."""
        self._lips, self.face_seen_s = lips, t if self.face else self.face_seen_s
        why: Unready | None = (
            "turned_away" if not lips or lips.in_view < 0.5 else "pursed" if lips.pursed > 0.7 else None
        )
        if why != self._unready[0]:
            self._unready = why, t if self.face_seen_s > -math.inf else -math.inf
        if hands_in_view is not None and hands_in_view < 0.5:
            self._hands_missing_s = min(self._hands_missing_s, t)
            self._hands_shown = False if t - self._hands_missing_s > SHOWN_MISSING_AFTER_S else self._hands_shown
        elif hands_in_view is not None:
            self._hands_missing_s, self._hands_shown = math.inf, True

    def excuse(self, face_seen_s: float) -> None:
        """Time in which sight was not looking must not count towards advice about a missing face or hands."""
        self.face_seen_s, self._hands_missing_s, self._lips = face_seen_s, math.inf, None

    def hands_missed(self, t: float) -> bool:
        return t - self._hands_missing_s > HANDS_MISSED_AFTER_S

    def look_at_hands(self, picture: Picture, span: Span, *, for_raised: bool) -> list[Gesture]:
        """With landmarks: for a raised hand, or else for the skeletons that a screen draws."""
        if (face := self.face) is None:
            return []
        slack_px = OVER_THE_LINE_FACES * face.size
        least = max(0, span[0] * picture.width - slack_px), 0
        most = min(picture.width, span[1] * picture.width + slack_px), picture.height
        corners = face.centre + face.size * np.reshape(ROUND_THE_HEAD if for_raised else CHEST, (2, 2))
        left, top, right, bottom = np.clip(corners, least, most).astype(int).ravel().tolist()
        crop = picture.pixels[top:bottom, left:right]
        self._skeletons, self.looked_s = self._nets.hands(crop, left, top) if crop.size else [], picture.t
        own = (hand for hand in self._skeletons if span[0] <= hand.palm[0] / picture.width < span[1])
        hands = [replace(hand, points=(hand.points - face.centre) / face.size) for hand in own]
        raised = for_raised and self.raising.looked(picture.t, hands)
        return [Gesture(picture.t, 0.1, self.seat, {RAISE_HAND: 0.95})] if raised else []

    def view(self, picture: Picture, span: Span) -> SeatSight:
        t, size = picture.t, np.array([picture.width, picture.height])
        box = None
        if face := self.face:
            corners = (face.centre + np.outer([-1, 1], [0.55, 0.65]) * face.size) / size
            left, top, right, bottom = corners.clip(0, 1).ravel().tolist()
            box = left, top, right, bottom
        shown = self._skeletons if t - self.looked_s < SKELETON_SHOWN_S else []
        hands = tuple(tuple((x, y) for x, y in (hand.points / size).tolist()) for hand in shown)
        why, since_s = self._unready
        unready = why if UNREADY_S[0] < t - since_s < UNREADY_S[1] else None
        lips = self._lips
        talking = lips.talking + lips.pursed if lips and lips.in_view > 0.5 else None
        return SeatSight(span, box, hands, self.raising.progress(t), self._hands_shown, unready, talking)
