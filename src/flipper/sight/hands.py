"""One seat's slaps and claps: motion proposes, landmarks check, and the best reading of each stroke goes out."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from flipper.events import CLAP, SLAP, Gesture
from flipper.sight.body import CHEST, KEPT_S, Area, Body, SkinFrame
from flipper.sight.gestures import LEAST_CHANCE, Checks, chances_of, is_blurred_clap, sigma_of
from flipper.sight.hand_takes import SeenStroke
from flipper.sight.measurements import Movements
from flipper.sight.movers import LEAST_AREA
from flipper.sight.nets import Hand
from flipper.sight.pair import Pair, Way
from flipper.sight.picture import Picture
from flipper.sight.strokes import Stroke, find_strokes

SAME_STROKE_S = 0.14  # nobody slaps or claps twice in less
LOOK_BEFORE_S = 0.14  # before contact, hands are still apart and not yet a blur
AGREEING_S, SURE_ALONE = 0.09, 0.8
CLOSE_LOOK_FACES = 1.6
WORTH_A_LOOK, WORTH_TWO_LOOKS = 0.05, 0.12
UNMISTAKABLE_ABOVE = 16.0  # faces a second. Two hands that close this fast need no landmarks
REST_AFTER_S = 0.12  # hands that have clapped stay together for much of this


@dataclass(frozen=True)
class _Detection:
    t: float
    hands: Sequence[Hand]  # in faces
    pair: Pair | None


class Hands:
    def __init__(self, seat: int, movements: Movements) -> None:
        self.seat, self.movements = seat, movements
        self.waiting: list[Stroke] = []  # for a look at landmarks, or for a better reading
        self.strokes: deque[SeenStroke] = deque(maxlen=30)
        self.moving = False  # whether a stroke may be under way
        self._closing = False
        self._clap_speed = movements.speeds.get(CLAP, 0.0)  # of their latest
        self._stirs: deque[tuple[float, float]] = deque(maxlen=40)
        self._detections: deque[_Detection] = deque(maxlen=4)

    def watch(self, body: Body) -> None:
        """Takes in the body's latest frame."""
        t, stir = body.frames[-1].t, body.frames[-1].stir
        self._stirs.append((t, stir))
        while self._detections and t - self._detections[0].t > KEPT_S:  # a pair holds on to whole pictures
            self._detections.popleft()
        self.moving = any(stir > 2 * LEAST_AREA for _, stir in list(self._stirs)[-2:])
        strokes, closing = find_strokes(body)
        self.waiting += [stroke for stroke in strokes if self._worth(stroke) > WORTH_A_LOOK]
        self._follow(body)
        known = any(t - seen.t < (0.3 if seen.pair and not seen.pair.lost else 0.17) for seen in self._detections)
        self._closing = closing and not known and self._clap_speed < UNMISTAKABLE_ABOVE

    def forget(self) -> None:
        self._detections.clear()
        self.waiting.clear()
        self.moving = self._closing = False

    def look_wanted(self) -> float:
        """How much a look at landmarks is wanted, from 0 to 1."""
        unchecked = filter(self._is_unchecked, self.waiting)
        return max(map(self._worth, unchecked), default=WORTH_A_LOOK * self._closing)

    def look(self, body: Body, find: Callable[[Picture, Area], list[Hand]]) -> None:
        stroke = max(filter(self._is_unchecked, self.waiting), key=self._worth, default=None)
        frame, self._closing = self._frame_before(body, stroke) if stroke else body.frames[-2], False
        area = CHEST
        if stroke and self._before(stroke):  # hands that a wide look missed often show in a close one
            x, y = stroke.ends.mean(axis=0).tolist()
            area = (x - CLOSE_LOOK_FACES, y - CLOSE_LOOK_FACES, x + CLOSE_LOOK_FACES, y + CLOSE_LOOK_FACES)
        hands = [Hand(body.to_faces(hand.points - frame.picture.jolt)) for hand in find(frame.picture, area)]
        self._detections.append(_Detection(frame.t, hands, Pair(body, frame, hands) if len(hands) == 2 else None))
        self._follow(body)

    def settle(self, overdue_s: float, earliest_s: float) -> list[Gesture]:
        """Reports what ended before `overdue_s`. Nothing is timed before `earliest_s`."""
        gestures = []
        while self.waiting:
            first_s = min(stroke.t for stroke in self.waiting)
            readings = [stroke for stroke in self.waiting if stroke.t - first_s < SAME_STROKE_S]
            best = max(readings, key=self._preference)
            if best.t >= overdue_s:
                if first_s >= overdue_s:
                    break
                self.waiting = [stroke for stroke in self.waiting if stroke.t >= overdue_s]
                continue
            self.waiting = [stroke for stroke in self.waiting if stroke not in readings]
            gestures += self._report(best, readings, earliest_s)
        return gestures

    def _frame_before(self, body: Body, stroke: Stroke) -> SkinFrame:
        best_s = min(max(stroke.first.t, stroke.t - LOOK_BEFORE_S), stroke.t - 0.6 * LOOK_BEFORE_S)
        if self._before(stroke):  # a hand may not have been in view yet
            best_s = stroke.t - 0.4 * LOOK_BEFORE_S

        def drawback(frame: SkinFrame) -> float:
            tried = any(abs(frame.t - detection.t) < 0.025 for detection in self._detections)
            return abs(frame.t - best_s) + tried + 2 * (frame.t > stroke.t - 0.03)

        return min(body.frames, key=drawback)

    def _follow(self, body: Body) -> None:
        for detection in self._detections:
            if detection.pair and not detection.pair.lost:
                self.waiting += detection.pair.follow(body)

    def _before(self, stroke: Stroke) -> list[_Detection]:
        return [detection for detection in self._detections if 0.02 < stroke.t - detection.t < 0.27]

    def _is_unchecked(self, stroke: Stroke) -> bool:
        """A clap in doubt is worth a second look, if the first did not show two hands apart."""
        before = self._before(stroke)
        if stroke.followed or self._is_echo(stroke) or len(before) > 1:
            return False
        if any(self._is_unmistakable(other) for other in self.waiting if abs(other.t - stroke.t) < SAME_STROKE_S):
            return False
        if not before:
            return all(detection.t <= stroke.t - 0.02 for detection in self._detections)
        in_doubt = max(self._chances(stroke).values()) < 0.5 and self._way(stroke) is None
        return in_doubt and self._worth(stroke) > WORTH_TWO_LOOKS

    def _is_unmistakable(self, stroke: Stroke) -> bool:
        return is_blurred_clap(stroke) and stroke.stop.speed > UNMISTAKABLE_ABOVE and self._worth(stroke) > SURE_ALONE

    def _way(self, stroke: Stroke) -> Way | None:
        ways = (detection.pair.way_to(stroke) for detection in self._detections if detection.pair)
        return max(filter(None, ways), key=lambda way: way.closed + way.fell, default=None)

    def _unrest(self, stroke: Stroke) -> float | None:
        during = [stir for t, stir in self._stirs if stroke.first.t < t <= stroke.last.t]
        after = sorted(stir for t, stir in self._stirs if stroke.last.t < t < stroke.t + REST_AFTER_S)
        return fmean(after[:2]) / max(*during, LEAST_AREA) if during and after else None

    def _chances(self, stroke: Stroke) -> dict[str, float]:
        before = self._before(stroke)
        hands = [hand for detection in before for hand in detection.hands] if before else None
        return chances_of(stroke, Checks(hands, self._way(stroke), self._unrest(stroke)), self.movements)

    def _worth(self, stroke: Stroke) -> float:
        return max(chances_of(stroke, Checks(), self.movements).values())

    def _preference(self, stroke: Stroke) -> float:
        """Half of a clap can pass for a slap, but a slap never passes for two hands meeting."""
        chances = self._chances(stroke)
        return chances[CLAP] * (2.5 if is_blurred_clap(stroke) else 2.0) + chances[SLAP]

    def _is_echo(self, stroke: Stroke) -> bool:
        return any(abs(stroke.t - seen.t) < SAME_STROKE_S and max(seen.chances.values()) > 0.5 for seen in self.strokes)

    def _report(self, stroke: Stroke, readings: Sequence[Stroke], earliest_s: float) -> list[Gesture]:
        t, chances = stroke.t, self._chances(stroke)
        action = max(chances, key=lambda action: chances[action])
        if chances[action] < LEAST_CHANCE or self._is_echo(stroke):
            return []
        if action == CLAP and chances[CLAP] < SURE_ALONE and not is_blurred_clap(stroke):
            # A slow, small clap is read several ways, each doubtful and each a little off.
            agreeing = [reading for reading in readings if abs(reading.t - stroke.t) < AGREEING_S]
            each = [self._chances(reading)[CLAP] for reading in agreeing]
            t = fmean([reading.t * chance for reading, chance in zip(agreeing, each, strict=True)]) / fmean(each)
            chances[CLAP] += 0.7 * sorted([0.0, *each])[-2] * (1 - sum(chances.values()))
        if any(
            abs(t - seen.t) < AGREEING_S / 2 and 2 * max(seen.chances.values()) > chances[action]
            for seen in self.strokes
        ):
            return []
        self.strokes.append(SeenStroke(t, stroke.stop.speed, None if stroke.leaves else stroke.depth, chances))
        if chances[CLAP] > 0.5:
            self._clap_speed = stroke.stop.speed
        sigma_s = sigma_of(stroke) + 0.015 * (1 - chances[action])
        t -= self.movements.late_s.get(action, 0.0)
        return [Gesture(max(t, earliest_s), sigma_s + max(0.0, earliest_s - t), self.seat, chances)]
