"""What the hands' network is shown: a patch round one player, as wide as an arm reaches, and the motion in it.

Lengths are in faces (a face is about 15 cm wide), from the middle of the face. The network was trained on what this
file makes, so any change here needs `python -m training.hands`.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from flipper.sight.nets import Array

SIDE, GRID = 64, 8  # the network places each hand on the coarser grid. One that is out of view is in a top corner
PX_PER_FACE = 12  # of the picture that it is best cut from
SHADE, EDGES, CHANGE, LAST_CHANGE, ACROSS, DOWN, LIKE_FACE, INSIDE = CHANNELS = range(8)
CONTEXT = 5

# The patch is finest before the chest, where small movements matter, and coarser towards an arm's length.
_EVEN = (np.arange(SIDE) + 0.5) * 2 / SIDE - 1
COLUMNS, ROWS = 2.9 * _EVEN + 1.4 * _EVEN**3, 1.9 + 2.7 * _EVEN + 1.2 * _EVEN**3
PLACES = np.dstack(np.meshgrid(COLUMNS, ROWS)).astype(np.float32)

_LOG = np.log(np.arange(256, dtype=np.float32) + 5)  # so that dim light and dark skin give the same contrast
_NEAR = np.mgrid[-2:3:2, -2:3:2].reshape(2, 1, -1)


def cells_at(places: Array) -> Array:
    """The columns and rows of places that are given in faces."""
    return np.stack([np.interp(places[..., i], axis, range(SIDE)) for i, axis in enumerate((COLUMNS, ROWS))], axis=-1)


def contexts(seats: Sequence[tuple[float, float] | None], slowness: Array) -> Array:
    """For each seat: the slowness, and then how near and how large the neighbour on each side is.

    `seats` has the x and the size of each face, from left to right.
    """

    def beside(own: tuple[float, float] | None, other: tuple[float, float] | None) -> tuple[float, float]:
        if not (own and other):
            return 0.0, 0.0
        return 4 / max(abs(other[0] - own[0]) / own[1], 1.5), 2 * math.log(other[1] / own[1])

    row = [None, *seats, None]
    rows = [(slowness, *beside(own, row[seat]), *beside(own, row[seat + 2])) for seat, own in enumerate(seats)]
    return np.array(rows, np.float32)


def features(now: Array, before: Array, inside: Array, faces: Array) -> Array:
    """Shape (patches, CHANNELS, SIDE, SIDE), with LAST_CHANGE left at zero.

    `now` and `before` are BGR patches of the same places, `inside` is false beyond the picture, and `faces` has each
    face's place. Nothing here knows the colour of skin: it is compared with the player's own face.
    """
    count = len(now)
    logs, earlier = (cv2.LUT(patches.reshape(-1, SIDE, 3), _LOG) for patches in (now, before))
    apart = logs - earlier
    # Exposure and a flickering lamp change whole rows alike, and a movement only a part of one.
    apart -= np.tile(np.sort(apart[:, 2::5], axis=1)[:, 6], SIDE).reshape(apart.shape)
    grey, step, change = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (logs, apart, np.abs(apart)))
    between = grey - 0.5 * step
    across, down = (cv2.Sobel(between, -1, *way, scale=1 / 8) for way in ((1, 0), (0, 1)))
    slope = across * across + down * down
    # Grain is alike at every level, so its share of a dark pixel is larger.
    darkness = cv2.exp(-between).reshape(count, -1)
    usual = np.sort(change.reshape(count, -1)[:, ::23] / darkness[:, ::23], axis=1)[:, SIDE**2 // 46]
    grain = (darkness * usual[:, None]).reshape(step.shape)
    change = np.maximum(change - 1.5 * grain, 0)
    flow = -step / (slope + 0.25 * step * step + 12 * grain * grain + 0.001)

    blue, green, red = (each.reshape(count, SIDE, SIDE) for each in cv2.split(logs))
    columns, rows = np.rint(cells_at(faces).T[..., None] + _NEAR).astype(int).clip(0, SIDE - 1)
    shade, redness, yellowness = (
        each - each[np.arange(count)[:, None], rows, columns].mean(axis=1)[:, None, None]
        for each in (grey.reshape(count, SIDE, SIDE), red - green, green - blue)
    )
    found = np.zeros((len(CHANNELS), count, SIDE, SIDE), np.float32)
    tall = found.reshape(len(CHANNELS), -1, SIDE)
    found[SHADE], found[INSIDE] = 0.5 * shade, 1
    found[LIKE_FACE] = 1 / (1 + 70 * (redness * redness + yellowness * yellowness) + 1.5 * shade * shade)
    tall[EDGES], tall[CHANGE] = slope / (slope + 0.006), 2 * change / (change + 0.15)
    tall[ACROSS], tall[DOWN] = 2 * flow * across, 2 * flow * down
    found *= inside
    found[:, :, [0, -1]] = 0  # where a slope would reach into the next patch
    return found.swapaxes(0, 1)
