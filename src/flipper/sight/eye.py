"""Frames in; gestures, lips and unseen stretches out.

Our two small networks read every frame of a race. MediaPipe's models find faces and raised hands, within a budget
that is counted in media time, so the same frames always give the same answers and no frame takes long.
"""

import math
from collections import deque
from dataclasses import replace
from statistics import median

import numpy as np

from flipper.events import MOST_SEATS, Effort, Forming, Frame, Gesture, Lips, Unseen
from flipper.flaws import Flaw
from flipper.profile import Profile
from flipper.sight.advice import advise
from flipper.sight.auto_framing import AutoFraming
from flipper.sight.hands import FORESEEN_S, HandWatcher
from flipper.sight.lips import LipWatcher
from flipper.sight.models import Models
from flipper.sight.nets import Nets
from flipper.sight.network import SpottingNetwork
from flipper.sight.picture import Picture, Stabiliser
from flipper.sight.righting import Righting
from flipper.sight.seat_tracker import SeatTracker
from flipper.sight.seating import Seating, is_same, survey
from flipper.sight.view import SeatSight, SightView

Seen = Gesture | Lips | Forming | Unseen | Flaw

LEAST_STEP_S = 0.024  # the networks know no camera quicker than this
LONGEST_STEP_S = 0.17  # between frames. A whole stroke fits in a longer one
REPEATED_FOR_S = 0.11  # a slow camera pads its rate with copies
FROZEN_AFTER_S = 0.5  # no camera gives the very same pixels for this long
RESTING_STEP_S = 0.115  # the least time between frames that are looked at, between races: about 8 a second
SURVEY_EVERY_S, SEARCH_EVERY_S = 1.6, 0.3  # with every face in hand, and with one just lost
SEARCH_FOR_S = 3.0
VIEW_EVERY_S = 0.06
LOOKS_PER_S, SHOWN_LOOKS_PER_S, LOOKS_SAVED = 5.0, 10.0, 16.0
MESHES_PER_S, MESHES_SAVED, MESHES_IN_A_FRAME = 20.0, 40.0, 2
# On a busy computer.
BUSY_SHARE = 1 / 3  # of the usual looks, meshes and surveys
BUSY_STEP_S = 0.055  # the least time between frames that are looked at: about 15 a second


class _Budget:
    """A token bucket: one token for each run of a model."""

    def __init__(self, most: float) -> None:
        self._most = self.left = most

    def earn(self, amount: float) -> None:
        self.left = min(self._most, self.left + amount)

    def spend(self, keeping: float = 0.0) -> bool:
        enough = self.left >= 1 + keeping
        self.left -= enough
        return enough


