"""Everything that is known of one seat: its head, lips and hands."""

import math
from collections import deque

import numpy as np

from flipper.events import CLAP, HAND_ACTIONS, RAISE_HAND, RASPBERRY, SLAP, WHISTLE, Gesture, Lips
from flipper.profile import Learned
from flipper.sight.body import Body
from flipper.sight.gestures import LEAST_CHANCE, chances_of, sigma_of, worth_a_look
from flipper.sight.head import LOST_BELOW, Head
from flipper.sight.learning import Lessons, Seen, lips_in, movements_in
from flipper.sight.lips import LipReader
from flipper.sight.nets import Face, Hand, Nets
from flipper.sight.picture import Picture
from flipper.sight.raising import Raising
from flipper.sight.seats import Span
from flipper.sight.strokes import Stroke, StrokeFinder
from flipper.sight.view import SeatView

SAME_STROKE_S = 0.14  # nobody slaps or claps twice in less
METER_FADES_S = 0.5
SKELETON_SHOWN_S = 0.6
HANDS_MISSED_AFTER_S = 5.0


class Watcher:
    def __init__(self, seat: int, learned: Learned, nets: Nets) -> None:
        self.seat, self._nets = seat, nets
        self.head: Head | None = None
        self.face: Face | None = None
        self.body: Body | None = None
        self.reader = LipReader(seat, lips_in(learned))
        self.movements = movements_in(learned)
        self.lessons, self.raising, self._finder = Lessons(), Raising(), StrokeFinder()
        self.waiting: list[Stroke] = []  # for their turn at the landmarks
        self.strokes: deque[Seen] = deque(maxlen=30)
        self.face_seen_s = self.looked_s = -math.inf
        self._hands: list[Hand] = []
        self._hands_missed_s: float | None = None
        self._lips: Lips | None = None
        self._gesture: Gesture | None = None

    @property
    def moving(self) -> bool:
        return self._finder.moving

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
        if self.body:
            self.body.see(picture, self.face, span)
            self.waiting += [s for s in self._finder.find(self.body) if worth_a_look(s, self.movements.speeds)]

    def lose_sight(self) -> None:
        """What is seen next must not be taken for a movement from what was seen last."""
        if self.body:
            self.body.glances.clear()
        self._lips = None

    def judge(self, earliest_s: float, *, with_landmarks: bool) -> list[Gesture]:
        """Settles the first waiting stroke. Those that ended with it are other readings of the same movement."""
        first = min(self.waiting, key=lambda stroke: stroke.t)
        readings = [stroke for stroke in self.waiting if stroke.t - first.t < SAME_STROKE_S]
        self.waiting = [stroke for stroke in self.waiting if stroke not in readings]
        likeliest = max(readings, key=lambda stroke: sum(chances_of(stroke, None, self.movements.speeds).values()))
        hands = None
        if with_landmarks and self.body:
            hands = [Hand(self.body.to_faces(hand.points)) for hand in self._find_hands(likeliest.first.picture)]
        scored = [(chances_of(stroke, hands, self.movements.speeds), stroke) for stroke in readings]
        chances, stroke = max(scored, key=lambda pair: 1.5 * pair[0][CLAP] + pair[0][SLAP])
        if self.strokes and stroke.t - self.strokes[-1].t < SAME_STROKE_S:
            # Only what this adds to the reading that has gone out already, so that one clap never counts twice.
            room = max(0.0, 1 - 2 * sum(self.strokes[-1].chances.values()))
            chances = {action: chance * room for action, chance in chances.items()}
        if max(chances.values()) < LEAST_CHANCE:
            return []
        self.strokes.append(Seen(stroke.t, stroke.speed, chances))
        t = stroke.t - self.movements.late_s.get(max(chances, key=lambda action: chances[action]), 0.0)
        self._gesture = Gesture(max(t, earliest_s), sigma_of(stroke) + max(0.0, earliest_s - t), self.seat, chances)
        return [self._gesture]

    def look_now(self, picture: Picture, *, for_raised: bool) -> list[Gesture]:
        hands = self._find_hands(picture, high=for_raised)
        self.looked_s = picture.t
        if for_raised and self.body and self.raising.looked(self.body, hands):
            return [Gesture(picture.t, 0.1, self.seat, {RAISE_HAND: 0.95})]
        return []

    def hands_missed(self, t: float) -> bool:
        return self._hands_missed_s is not None and t - self._hands_missed_s > HANDS_MISSED_AFTER_S

    def view(self, picture: Picture, span: Span) -> SeatView:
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
        shown = self._hands if picture.t - self.looked_s < SKELETON_SHOWN_S else []
        hands = tuple(tuple((x, y) for x, y in (hand.points / size).tolist()) for hand in shown)
        return SeatView(span, box, hands, meters, self.raising.progress(picture.t))

    def _find_hands(self, picture: Picture, *, high: bool = False) -> list[Hand]:
        if self.body is None:
            return []
        left, top, right, bottom = self.body.crop_px(picture, high=high)
        self._hands = self._nets.hands(picture.pixels[top:bottom, left:right], left, top) if left < right else []
        self.looked_s = max(self.looked_s, picture.t)
        for hand in self._hands:
            self.body.note_hand(picture, hand)
        if self._hands:
            self._hands_missed_s = None
        elif self._hands_missed_s is None:
            self._hands_missed_s = picture.t
        return self._hands
