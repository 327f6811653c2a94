"""Draws the lively family's moves beforehand, one player at a time, and puts them together as fast as a camera runs.

`python -m bench.live.clips --corpus DIR [SEAT...]` draws them ahead. Otherwise the first live run does.
"""

import argparse
import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from bench.live.moves import BEFORE_S, CHEER, CHEER_ONE_HAND, CHIN, DRUMS, POISED, STANCES
from flipper.events import CLAP, HAND_ACTIONS, RAISE_HAND, RASPBERRY, SLAP, WHISTLE, Pixels
from flipper.simulator.acts import GATHER, SQUARE, TALK, TOSS, WITH_CARDS, Act
from flipper.simulator.webcam import GRAIN_ROWS, shaken

SEATS, SIZE = 4, (1280, 720)
SEED = 2  # a family that sits apart, since one player's clip cannot pass behind another's, and has room to cheer
CAMERA_LAG_S = 0.05
STRIKE_RATE, RATE = 60, 30  # pictures a second. A strike is shown within 8 ms of its time
BACK_S = 0.4  # to rest
LUNGE = "lunge"
LIPS = (WHISTLE, RASPBERRY, TALK)
# By move: how much of its lasting is drawn. For as long as it lasts, that goes round.
HELD_S = {
    **dict.fromkeys((RAISE_HAND, CHEER, CHEER_ONE_HAND, *STANCES, WHISTLE, RASPBERRY), 0.1),
    DRUMS: 0.4,
    TALK: 0.5,
    TOSS: 0.3,
    GATHER: 0.6,
    SQUARE: 0.6,
}
STRIKES = [f"{action} {way}" for action in HAND_ACTIONS for way in ("", LUNGE, *STANCES)]
CHANGED = 3  # levels

Patch = tuple[int, int, Pixels]  # its top, its left, and its pixels, which are 0 where nothing has changed


@dataclass(frozen=True)
class Clip:
    """From BEFORE_S before a move until its player is at rest. Each picture is a patch for each plane."""

    rate: int
    held_s: float
    pictures: list[list[Patch]]

    def at(self, since_s: float, lasts_s: float) -> list[Patch] | None:
        if self.held_s and since_s > 0:
            since_s = since_s % self.held_s if since_s < lasts_s else since_s - lasts_s + self.held_s
        index = round((BEFORE_S + since_s) * self.rate)
        return self.pictures[index] if index < len(self.pictures) else None


class DrawnWebcam:
    """Gives I420 pictures. A player's hands and lips are two layers over the family at rest."""

    lag_s, size = CAMERA_LAG_S, SIZE

    def __init__(self, corpus: Path) -> None:
        drawn = [clips_of(seat, corpus) for seat in range(SEATS)]
        self._rest, self._clips = drawn[0][0], [clips for _, clips in drawn]
        self._rng = np.random.default_rng(0)
        self._grain = self._rng.integers(0, 6, (SIZE[1] + GRAIN_ROWS, SIZE[0]), np.uint8)
        self._acts: list[Act] = []

    def rehearse(self, acts: Sequence[Act]) -> None:
        self._acts = sorted(acts, key=lambda act: act.t)

    def shoot(self, stamp_s: float) -> Pixels:
        t, picture = stamp_s - self.lag_s, self._rest.copy()
        planes = planes_of(picture)
        for seat in range(SEATS):
            for patches in self._layers(seat, t):
                for plane, (top, left, patch) in zip(planes, patches, strict=True):
                    np.copyto(plane[top : top + len(patch), left : left + patch.shape[1]], patch, where=patch > 0)
        slaps_s = np.array([act.t for act in self._acts if act.action == SLAP])
        for plane in planes:
            plane[:] = shaken(plane, t, slaps_s)
        row = self._rng.integers(GRAIN_ROWS)
        cv2.add(planes[0], self._grain[row : row + SIZE[1]], planes[0])
        return picture

    def _layers(self, seat: int, t: float) -> Iterator[list[Patch]]:
        begun = [act for act in self._acts if act.seat == seat and act.t - BEFORE_S <= t]
        by_hand = [act for act in begun if act.action in (*HAND_ACTIONS, *HELD_S) and act.action not in LIPS]
        for act in [act for act in begun if act not in by_hand][-1:] + by_hand[-1:]:
            name = act.action if act.action in HELD_S else TALK
            if act.action in HAND_ACTIONS:
                held = [last.action for last in by_hand[-2:-1] if last.t + last.lasts_s > act.t - BEFORE_S]
                plain = LUNGE if round(act.t * 1000) % 2 else ""
                name = f"{act.action} {held[0] if held and held[0] in STANCES else plain}"
            if patches := self._clips[seat][name].at(t - act.t, act.lasts_s):
                yield patches