class Eye:
    """Times are the camera's. With `equal_columns` the seats are equal columns; otherwise they follow the faces.

    Without `signals` it looks for no held hand, as in a file. Nets that it is lent stay open when it closes.
    """

    def __init__(
        self, profile: Profile, models: Models | Nets, *, equal_columns: bool = False, signals: bool = True
    ) -> None:
        self.effort = Effort.FULL  # may be set between any two frames
        self.racing = True  # False while no race is open or near, when only faces and raised hands matter
        self.show_hands = False  # set while a screen draws the skeletons, which then cost a third of a core
        self.reads_hands = self.reads_lips = True  # False where a script says that nothing of the kind is near
        self.watermark_s = -math.inf  # no later gesture or look at lips will be earlier, but for the `unripe`
        self._nets = models if isinstance(models, Nets) else Nets(models, hands=signals)
        self._owns_nets, self._signals, seats = self._nets is not models, signals, profile.seats
        self._righting = Righting(profile.room, self._nets)
        self._told: set[Flaw] = set()
        self._seating = Seating(seats, profile.room.seats, equal_columns=equal_columns)
        self._trackers = [SeatTracker(seat, self._nets) for seat in range(seats)]
        self._hands, self._lips = (
            HandWatcher(seats, SpottingNetwork("hands", seats), looks_at_rest=signals),
            LipWatcher(seats, SpottingNetwork("mouths", seats)),
        )
        self._stabiliser, self._framing = Stabiliser(), AutoFraming()
        self._looks, self._meshes = _Budget(LOOKS_SAVED), _Budget(MESHES_SAVED)
        self._picture: Picture | None = None
        self._steps_s: deque[float] = deque([1 / 30], maxlen=9)
        self._t = self._offered_s = self._fresh_s = self._surveyed_s = -math.inf
        self._was_resting = False  # at the last frame that was looked at
        self.view = SightView(seats=tuple(SeatSight(span) for span in self._seating.spans))

    def push(self, frame: Frame) -> list[Seen]:
        if frame.camera != "players":
            return []
        before_s, last = self._t, self._picture
        next_s, self._offered_s = 2 * frame.t - self._offered_s, frame.t
        if 0.001 < frame.t - before_s < self._least_step_s and next_s - before_s < LONGEST_STEP_S:
            return []
        self._t = t = self._repaired(frame.t)
        if self.effort == Effort.NO_SIGHT:
            return self._shut(before_s)
        pixels = self._righting.push(t, frame.pixels)
        seen: list[Seen] = [*(flaws := self._righting.orientation.flaws - self._told)]
        self._told |= flaws
        if last and last.pixels.shape != pixels.shape:
            self._start_afresh()
            seen += self._blind(before_s)
            last = None
        if not (last and all(np.array_equal(last.pixels[::rows], pixels[::rows]) for rows in (100, 5))):
            self._fresh_s = t
        elif t - self._fresh_s < REPEATED_FOR_S and not last.is_blank:
            return seen
        elif t - self._fresh_s > FROZEN_AFTER_S and not last.is_blank:
            seen += [self._unseen(tracker, before_s) for tracker in self._trackers]
        self._picture = picture = Picture(t, pixels, last)
        if picture.is_blank or (last and (last.is_blank or t - before_s > LONGEST_STEP_S)):
            seen += self._blind(before_s)
        if last and t - before_s > LONGEST_STEP_S:
            for tracker in self._trackers:
                tracker.excuse(tracker.face_seen_s + t - before_s)
        if not picture.is_blank:
            step_s = min(t - last.t, 1.0) * self._share if last else 0.0
            self._looks.earn(step_s * (SHOWN_LOOKS_PER_S if self.show_hands else LOOKS_PER_S))
            self._meshes.earn(step_s * MESHES_PER_S)
            self._stabiliser.steady(picture)
            self._framing.watch(picture)
            self._follow_faces(picture)
            seen += self._watch(picture, before_s, t - last.t if last else median(self._steps_s))
        self.watermark_s = max(self.watermark_s, t - FORESEEN_S)
        self._hands.promise(self.watermark_s)
        if not 0 < t - self.view.t < VIEW_EVERY_S:
            self.view = SightView(
                t,
                tuple(tracker.view(picture, self._seating.spans[tracker.seat]) for tracker in self._trackers),
                0 if picture.is_blank else self._seating.people,
                advise(
                    picture, self._trackers, shaking=self._stabiliser.is_shaking(t), gliding=self._framing.has_glided(t)
                ),
                self._righting.orientation,
            )
        return seen

    @property
    def unripe(self) -> list[Gesture]:
        """Strokes as they seem so far. Each is told again, better timed, a frame or two later."""
        return self._hands.unripe

    def finish(self) -> list[Seen]:
        seen: list[Seen] = [*self._hands.lose_sight()]
        self.watermark_s = math.inf
        return seen

    def close(self) -> None:
        if self._owns_nets:
            self._nets.close()

    def with_seats(self, profile: Profile) -> Profile:
        """Adds where the seats are now, and how the room looks."""
        spans = tuple((round(left, 3), round(right, 3)) for left, right in self._seating.spans)
        return replace(profile, room=self._righting.remembered(replace(profile.room, seats=spans)))

    @property
    def _share(self) -> float:
        return 1.0 if self.effort == Effort.FULL else BUSY_SHARE

    @property
    def _resting(self) -> bool:
        return not (self.racing or self.show_hands)

    @property
    def _least_step_s(self) -> float:
        if self.effort == Effort.NO_SIGHT:
            return 0.0
        return RESTING_STEP_S if self._resting else BUSY_STEP_S if self.effort == Effort.FEWER_FRAMES else LEAST_STEP_S

    def _shut(self, since_s: float) -> list[Seen]:
        """Looks at nothing, and so has no advice."""
        seen = self._blind(since_s)
        for tracker in self._trackers:
            tracker.excuse(self._t)
        self._picture, self._stabiliser, self._framing, self.watermark_s = None, Stabiliser(), AutoFraming(), self._t
        self._hands.promise(self._t)
        seats = tuple(SeatSight(seat.span, seat.face) for seat in self.view.seats)
        self.view = replace(self.view, t=self._t, seats=seats, advice=())
        return seen

    def _repaired(self, t: float) -> float:
        """Stamps that repeat or run backwards become a little later than the last, until the clock catches up."""
        if not math.isfinite(self._t):
            return t if math.isfinite(t) else 0.0
        if not self._t + 0.001 < t < math.inf:
            return self._t + 0.5 * median(self._steps_s)
        if not self._resting:
            self._steps_s.append(min(t - self._t, LONGEST_STEP_S))
        return t

    def _start_afresh(self) -> None:
        """The picture has another size, so nothing that was measured in pixels holds."""
        self._stabiliser, self._framing, self._surveyed_s = Stabiliser(), AutoFraming(), -math.inf
        self._seating.start_afresh()
        self._hands.anchors = [None] * len(self._trackers)
        for tracker in self._trackers:
            tracker.head = tracker.face = None

    def _blind(self, since_s: float) -> list[Seen]:
        return [*self._hands.lose_sight(), *(self._unseen(one, since_s) for one in self._trackers)]

    def _unseen(self, tracker: SeatTracker, since_s: float) -> Unseen:
        return Unseen(since_s if math.isfinite(since_s) else self._t, self._t, tracker.seat)

    def _follow_faces(self, picture: Picture) -> None:
        wants = {tracker: tracker.follow_face(picture) for tracker in self._trackers}
        for tracker in sorted(filter(wants.get, wants), key=lambda tracker: -wants[tracker])[:MESHES_IN_A_FRAME]:
            if self._meshes.spend():
                tracker.correct_face(picture)
        if self._survey_is_due(picture.t):
            self._survey(picture)

    def _survey_is_due(self, t: float) -> bool:
        searching = any(w.head is None and not SEARCH_FOR_S < t - w.face_seen_s < math.inf for w in self._trackers)
        every_s = SEARCH_EVERY_S if searching else SURVEY_EVERY_S / (2 if self.show_hands else 1)
        every_s /= self._share
        return t - self._surveyed_s >= every_s and not self._hands.striking

    def _survey(self, picture: Picture) -> None:
        self._surveyed_s = picture.t
        held = [tracker.head.face if tracker.head else None for tracker in self._trackers]
        homes = [home for home, face in zip(self._seating.homes, held, strict=True) if home and not face]
        faces = survey(
            self._nets, picture, [face for face in held if face], len(held) + self.show_hands * MOST_SEATS, homes
        )
        placed = self._seating.place(picture.t, picture.width, faces, held)
        for tracker, old, new in zip(self._trackers, held, placed, strict=True):
            if not (old and new and is_same(old, new)):
                tracker.take_face(picture, new)

    def _watch(self, picture: Picture, before_s: float, step_s: float) -> list[Seen]:
        trackers, t = self._trackers, picture.t
        heads, faces = [tracker.steady_head for tracker in trackers], [tracker.face for tracker in trackers]
        of_lips = self._lips.push(picture, heads, step_s) if self.reads_lips else []
        of_hands = (
            self._hands.push(picture, faces, resting=self._resting) if self.reads_hands else self._hands.lose_sight()
        )
        looks = {look.seat: look for look in of_lips if isinstance(look, Lips)}
        for tracker in trackers:
            tracker.note(t, looks.get(tracker.seat), self._hands.in_view[tracker.seat])
            if self._signals and tracker.seat in self._hands.patches:
                tracker.raising.watch(t, self._hands.patches[tracker.seat])
            if any(self._hands.cheering[max(0, tracker.seat - 1) : tracker.seat + 2]):  # it may reach beside any head
                tracker.raising.dismiss()
        blind = self._framing.is_gliding(t) or (self._was_resting and not self._resting)
        self._was_resting = self._resting
        return [*of_lips, *of_hands, *(self._unseen(one, before_s) for one in trackers if blind), *self._look(picture)]

    def _look(self, picture: Picture) -> list[Gesture]:
        """At most one look at landmarks in a frame, and none that would hold a stroke's verdict up."""
        if self._surveyed_s == picture.t or self._hands.striking:
            return []
        present = sorted((one for one in self._trackers if one.face), key=lambda one: one.looked_s)
        raising = [one for one in present if one.raising.wants_look(picture.t)]
        due = raising or (present if self.show_hands else [])
        if due and self._looks.spend(0 if raising else LOOKS_SAVED - 3):
            return due[0].look_at_hands(picture, self._seating.spans[due[0].seat], for_raised=bool(raising))
        return []
