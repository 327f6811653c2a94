"""Casts close-ups of real faces as players who whistle, toot and talk.

`corpus/mouths.csv` lists the stretches of footage. A person with two takes shows one in the warm-up and the other in
the races. Every act is also played at its own speed and warped in its own way, the head never keeps still, and the
light and the distance change between the two recordings, so no picture of the warm-up is seen again.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import av
import cv2
import numpy as np

from bench.clips import USUAL_FOLDER, Corpus, Row, read_table
from flipper.errors import BadInput
from flipper.events import CLAP, WHISTLE
from flipper.simulator.acts import FEINT, TALK, Act
from flipper.simulator.drawing import Picture
from flipper.simulator.puppets import Puppet

MOUTHS = USUAL_FOLDER / "mouths.csv"
REST = "rest"

# Lengths on a face are in spans: the distance between the outer corners of the eyes.
SPANS_PER_SEAT = 6.4  # in a picture 1280 wide, a mouth is then about 58 px at two seats and 29 px at four
SIDE_SPANS = 3.0
EYES_DOWN_SPANS = 1.3
MOUTH_BELOW_EYES_SPANS = 0.75

# How people move. These are assumptions. The lips lead the sound by as much as the puppets' do.
LEAD_S, LEAD_SCATTER_S = (0.03, 0.15), 0.05
FORMING_S, LINGERING_S, RELEASING_S = (0.1, 0.22), (0.03, 0.2), (0.12, 0.25)
FEINT_FORMED, FEINT_S = 0.4, 0.15
DISSOLVED_BY = 0.35  # the share of the forming in which the resting face gives way to the take
CHATTER_EVERY_S, CHATTER_S, CALM_S = 4.0, (0.5, 1.2), 0.6  # silent talk, which keeps `CALM_S` clear of any act
# The most that a warp does: to a mouth's width, height and place; to a head's place, roll, zoom and turn.
MOUTH_WARP = np.array([0.08, 0.1, 0.03, 0.03])
HEAD_SWAY = np.array([0.15, 0.08, 0.08, 0.03, 0.06])
HEAD_BETWEEN_RECORDINGS = np.array([0.15, 0.1, 0.06, 0.08, 0.05])


def people(corpus: Corpus) -> list[list[Row]]:
    """Each person's rows of the table, with `file` as a whole path. They are of both `dev` and `home`."""
    sources = {row["file"]: row["source"] for row in read_table(corpus.root / "videos.csv")}
    rows = defaultdict(list)
    for row in read_table(MOUTHS):
        if row["file"] not in sources or not (corpus.root / row["file"]).is_file():
            raise BadInput(f"{corpus.root / row['file']} is missing. Cut the clips with `python -m bench.cut`.")
        rows[sources[row["file"]]].append(
            row | {"file": str(corpus.root / row["file"]), "person": sources[row["file"]]}
        )
    return list(rows.values())


def _apart(one: Act, other: Act) -> bool:
    first, second = sorted((one, other), key=lambda act: act.t)
    return second.t > first.t + first.lasts_s + CALM_S


