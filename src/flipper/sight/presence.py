"""Whether one seat's hands are in view. Lengths are in faces.

Hands cannot leave the picture without moving, so landmarks are asked again only once a movement is over. Where the
table is out of the picture, hands rest out of view and come into it to act. Only a player's strokes can show that.
"""

import math
from collections.abc import Sequence

from flipper.sight.body import Body
from flipper.sight.nets import Hand
from flipper.sight.raising import CHIN_FACES

ROOM_FOR_HANDS_FACES = 1.7  # from the middle of the face to the bottom of the picture
SUNK_FACES = 0.6  # a player whose face has dropped this far may have their hands behind the table
BLIND_ABOVE = 0.06  # grain, as a share of white, in which the gesture network misses most claps
SETTLED_AFTER_S = 0.4
LOOK_EVERY_S, LOOK_ANYWAY_S = 2.0, 12.0  # at most, and even if nothing has moved
BACK_FROM_STROKE_S = 1.2  # a stroke showed the hands, so their way back to rest calls for no look
MOST_STROKES = 3  # that are remembered
SHOWN_MISSING_AFTER_S = 1.0  # so that a screen does not flicker when landmarks do


class Presence:
    def __init__(self, comes_into_view: bool = False) -> None:
        self._found = comes_into_view
        self._rests_in_view = False
        self._strokes_from_out_of_view = int(comes_into_view)  # less those from in view
        self._shown: bool | None = None
        self._found_with_face_y = math.inf  # in the picture's pixels
        self._looked_s = self._moved_s = self._stroke_s = -math.inf
        self.missing_since_s: float | None = None

    def follow(self, body: Body, *, has_face: bool) -> bool:
        """Whether a slap or clap in the body's latest frame would be seen."""
        picture, face_y, face_px = body.pictures[-1], self._face_y(body), body.anchor.size
        if body.meter.recent and body.meter.recent[-1].restless:
            self._moved_s = picture.t
        if self._found_with_face_y == math.inf:
            self._found_with_face_y = face_y
        in_view = (
            self._found
            and has_face
            and picture.height - face_y > ROOM_FOR_HANDS_FACES * face_px
            and face_y - self._found_with_face_y < SUNK_FACES * face_px
            and body.meter.grain < BLIND_ABOVE
        )
        if in_view:
            self.missing_since_s, self._shown = None, True
        elif self.missing_since_s is None and self._looked_s > -math.inf:
            self.missing_since_s = picture.t
        return in_view

    @property
    def comes_into_view(self) -> bool:
        """Whether most of this player's strokes began with no hand in view."""
        return self._strokes_from_out_of_view > 0

    def shown(self, t: float) -> bool | None:
        """For a screen. None until it is known."""
        if self.missing_since_s is not None and t - self.missing_since_s > SHOWN_MISSING_AFTER_S:
            return False
        return self._shown

    def wants_look(self, t: float) -> bool:
        settled = max(self._looked_s, self._stroke_s + BACK_FROM_STROKE_S) < self._moved_s < t - SETTLED_AFTER_S
        if settled or not self._found or self._looked_s == -math.inf:
            return t - self._looked_s > LOOK_EVERY_S
        return t - max(self._looked_s, self._stroke_s) > LOOK_ANYWAY_S

    def looked(self, body: Body, hands: Sequence[Hand]) -> None:
        """A hand that shows only when it is held up, above a table's edge, would not be seen to clap."""
        self._looked_s = body.pictures[-1].t
        self._rests_in_view = any(hand.middle[1] - body.face_at[1] > CHIN_FACES for hand in hands)
        if self._rests_in_view:
            self._find(body)
        else:
            self._found &= self.comes_into_view

    def saw_stroke(self, body: Body) -> None:
        count = self._strokes_from_out_of_view + (-1 if self._rests_in_view else 1)
        self._strokes_from_out_of_view = max(-MOST_STROKES, min(count, MOST_STROKES))
        self._stroke_s = body.pictures[-1].t
        self._find(body)

    def _find(self, body: Body) -> None:
        self._found, self._found_with_face_y = True, self._face_y(body)

    @staticmethod
    def _face_y(body: Body) -> float:
        return float(body.anchor.y + body.face_at[1] * body.anchor.size)
