"""Everything that is known of one seat: its head, lips and hands."""

import math
from dataclasses import replace

import numpy as np

from flipper.events import HAND_ACTIONS, RAISE_HAND, RASPBERRY, WHISTLE, Gesture, Lips
from flipper.profile import Learned
from flipper.sight.body import CHEST, ROUND_THE_HEAD, Area, Body, crop_px
from flipper.sight.gestures import Weights
from flipper.sight.hand_takes import HandTakes
from flipper.sight.hands import Hands
from flipper.sight.head import LOST_BELOW, Head
from flipper.sight.lip_takes import LipTakes
from flipper.sight.lips import LipReader
from flipper.sight.measurements import (
    comes_into_view,
    lips_in,
    movements_in,
    with_coming_into_view,
    with_lips,
    with_movements,
)
from flipper.sight.nets import Face, Hand, Nets
from flipper.sight.picture import Picture
from flipper.sight.presence import Presence
from flipper.sight.raising import Raising, is_up
from flipper.sight.seating import Span
from flipper.sight.view import SeatSight

METER_FADES_S = 0.5
SKELETON_SHOWN_S = 0.8
HANDS_MISSED_AFTER_S = 5.0
FACE_KEPT_S = 1.0  # a face that is lost for less, as behind a hand, has not left its seat
PLAIN_CHANCE = 0.5  # a stroke this likely shows that the hands are in view


