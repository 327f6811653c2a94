"""Frames in; gestures, lips and unseen stretches out.

Cheap measures run for every seat in every frame. The models run only when those ask, and within a budget
that is counted in media time, so the same frames always give the same answers and no frame takes long.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from flipper.events import HAND_ACTIONS, MOST_SEATS, Effort, Frame, Gesture, Lips, Unseen
from flipper.profile import Profile
from flipper.sight.advice import advise
from flipper.sight.framing import Framing
from flipper.sight.gestures import Weights, fitted_weights
from flipper.sight.hand_takes import USUAL_LAG_S, table_lag_s
from flipper.sight.measurements import MOUTH_ACTIONS
from flipper.sight.models import Models
from flipper.sight.nets import Nets
from flipper.sight.picture import Picture, Stabiliser
from flipper.sight.presence import Presence
from flipper.sight.seat_tracker import SeatTracker
from flipper.sight.seating import Seating, is_same, survey
from flipper.sight.view import SeatSight, SightView

Seen = Gesture | Lips | Unseen

LONGEST_STEP_S = 0.17  # between frames. A whole stroke fits in a longer one
REPEATED_FOR_S = 0.11  # a slow camera pads its rate with copies
FROZEN_AFTER_S = 0.5  # no camera gives the very same pixels for this long
RESTING_STEP_S = 0.115  # the least time between frames that are looked at, between races: about 8 a second
SURVEY_EVERY_S, SEARCH_EVERY_S = 1.6, 0.3  # with every face in hand, and with one just lost
SEARCH_FOR_S = 3.0
VIEW_EVERY_S = 0.06
LOOKS_PER_S, SHOWN_LOOKS_PER_S, LOOKS_SAVED = 4.0, 10.0, 16.0
LOOKS_FOR_STROKES = 4.0  # of those saved, which no other need may spend
MESHES_PER_S, MESHES_SAVED = 30.0, 60.0
TAKE_SEEN_AFTER_S = 0.5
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
    """Times are the camera's. With `equal_columns` the seats are equal columns; otherwise they follow the faces."""

    def __init__(
        self, profile: Profile, models: Models, *, equal_columns: bool, weights: Weights | None = None
    ) -> None:
        self.effort = Effort.FULL  # may be set between any two frames
        self.racing = True  # False while no race is open or near, when only raised hands matter
        self.show_hands = False  # set while a screen draws the skeletons, which then cost a third of a core
        self.watermark_s = -math.inf  # no later gesture or look at lips will have an earlier time
        self._nets = Nets(models)
        self._lag_s = USUAL_LAG_S if profile.room.camera_lag_s is None else profile.room.camera_lag_s
        self._seating = Seating(profile.seats, profile.room.seats, equal_columns=equal_columns)
        self._trackers = [
            SeatTracker(seat, player.learned, self._nets, weights or fitted_weights())
            for seat, player in enumerate(profile.players)
        ]
        self._stabiliser, self._framing = Stabiliser(), Framing()
        self._looks, self._meshes = _Budget(LOOKS_SAVED), _Budget(MESHES_SAVED)
        self._picture: Picture | None = None
        self._steps_s: deque[float] = deque([1 / 30], maxlen=9)
        self._t = self._offered_s = self._fresh_s = self._surveyed_s = -math.inf
        self._was_resting = False  # at the last frame that was looked at
        self._takes: list[tuple[int, str, float]] = []
        self.view = SightView(seats=tuple(SeatSight(span) for span in self._seating.spans))

    def push(self, frame: Frame) -> list[Seen]:
        if frame.camera != "players":
            return []
        before_s, last = self._t, self._picture
        next_s, self._offered_s = 2 * frame.t - self._offered_s, frame.t
        if 0 < frame.t - before_s < self._least_step_s and next_s - before_s < LONGEST_STEP_S:
            return []
        self._t = t = self._repaired(frame.t)
        if self.effort == Effort.NO_SIGHT:
            return self._shut(before_s)
        if last and last.pixels.shape != frame.pixels.shape:
            self._start_afresh()
            last = None
        seen: list[Seen] = []
        if not (last and np.array_equal(last.pixels[::5], frame.pixels[::5])):
            self._fresh_s = t
        elif t - self._fresh_s < REPEATED_FOR_S and not last.is_blank:
            seen += self._settle(t)
            self._advance()
            return seen
        elif t - self._fresh_s > FROZEN_AFTER_S and not last.is_blank:
            seen += [self._unseen(tracker, before_s) for tracker in self._trackers]
        self._picture = picture = Picture(t, frame.pixels)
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
            seen += self._read_faces(picture)
            seen += self._watch_hands(picture, before_s)
        self._advance()
        self._study_takes(t - TAKE_SEEN_AFTER_S)
        if not 0 < t - self.view.t < VIEW_EVERY_S:
            self.view = SightView(
                t,
                tuple(tracker.view(picture, self._seating.spans[tracker.seat]) for tracker in self._trackers),
                0 if picture.is_blank else self._seating.people,
                advise(
                    picture, self._trackers, shaking=self._stabiliser.is_shaking(t), gliding=self._framing.has_glided(t)
                ),
            )
        return seen

    def finish(self) -> list[Seen]:
        seen: list[Seen] = []
        for tracker in self._trackers:
            if tracker.hands.look_wanted():
                tracker.check_stroke()
        seen += self._settle(math.inf)
        self.watermark_s = math.inf
        return seen

    def close(self) -> None:
        self._nets.close()

    def teach(self, seat: int, action: str, t: float) -> None:
        """Notes a good take, whose sound began at `t` on the microphone's clock, at most 2 s ago."""
        self._takes.append((seat, action, t))
        self._study_takes(self._t - TAKE_SEEN_AFTER_S)

    def learn(self, profile: Profile) -> Profile:
        """Adds the seats, and what the takes showed of each player. This Eye goes by them from now on."""
        self._study_takes(math.inf)
        lag_s = table_lag_s([tracker.hand_takes for tracker in self._trackers])
        players = list(profile.players)
        for tracker, player in zip(self._trackers, profile.players, strict=False):
            players[tracker.seat] = replace(player, learned=tracker.learn(player.learned, lag_s))
        spans = tuple((round(left, 3), round(right, 3)) for left, right in self._seating.spans)
        return replace(profile, players=tuple(players), room=replace(profile.room, seats=spans))

    def taught_lips(self) -> list[Lips]:
        """After `learn`: the takes' lips as they will be read in play, which shows a toot far sooner than the mesh."""
        taught = ((tracker, tracker.reader.taught) for tracker in self._trackers)
        return [look for one, shapes in taught if shapes for look in one.lip_takes.read_again(one.seat, shapes)]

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
        return RESTING_STEP_S if self._resting else BUSY_STEP_S if self.effort == Effort.FEWER_FRAMES else 0.0

    def _shut(self, since_s: float) -> list[Seen]:
        """Looks at nothing, and so has no advice."""
        seen = self._blind(since_s)
        for tracker in self._trackers:
            tracker.excuse(self._t)
        self._picture, self._stabiliser, self._framing, self.watermark_s = None, Stabiliser(), Framing(), self._t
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
        self._stabiliser, self._framing, self._surveyed_s = Stabiliser(), Framing(), -math.inf
        self._seating.homes = [None] * len(self._trackers)
        for tracker in self._trackers:
            tracker.head = tracker.face = None
            tracker.presence = Presence(tracker.presence.comes_into_view)
            tracker.lose_sight()

    def _blind(self, since_s: float) -> list[Seen]:
        seen: list[Seen] = list(self._settle(math.inf))
        for tracker in self._trackers:
            tracker.lose_sight()
            seen.append(self._unseen(tracker, since_s))
        return seen

    def _unseen(self, tracker: SeatTracker, since_s: float) -> Unseen:
        return Unseen(since_s if math.isfinite(since_s) else self._t, self._t, tracker.seat)

    def _read_faces(self, picture: Picture) -> list[Lips]:
        if self._survey_is_due(picture.t):
            self._survey(picture)
        wants = {tracker: tracker.follow_face(picture, resting=self._resting) for tracker in self._trackers}
        keenest = sorted((tracker for tracker in wants if wants[tracker] > 1), key=lambda tracker: -wants[tracker])
        most = 2 if any(tracker.hands.moving for tracker in self._trackers) else 4  # a look may follow
        granted = [tracker for tracker in keenest[:most] if self._meshes.spend()]
        read = (tracker.read_lips(picture, with_mesh=tracker in granted) for tracker in self._trackers)
        return [lips for lips in read if lips]

    def _survey_is_due(self, t: float) -> bool:
        searching = any(w.head is None and not SEARCH_FOR_S < t - w.face_seen_s < math.inf for w in self._trackers)
        busy = any(tracker.hands.waiting for tracker in self._trackers)
        every_s = SEARCH_EVERY_S if searching else SURVEY_EVERY_S / (2 if self.show_hands else 1)
        every_s /= self._share
        return t - self._surveyed_s >= every_s and not busy

    def _survey(self, picture: Picture) -> None:
        self._surveyed_s = picture.t
        held = [tracker.head.face if tracker.head else None for tracker in self._trackers]
        faces = survey(self._nets, picture, [face for face in held if face], len(held) + self.show_hands * MOST_SEATS)
        placed = self._seating.place(picture.t, picture.width, faces, held)
        for tracker, old, new in zip(self._trackers, held, placed, strict=True):
            if not (old and new and is_same(old, new)):
                tracker.take_face(picture, new)

    def _watch_hands(self, picture: Picture, before_s: float) -> list[Seen]:
        spans = self._seating.spans
        watched = [one.watch_hands(picture, spans[one.seat], resting=self._resting) for one in self._trackers]
        blind = self._framing.is_gliding(picture.t) or self._was_resting
        self._was_resting = self._resting
        unseen = [self._unseen(one, before_s) for one in self._trackers if blind or not watched[one.seat]]
        return [*unseen, *self._look(picture), *self._settle(picture.t)]

    def _look(self, picture: Picture) -> Sequence[Seen]:
        """At most one look at landmarks in a frame: for a stroke, or else a raised hand, or else hands at rest."""
        keenest = max(self._trackers, key=lambda tracker: tracker.hands.look_wanted())
        if keenest.hands.look_wanted():
            if self._looks.spend():
                keenest.check_stroke()
            return []
        if self._surveyed_s == picture.t:
            return []
        present = sorted((one for one in self._trackers if one.body and one.face), key=lambda one: one.looked_s)
        if raising := [one for one in present if one.raising.wants_look(picture.t)]:
            return raising[0].look_now(picture, for_raised=True) if self._looks.spend(LOOKS_FOR_STROKES) else []
        due = [one for one in present if self.show_hands or one.presence.wants_look(picture.t)]
        if due and self._looks.spend(LOOKS_SAVED - 3 if self.show_hands else LOOKS_FOR_STROKES):
            return due[0].look_now(picture, for_raised=False)
        return []

    def _settle(self, now_s: float) -> list[Gesture]:
        return [gesture for tracker in self._trackers for gesture in tracker.settle(now_s, self.watermark_s)]

    def _advance(self) -> None:
        step_s = median(self._steps_s)
        settled_s = min(tracker.hands.settled_until_s(self._t, step_s) for tracker in self._trackers)
        self.watermark_s = max(self.watermark_s, settled_s)

    def _study_takes(self, before_s: float) -> None:
        due = [take for take in self._takes if take[2] + self._lag_s < before_s]
        self._takes = [take for take in self._takes if take not in due]
        for seat, action, t in due:
            tracker = self._trackers[seat]
            if action in HAND_ACTIONS:
                tracker.hand_takes.add(action, t, self._lag_s, tracker.hands.seen)
            elif action in MOUTH_ACTIONS:
                lag_s = table_lag_s([other.hand_takes for other in self._trackers])
                tracker.lip_takes.add(action, t, self._lag_s if lag_s is None else lag_s, tracker.reader)