def planes_of(picture: Pixels) -> tuple[Pixels, ...]:
    """Views of an I420 picture's Y, U and V."""
    height, width = len(picture) * 2 // 3, picture.shape[1]
    return picture[:height], *picture[height:].reshape(2, height // 2, width // 2)


def clips_of(seat: int, corpus: Path) -> tuple[Pixels, dict[str, Clip]]:
    """The family at rest, and this player's clips. They are drawn again when the code that draws them has changed."""
    sources = [Path(__file__), *sorted((Path(__file__).parents[1] / "family").glob("*.py"))]
    version = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]
    path = Path(tempfile.gettempdir()) / "flipper-bench" / f"live-{version}-{seat}.npz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(partial := path.with_suffix(".partial.npz"), **_draw(seat, corpus))
        partial.replace(path)
    with np.load(path) as stored:
        return stored["rest"], {
            name: _clip(name, stored[name], stored[f"{name} boxes"]) for name in (*STRIKES, *HELD_S)
        }


def _rate_of(name: str) -> int:
    return STRIKE_RATE if name in (*STRIKES, WHISTLE, RASPBERRY) else RATE


def _clip(name: str, pixels: Pixels, boxes: np.ndarray) -> Clip:
    parts = np.split(pixels, np.cumsum(boxes[:, 2] * boxes[:, 3])[:-1])
    patches = [(top, left, part.reshape(h, w)) for (top, left, w, h), part in zip(boxes, parts, strict=True)]
    return Clip(_rate_of(name), HELD_S.get(name, 0.0), [patches[at : at + 3] for at in range(0, len(patches), 3)])


def _draw(seat: int, corpus: Path) -> dict[str, np.ndarray]:
    from bench.family.card_hands import CardHands  # a run with its clips at hand needs no OpenGL
    from bench.family.makehuman import makehuman_in
    from bench.family.table_camera import TableCamera

    camera = TableCamera(np.random.default_rng(SEED), makehuman_in(corpus.parent / "makehuman"), SEATS, "row", {}, SIZE)
    player = camera.players[seat]
    arms, mouth = player.arms, player.mouth
    resting = {side: channel.at(np.zeros(1))[0] for side, channel in arms.channels.items()}
    hovering = arms.hovering()
    signal = arms.aloft(arms.strong)
    signal[1] = min(signal[1], arms.at_chin(arms.strong)[1] + 0.15)  # beside the head, as one who watches the ring does
    poses = {
        POISED: {side: hovering(side) for side in resting},
        CHIN: {arms.strong: arms.at_chin(arms.strong)},
        RAISE_HAND: {arms.strong: signal},
        CHEER: {side: arms.aloft(side) for side in resting},
        CHEER_ONE_HAND: {arms.strong: arms.aloft(arms.strong)},
    }
    rest = cv2.cvtColor(next(camera.shots(np.zeros(1))), cv2.COLOR_BGR2YUV_I420)
    drawn = {"rest": rest}
    for name in (*STRIKES, *HELD_S):
        action, _, way = name.partition(" ")
        held_s = HELD_S.get(name, 0.06)
        arms.begin()
        mouth.begin()
        arms.both(-3, -2, (resting | poses.get(way, {})).__getitem__)
        if way == LUNGE:
            arms.lean.go(-0.33, 0.05, arms.upright + np.array([14, 5, -5]))
        if action == SLAP:
            arms.slap(0.0, -0.35, way == POISED, ["reach"] * (way == LUNGE))
        elif action == CLAP:
            arms.clap(0.0, -0.35, way == POISED)
        elif action in LIPS:
            mouth.sound(Act(0.0, seat, action, held_s))
        elif action == TOSS:
            CardHands(player.rng, arms).toss(0.0, -0.38, poised=False)
        elif action in WITH_CARDS:
            cards = CardHands(player.rng, arms)
            (cards.gather if action == GATHER else cards.square)(0.0, held_s, -0.38)
        elif action == DRUMS:
            arms.drum(-0.35, held_s)
        else:
            arms.both(-0.38, 0.0, (resting | poses[action]).__getitem__)
        arms.both(held_s, held_s + BACK_S - 0.05, resting.__getitem__)
        arms.lean.go(held_s, held_s + BACK_S - 0.05, arms.upright)
        shots = camera.shots(np.arange(-BEFORE_S, held_s + BACK_S, 1 / _rate_of(name)))
        planes = (planes_of(cv2.cvtColor(shot, cv2.COLOR_BGR2YUV_I420)) for shot in shots)
        patches = [_patch(*pair) for own in planes for pair in zip(own, planes_of(rest), strict=True)]
        drawn[name] = np.concatenate([patch.ravel() for _, _, patch in patches])
        drawn[f"{name} boxes"] = np.array([(top, left, *patch.shape[::-1]) for top, left, patch in patches])
    return drawn


def _patch(plane: Pixels, at_rest: Pixels) -> Patch:
    changed = cv2.dilate((cv2.absdiff(plane, at_rest) > CHANGED).astype(np.uint8), np.ones((5, 5), np.uint8))
    left, top, w, h = cv2.boundingRect(changed)
    return top, left, (plane * changed)[top : top + h, left : left + w]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("seats", type=int, nargs="*", default=range(SEATS))
    options = parser.parse_args()
    for each in options.seats:
        clips_of(each, options.corpus.resolve())