class SeatTracker:
    def __init__(self, seat: int, learned: Learned, nets: Nets, weights: Weights) -> None:
        self.seat, self._nets = seat, nets
        self.head: Head | None = None
        self.face: Face | None = None
        self.body: Body | None = None
        self.reader = LipReader(seat, lips_in(learned))
        self.hands = Hands(seat, movements_in(learned), weights)
        self.raising, self.presence = Raising(), Presence(comes_into_view(learned))
        self.hand_takes, self.lip_takes = HandTakes(), LipTakes()
        self.face_seen_s = self.looked_s = -math.inf
        self._skeletons: list[Hand] = []
        self._lips: Lips | None = None
        self._gesture: Gesture | None = None

    def learn(self, learned: Learned, table_lag_s: float | None) -> Learned:
        """Adds what the takes showed, and goes by it from now on."""
        learned = with_movements(learned, self.hand_takes.movements(table_lag_s))
        if self.hand_takes.movements(table_lag_s).leanings:
            learned = with_coming_into_view(learned, self.presence.comes_into_view)
        learned = with_lips(learned, self.lip_takes.shapes(lips_in(learned)))
        self.hands.movements, self.reader.taught = movements_in(learned), lips_in(learned)
        return learned

    def take_face(self, picture: Picture, face: Face | None) -> None:
        """Starts to follow the face that a survey gave this seat."""
        self.head = Head.find(self._nets, picture, face) if face else None
        self.face = self.head.face if self.head else face

    def follow_face(self, picture: Picture, *, resting: bool) -> float:
        """Returns how much the mesh is wanted for this frame. At 1 or less, it is not."""
        if self.head is None:
            return 0.0
        self.head.follow(picture)
        self.face = self.head.face
        if self.head.likeness < LOST_BELOW:
            return 100.0
        for_head = 2.0 * self.head.needs_mesh(picture.t)
        if resting and not for_head and not self.reader.wants_rest_sample(picture.t):
            return 0.0
        for_lips = self.reader.look(picture, self.head)
        return for_head if resting else max(for_lips, for_head)

    def read_lips(self, picture: Picture, *, with_mesh: bool) -> Lips | None:
        self._lips = None
        if self.head is None:
            return None
        lost, mesh = self.head.likeness < LOST_BELOW, None
        if with_mesh:
            mesh = self._nets.mesh(picture.pixels, self.head.face)
            if mesh is None:
                self.head = self.face = None
                return None
            if self.head.needs_mesh(picture.t):
                self.head.correct(picture, mesh)
        self._lips = self.reader.read(mesh) if not lost and self.reader.frames[-1].t == picture.t else None
        return self._lips

    def watch_hands(self, picture: Picture, span: Span, *, resting: bool) -> bool:
        """Returns whether a slap or clap would have been seen."""
        if self.face:
            self.face_seen_s = picture.t
            self.body = self.body or Body(picture, self.face, span)
        if self.body is None:
            return False
        if self.body.see(picture, self.face, span, with_flow=not resting):
            self.hands.watch(self.body)
            self.raising.watch(self.body)
        return self.presence.follow(self.body, has_face=picture.t - self.face_seen_s < FACE_KEPT_S) and not resting

    def lose_sight(self) -> None:
        """What is seen next must not be taken for a movement from what was seen last."""
        self.body = self._lips = None
        self.hands.forget()

    def excuse(self, face_seen_s: float) -> None:
        """Time in which sight was not looking must not count towards advice about a missing face or hands."""
        self.face_seen_s, self.presence.missing_since_s = face_seen_s, None

    def check_stroke(self) -> None:
        if body := self.body:
            self.hands.look(body, lambda picture: self._find_hands(body, picture, CHEST))

    def settle(self, now_s: float, earliest_s: float) -> list[Gesture]:
        gestures = self.hands.settle(now_s, earliest_s)
        for gesture in gestures:
            self._gesture = gesture
            if self.body and sum(gesture.chances.values()) > PLAIN_CHANCE:
                self.presence.saw_stroke(self.body)
                self.raising.saw_stroke()
        return gestures

    def look_now(self, picture: Picture, *, for_raised: bool) -> list[Gesture]:
        if (body := self.body) is None:
            return []
        hands = self._find_hands(body, picture, ROUND_THE_HEAD if for_raised else CHEST)
        if not for_raised:
            self.presence.looked(body, hands)
        if (for_raised or any(is_up(body, hand) for hand in hands)) and self.raising.looked(body, hands):
            return [Gesture(picture.t, 0.1, self.seat, {RAISE_HAND: 0.95})]
        return []

    def hands_missed(self, t: float) -> bool:
        return self.presence.missing_since_s is not None and t - self.presence.missing_since_s > HANDS_MISSED_AFTER_S

    def view(self, picture: Picture, span: Span) -> SeatSight:
        size = np.array([picture.width, picture.height])
        meters = dict.fromkeys((*HAND_ACTIONS, WHISTLE, RASPBERRY), 0.0)
        if gesture := self._gesture:
            fade = min(1.0, max(0.0, 1.3 - (picture.t - gesture.t) / METER_FADES_S))
            meters |= {action: chance * fade for action, chance in gesture.chances.items()}
        if lips := self._lips:
            meters[WHISTLE], meters[RASPBERRY] = (lips.pursed * min(1, 2 * p) for p in (1 - lips.toot, lips.toot))
        box = None
        if face := self.face:
            corners = (face.centre + np.outer([-1, 1], [0.55, 0.65]) * face.size) / size
            left, top, right, bottom = corners.clip(0, 1).ravel().tolist()
            box = left, top, right, bottom
        shown = self._skeletons if picture.t - self.looked_s < SKELETON_SHOWN_S else []
        hands = tuple(tuple((x, y) for x, y in (hand.points / size).tolist()) for hand in shown)
        return SeatSight(span, box, hands, meters, self.raising.progress(picture.t), self.presence.shown(picture.t))

    def _find_hands(self, body: Body, picture: Picture, area: Area) -> list[Hand]:
        """In faces."""
        left, top, right, bottom = crop_px(picture, body.anchor, body.span, area)
        crop = picture.pixels[top:bottom, left:right]
        self._skeletons = self._nets.hands(crop, left, top) if crop.size else []
        self.looked_s = max(self.looked_s, picture.t)
        return [replace(hand, points=body.to_faces(hand.points - picture.jolt)) for hand in self._skeletons]
