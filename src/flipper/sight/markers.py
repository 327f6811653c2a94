"""The markers on Flipper's printed deck. Decks are printed for good, so none of this may ever change."""

from functools import cache

import cv2
import numpy as np

from flipper.events import Pixels

CELLS = 6  # across a marker, with its black border
# For each card, in the order of `rules.cards.BIRDS_DECK`: its ArUco marker in DICT_4X4_1000. Any two differ in at least
# four cells however they are turned, and they are in no order, so that a marker gives no costume away.
MARKER_IDS = (
    *(94, 207, 431, 68, 277, 59, 191, 163, 423, 530, 349, 497, 264, 370, 210, 679, 133, 307, 683),
    *(168, 109, 248, 182, 815, 237, 614, 142, 135, 605, 940, 338, 266, 76, 669, 102, 327, 242),
    *(291, 289, 166, 629, 462, 208, 593, 6, 93, 287, 364, 379, 958, 559, 922, 75, 231, 235),
)
CARD_MM = (63.0, 88.0)
MARKER_MM = 16.0
MARGIN_MM = 3.0  # of white, around each marker


@cache
def marker(card: int) -> Pixels:
    """A pixel for each cell."""
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_1000)
    return np.asarray(dictionary.generateImageMarker(MARKER_IDS[card], CELLS), np.uint8)