class Stretch:
    """Some frames of one clip, scaled and turned so that the eyes begin in the same place in every stretch."""

    def __init__(self, row: Row, span_px: float) -> None:
        self.start_s, self.formed_s, self.end_s = (float(row[key]) for key in ("start_s", "formed_s", "end_s"))
        with av.open(row["file"]) as media:
            frames = [f for f in media.decode(video=0) if self.start_s - 0.02 <= f.time <= self.end_s + 0.02]
            self._times_s = np.array([frame.time for frame in frames])
            eyes = np.array(row["eye_corners_px"].split(), float).reshape(2, 2)
            self._frames = [self._aligned(frame.to_ndarray(format="rgb24"), eyes, span_px) for frame in frames]

    @staticmethod
    def _aligned(picture: Picture, eyes: Picture, span_px: float) -> Picture:
        zoom = span_px / np.linalg.norm(eyes[1] - eyes[0])
        scaled = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        wanted = span_px * np.array([[SIDE_SPANS / 2 + side / 2, EYES_DOWN_SPANS] for side in (-1, 1)])
        move, _ = cv2.estimateAffinePartial2D(eyes * zoom, wanted)
        side = round(SIDE_SPANS * span_px)
        return cv2.warpAffine(scaled, move, (side, side), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

    def at(self, clip_s: float) -> Picture:
        place = float(np.interp(clip_s, self._times_s, np.arange(len(self._frames))))
        before, after = self._frames[int(place)], self._frames[int(np.ceil(place))]
        return cv2.addWeighted(before, 1 - place % 1, after, place % 1, 0)

    def held(self, for_s: float) -> float:
        """The clip's time when the shape has been held this long, playing to and fro."""
        length_s = max(self.end_s - self.formed_s, 1e-3)
        return self.end_s - abs(max(for_s, 0) % (2 * length_s) - length_s)


@dataclass(frozen=True)
class Movement:
    stretch: Stretch
    corners_s: Sequence[float]  # when it begins, is formed, is released and is over
    most: float  # how far it gets
    warp: Picture  # as `MOUTH_WARP`

    def amount(self, t: float) -> float:
        return float(np.interp(t, self.corners_s, [0, self.most, self.most, 0]))

    def picture(self, t: float) -> Picture:
        stretch, formed_s, released_s = self.stretch, *self.corners_s[1:3]
        held_s = stretch.held(min(t, released_s) - formed_s)
        if stretch.formed_s == stretch.start_s:  # talk has no shape to form, so it only dissolves in and out
            return stretch.at(held_s)
        return stretch.at(stretch.start_s + self.amount(t) * (held_s - stretch.start_s))


class RealFace:
    """A real face on a puppet's body, whose claps in the warm-up let the dealer measure the camera's lag.

    Somebody with no footage of a tongue toots with pursed lips, as in a lip trill.
    """

    def __init__(self, rng: np.random.Generator, rows: Sequence[Row], size: tuple[int, int], action: str) -> None:
        self.rng, self._action, self.person = rng, action, rows[0]["person"]
        self._body = body = Puppet(rng, size, table_in_view=False)
        self.centre_px = body.origin_px + np.array([0, 0.4 * (1 - body.build) * body.px_per_m])
        self._span_px = size[0] / SPANS_PER_SEAT
        self._stretches: dict[str, list[Stretch]] = defaultdict(list)
        for row in rows:
            self._stretches[row["shows"]].append(Stretch(row, self._span_px))
        self._take = int(rng.integers(2))
        self._lead_s = rng.uniform(*LEAD_S)
        self._waves = rng.uniform([0.1, 0], [0.9, 2 * np.pi], (3, len(HEAD_SWAY), 2))  # hertz and phase

        rows_px, columns_px = np.indices((round(SIDE_SPANS * self._span_px),) * 2, np.float32)
        self._x, self._y = columns_px / self._span_px - SIDE_SPANS / 2, rows_px / self._span_px - EYES_DOWN_SPANS
        self._near_mouth = np.exp(-(((self._x / 0.5) ** 2 + ((self._y - MOUTH_BELOW_EYES_SPANS) / 0.35) ** 2) ** 2))
        self._depth = np.exp(-((self._x / 0.55) ** 2 + ((self._y - 0.5) / 0.8) ** 2))
        self._opaque = np.clip(8 * (1 - np.hypot(self._x / 1.35, (self._y - 0.2) / 1.5)), 0, 1)

    def rehearse(self, acts: Sequence[Act]) -> None:
        """Begins a new recording."""
        self._take += 1
        self._claps = [act for act in acts if act.action == CLAP]
        self._body.rehearse(self._claps)
        self._still_body: Picture | None = None
        self._pose = self.rng.uniform(-1, 1, len(HEAD_SWAY)) * HEAD_BETWEEN_RECORDINGS
        side_light = 1 + self.rng.uniform(-0.15, 0.15) * self._x
        self._light = (side_light[..., None] * self.rng.uniform(0.75, 1) * self.rng.uniform(0.95, 1.05, 3)).astype("f")
        chatter = [
            Act(start_s + self.rng.uniform(0, CHATTER_EVERY_S / 2), 0, TALK, self.rng.uniform(*CHATTER_S))
            for start_s in np.arange(0, max((act.t for act in acts), default=0), CHATTER_EVERY_S)
        ]
        clear = [talk for talk in chatter if all(_apart(talk, act) for act in acts)]
        shown = {self._action, FEINT} | ({TALK} & self._stretches.keys())
        self.movements = [self._movement(act) for act in (*acts, *clear) if act.action in shown]

    def _this_take(self, shows: str) -> Stretch:
        stretches = self._stretches.get(shows) or self._stretches[WHISTLE]
        return stretches[self._take % len(stretches)]

    def _movement(self, act: Act) -> Movement:
        draw = self.rng.uniform
        stretch = self._this_take(self._action)
        if act.action == TALK:
            stretch = self._stretches[TALK][self.rng.integers(len(self._stretches[TALK]))]
        formed_s = act.t - self._lead_s - abs(self.rng.normal(0, LEAD_SCATTER_S))
        released_s = formed_s + FEINT_S if act.action == FEINT else act.t + act.lasts_s + draw(*LINGERING_S)
        corners_s = formed_s - draw(*FORMING_S), formed_s, released_s, released_s + draw(*RELEASING_S)
        return Movement(stretch, corners_s, FEINT_FORMED if act.action == FEINT else 1, draw(-1, 1, 4) * MOUTH_WARP)

    def draw(self, column: Picture, t: float) -> None:
        rest = self._this_take(REST)
        face, warp = rest.at(rest.held(t)), np.zeros(len(MOUTH_WARP))
        for movement in self.movements:
            if movement.corners_s[0] < t < movement.corners_s[-1]:
                weight = min(1.0, movement.amount(t) / DISSOLVED_BY)
                face = cv2.addWeighted(face, 1 - weight, movement.picture(t), weight, 0)
                warp = movement.amount(t) * movement.warp
        sway = np.sin(2 * np.pi * self._waves[..., 0] * t + self._waves[..., 1]).mean(axis=0)
        face = cv2.multiply(self._warped(face, warp, self._pose + sway * HEAD_SWAY), self._light, dtype=cv2.CV_8U)

        if self._claps or self._still_body is None:
            self._body.draw(column, t)
            self._still_body = column.copy()
        column[:] = self._still_body
        side = len(face)
        left, top = np.round(self.centre_px - side / 2).astype(int)
        place = column[top : top + side, left : left + side]
        place[:] = cv2.blendLinear(face, np.ascontiguousarray(place), self._opaque, 1 - self._opaque)

    def _warped(self, face: Picture, mouth: Picture, head: Picture) -> Picture:
        right, down, roll, zoom, turn, wider, taller, aside, lower = (*head.tolist(), *mouth.tolist())
        x = (1 - zoom) * self._x + roll * self._y - right - turn * self._depth
        y = (1 - zoom) * self._y - roll * self._x - down
        if mouth.any():
            x -= self._near_mouth * (wider * x + aside)
            y -= self._near_mouth * (taller * (y - MOUTH_BELOW_EYES_SPANS) + lower)
        columns_px, rows_px = (x + SIDE_SPANS / 2) * self._span_px, (y + EYES_DOWN_SPANS) * self._span_px
        return cv2.remap(face, columns_px, rows_px, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
