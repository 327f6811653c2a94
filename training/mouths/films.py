"""Small films of mouths, each frame cut round the lips as sight cuts it, with a margin."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from bench.family.acting import Player
from bench.family.expressions import FACE_UNITS, face
from bench.family.geometry import Array, length
from bench.family.makehuman import MakeHuman
from bench.family.studio import Studio, projected
from flipper.events import RASPBERRY, WHISTLE
from flipper.simulator.acts import TALK, Act
from training.sight.cast import neighbours, spans_in

FPS, FILM_S = 30, 5.0
SIZE, PX_PER_SPAN, SUPERSAMPLING = (104, 100), 44, 1.2
SHAPED_BY = [list(FACE_UNITS).index(name) for name in ("pucker", "tongue", "puff", "jaw", "smile")]


@dataclass(frozen=True)
class MouthFilm:
    frames: Array
    times_s: Array
    shapes: list[tuple[float, float, str]]  # from half formed to half released: a whistle, a toot or talk
    units: Array | None = None  # for each frame, the weights of the face units of SHAPED_BY
    seen: Array | None = None  # for each frame, False where the face is turned too far
    unsure: Array | None = None  # for each frame: the states that it may be in, besides the one that `shapes` gives
    person: str = ""  # empty for a drawing


def _play(rng: Generator, player: Player) -> None:
    draw, mouth, t = rng.uniform, player.mouth, rng.uniform(0.1, 0.7)
    while t < FILM_S:
        what = rng.choice([WHISTLE, RASPBERRY, TALK, "grimace", "purse", "lick"], p=[0.27, 0.3, 0.15, 0.19, 0.06, 0.03])
        if what == "grimace":
            mouth.wear(t, mouth.grimace() * (rng.random() < 0.8), draw(0.1, 0.4))
            t += draw(0.3, 0.6)
        elif what == "lick":
            mouth.channel.go(
                t, t + 0.15, mouth.rest + face(tongue=draw(0.3, 0.5), roll=draw(0, 0.5), aside=draw(-0.4, 0.4))
            )
            mouth.wear(t + 0.2, face(), 0.15)
            t += 0.45
        elif what == "purse":
            mouth.purse(t)
            t += draw(0.5, 1.2)
        else:
            act = Act(t + 0.3, 0, str(what), draw(0.3, 0.9) if what == TALK else draw(0.15, 0.45))
            mouth.sound(act)
            t = act.t + act.lasts_s + (draw(-0.2, 0.1) if rng.random() < 0.35 and what != TALK else draw(0.3, 0.7))
    for t in np.cumsum(rng.exponential(1.0, 8) + 0.3) - 1:
        player.look_round(t, rng.choice([12, 25, 40, 75], p=[0.3, 0.35, 0.25, 0.1]))
        player.arms.lean.go(t, t + draw(0.3, 0.6), player.arms.upright + [draw(-3, 22), draw(-9, 9), draw(-10, 10)])


def drawn_film(rng: Generator, data: MakeHuman) -> MouthFilm:
    room, (player,) = neighbours(rng, data, 1, "face")
    _play(rng, player)
    times_s = np.arange(0, FILM_S, 1 / FPS)
    poses = player.poses(times_s)
    matrices = player.body.skeleton.matrices(poses)
    marks = player.body.marks(matrices)
    right_eye, left_eye, lips = projected(room, marks[:, :3]).swapaxes(0, 1)
    across, spans = left_eye - right_eye, spans_in(room, marks)[:, None]
    seen = (across[:, 0] > 0) & (length(across) > 0.55 * spans)[:, 0]
    across = np.where(seen[:, None], across, 0.55 * spans * [1, 0])
    down = across[:, ::-1] * [-1, 1] * spans / length(across)
    drawn_size = round(SIZE[0] * SUPERSAMPLING), round(SIZE[1] * SUPERSAMPLING)
    studio, frames = Studio(rng, room, [player.body], drawn_size, shadows=False), []
    for moment in range(len(times_s)):
        linear = np.linalg.inv(np.column_stack([across[moment], down[moment]])) * PX_PER_SPAN * SUPERSAMPLING
        studio.move(player.body, matrices[moment], poses.face[moment])
        shot = studio.shoot(np.column_stack([linear, (np.array(drawn_size) - 1) / 2 - linear @ lips[moment]]))
        frames.append(cv2.resize(shot, SIZE, interpolation=cv2.INTER_AREA))
    return MouthFilm(np.array(frames), times_s, player.mouth.shapes, poses.face[:, SHAPED_BY], seen)
