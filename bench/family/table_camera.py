"""A drawn family before its webcam."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import cv2
import numpy as np

from bench.family.acting import Habits, Player
from bench.family.bodies import Age, Body
from bench.family.geometry import Array
from bench.family.makehuman import MakeHuman
from bench.family.rooms import Arrangement, arranged
from bench.family.studio import Studio, projected
from flipper.events import HAND_ACTIONS, SLAP
from flipper.simulator.acts import Act
from flipper.simulator.webcam import GRAIN_ROWS, shaken

AGES: tuple[Age, ...] = ("little", "adult", "big", "adult")
SHUTTER_S = np.array([-0.005, 0.005])  # the moments that a frame mixes while a hand strikes
STILL_M = 2e-4


class TableCamera:
    def __init__(
        self,
        rng: np.random.Generator,
        data: MakeHuman,
        seats: int,
        arrangement: Arrangement,
        habits: Habits,
        size: tuple[int, int] = (1280, 720),
    ) -> None:
        self.rng, self.size, self.lag_s = rng, size, rng.uniform(0.03, 0.15)
        ages = rng.permutation(list(islice(cycle(AGES), seats)))
        bodies = [Body(rng, data, age, "film", legs=arrangement in ("sofa", "standing")) for age in ages.tolist()]
        self.room = arranged(rng, bodies, arrangement)
        self.players = [Player(rng, body, seat, habits) for body, seat in zip(bodies, self.room.seats, strict=True)]
        self._studio = Studio(rng, self.room, bodies, size)
        self._window = np.array([[size[0] / 2, 0, size[0] / 2], [0, size[0] / 2, size[1] / 2]])
        reaches = [np.insert(seat.ahead(0, seat.edge_m + 0.6), 1, seat.table_m) for seat in self.room.seats]
        lowest_px = (projected(self.room, np.array(reaches))[:, 1].max() * size[0] + size[1]) / 2
        self._studio.keep_below(self._window, int(min(lowest_px, size[1])))
        self._grain_seed = int(rng.integers(2**31))
        self._acts: Sequence[Act] = ()

    def rehearse(self, acts: Sequence[Act], reveals: Sequence[float] = ()) -> None:
        self._acts = acts
        for seat, player in enumerate(self.players):
            player.rehearse(sorted((act for act in acts if act.seat == seat), key=lambda act: act.t), reveals)

    def pictures(self, stamps_s: Array) -> Iterator[Array]:
        """What the camera hands over at each of these times, in BGR."""
        rng, (width, height) = np.random.default_rng(self._grain_seed), self.size
        grain = rng.integers(0, 7, (height + GRAIN_ROWS, width, 3), np.uint8)
        strikes_s, slaps_s = (
            np.array([a.t for a in self._acts if a.action in kinds]) for kinds in (HAND_ACTIONS, [SLAP])
        )
        times_s = (stamps_s - self.lag_s).tolist()
        moments = [t + SHUTTER_S if np.any((strikes_s > t - 0.01) & (strikes_s < t + 0.07)) else [t] for t in times_s]
        shots = self.shots(np.concatenate(moments))
        for t, own in zip(times_s, moments, strict=True):
            picture = next(shots) if len(own) == 1 else cv2.addWeighted(next(shots), 0.5, next(shots), 0.5, 0)
            row = rng.integers(GRAIN_ROWS)
            yield cv2.add(shaken(picture, t, slaps_s), grain[row : row + height])

    def shots(self, times_s: Array) -> Iterator[Array]:
        """Drawing is dear, so a table at which nobody has moved is not drawn again."""
        poses = [player.poses(times_s) for player in self.players]
        matrices = [player.body.skeleton.matrices(own) for player, own in zip(self.players, poses, strict=True)]
        drawn, picture = [np.inf] * len(poses), np.empty(0)
        for moment in range(len(times_s)):
            moved = False
            for seat, player in enumerate(self.players):
                state = np.append(matrices[seat][moment], 0.02 * poses[seat].face[moment])
                if np.abs(state - drawn[seat]).max() > STILL_M:
                    self._studio.move(player.body, matrices[seat][moment], poses[seat].face[moment])
                    drawn[seat], moved = state, True
            if moved:
                picture = cv2.GaussianBlur(self._studio.shoot(self._window), (3, 3), 0.8)
            yield picture
