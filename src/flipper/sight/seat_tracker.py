"""Everything that is known of one seat: its head, lips and hands."""

import math

import numpy as np

from flipper.events import HAND_ACTIONS, RAISE_HAND, RASPBERRY, WHISTLE, Gesture, Lips
from flipper.profile import Learned
from flipper.sight.body import CHEST, ROUND_THE_HEAD, Area, Body
from flipper.sight.hand_takes import HandTakes
from flipper.sight.hands import Hands
from flipper.sight.head import LOST_BELOW, Head
from flipper.sight.lip_takes import LipTakes
from flipper.sight.lips import LipReader
from flipper.sight.measurements import lips_in, movements_in, with_lips, with_movements
from flipper.sight.nets import Face, Hand, Nets
from flipper.sight.picture import Picture
from flipper.sight.raising import Raising
from flipper.sight.seating import Span
from flipper.sight.view import SeatSight

METER_FADES_S = 0.5
SKELETON_SHOWN_S = 0.8
HANDS_MISSED_AFTER_S = 5.0


class SeatTracker:
    def __init__(self, seat: int, learned: Learned, nets: Nets) -> None:
        self.seat, self._nets = seat, nets
        self.head: Head | None = None
        self.face: Face | None = None
        self.body: Body | None = None
        self.reader = LipReader(seat, lips_in(learned))
        self.hands = Hands(seat, movements_in(learned))
        self.raising = Raising()
        self.hand_takes, self.lip_takes = HandTakes(), LipTakes()
        self.face_seen_s = self.looked_s = -math.inf
        self._skeletons: list[Hand] = []
        self._hands_missed_s: float | None = None
        self._lips: Lips | None = None
        self._gesture: Gesture | None = None

    def learn(self, learned: Learned, table_lag_s: float | None) -> Learned:
        """Adds what the takes showed, and goes by it from now on."""
        learned = with_movements(learned, self.hand_takes.movements(table_lag_s))
        learned = with_lips(learned, self.lip_takes.shapes(lips_in(learned)))
        self.hands.movements, self.reader.taught = movements_in(learned), lips_in(learned)
        return learned

    def take_face(self, picture: Picture, face: Face | None) -> None:
        """Starts to follow the face that a survey gave this seat."""
        self.head = Head.find(self._nets, picture, face) if face else None
        self.face = self.head.face if self.head else face

    def follow_face(self, picture: Picture) -> float:
        """Returns how much the mesh is wanted for this frame. At 1 or less, it is not."""
        if self.head is None:
            return 0.0
        self.head.follow(picture)
        self.face = self.head.face
        if self.head.likeness < LOST_BELOW:
            return 100.0
        return max(self.reader.look(picture, self.head), 2.0 * self.head.needs_mesh(picture.t))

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
        self._lips = None if lost else self.reader.read(mesh)
        return self._lips

    def watch_hands(self, picture: Picture, span: Span) -> None:
        if self.face:
            self.face_seen_s = picture.t
            self.body = self.body or Body(picture, self.face, span)
        if self.body and self.body.see(picture, self.face, span):
            self.hands.watch(self.body)

    def lose_sight(self) -> None:
        """What is seen next must not be taken for a movement from what was seen last."""
        if self.body:
            self.body.frames.clear()
        self.hands.forget()
        self._lips = None

    def excuse(self, face_seen_s: float) -> None:
        """Time in which sight was not looking must not count towards advice about a missing face or hands."""
        self.face_seen_s, self._hands_missed_s = face_seen_s, None

    def check_stroke(self) -> None:
        if self.body and self.body.frames:
            self.hands.look(self.body, self._find_hands)

    def settle(self, overdue_s: float, earliest_s: float) -> list[Gesture]:
        gestures = self.hands.settle(overdue_s, earliest_s)
        self._gesture = gestures[-1] if gestures else self._gesture
        return gestures

    def look_now(self, picture: Picture, *, for_raised: bool) -> list[Gesture]:
        hands = self._find_hands(picture, ROUND_THE_HEAD if for_raised else CHEST)
        self.looked_s = picture.t
        if for_raised and self.body and self.raising.looked(self.body, hands):
            return [Gesture(picture.t, 0.1, self.seat, {RAISE_HAND: 0.95})]
        return []

    def hands_missed(self, t: float) -> bool:
        return self._hands_missed_s is not None and t - self._hands_missed_s > HANDS_MISSED_AFTER_S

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
        in_view = self._hands_missed_s is None if self.looked_s > -math.inf else None
        return SeatSight(span, box, hands, meters, self.raising.progress(picture.t), in_view)

    def _find_hands(self, picture: Picture, area: Area) -> list[Hand]:
        if self.body is None:
            return []
        left, top, right, bottom = self.body.crop_px(picture, area)
        self._skeletons = (
            self._nets.hands(picture.pixels[top:bottom, left:right], left, top) if left < right and top < bottom else []
        )
        self.looked_s = max(self.looked_s, picture.t)
        for hand in self._skeletons:
            self.body.note_hand(picture, hand)
        if self._skeletons:
            self._hands_missed_s = None
        elif self._hands_missed_s is None:
            self._hands_missed_s = picture.t
        return self._skeletons
