"""Reads the printed deck's cards in a picture.

OpenCV finds the dark squares. Its own decoder needs about four pixels for a cell, and a card across the table has two,
so each square is matched against blurred pictures of all the markers instead.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from flipper.events import Cards, Frame, Pixels
from flipper.sight.markers import CELLS, MARKER_IDS, marker

WORKING_WIDTH_PX = 1920  # small squares are outlined better in an enlarged picture
CELL_PX = 4
SIDE_PX = (CELLS + 2) * CELL_PX  # a marker with one cell of the white around it
BLURS_CELLS = (0.1, 0.25, 0.45)
SWELLS = (0.93, 1.0, 1.07)  # blur and glare make a square seem smaller or larger
# Correlations, set on simulated tables with other seeds than those measured.
WORTH_ALIGNING = 0.55
LEAST_WHOLE_MATCH = 0.93
LEAST_CODE_MATCH = 0.94
LEAST_LEAD = 0.1
RIVALS = 3  # how many of the likeliest markers are aligned and compared
READ_EVERY_S = 0.13
TABLE_CAMERA_LOST_S = 2.0  # then the players' camera is read instead

Floats = NDArray[np.float32]
_CODE = (slice(2 * CELL_PX, -2 * CELL_PX),) * 2
_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * CELLS * CELL_PX + CELL_PX - 0.5
_ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-3)


@dataclass(frozen=True)
class CardInView:
    card: int  # its place in the deck
    centre: tuple[float, float]  # of one of its markers, in shares of the picture
    cell_px: float  # the size of a marker's cell along its shorter side, which decides how well it reads


class CardWatcher:
    """Reads the table's camera, or else the players', a few times a second."""

    def __init__(self) -> None:
        self.in_view: list[CardInView] = []
        self._reader = CardReader()
        self._read_s = self._table_camera_s = -math.inf

    def push(self, frame: Frame) -> list[Cards]:
        if frame.camera == "table":
            self._table_camera_s = frame.t
        elif frame.t - self._table_camera_s <= TABLE_CAMERA_LOST_S:
            return []
        if frame.t - self._read_s < READ_EVERY_S:
            return []
        self._read_s, self.in_view = frame.t, self._reader.read(frame.pixels)
        return [Cards(frame.t, tuple(seen.card for seen in self.in_view))]


class CardReader:
    def __init__(self) -> None:
        options = cv2.aruco.DetectorParameters()
        options.minMarkerPerimeterRate, options.maxMarkerPerimeterRate = 0.025, 0.8
        options.adaptiveThreshWinSizeMin, options.adaptiveThreshWinSizeMax = 15, 45
        options.adaptiveThreshWinSizeStep = 30
        options.polygonalApproxAccuracyRate = 0.06
        options.minMarkerDistanceRate = 0.03
        options.perspectiveRemovePixelPerCell = 1
        self._finder = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50), options)
        # Shape (blurs, cards × turns, SIDE_PX, SIDE_PX).
        self._pictures = np.array([_pictures(blur, 1.0) for blur in BLURS_CELLS])
        self._codes = _unit(self._pictures[(..., *_CODE)])
        self._rough = _unit(np.array([_pictures(BLURS_CELLS[-1], swell) for swell in SWELLS])[..., ::2, ::2])

    def read(self, pixels: Pixels) -> list[CardInView]:
        """Each card once."""
        grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
        zoom = min(WORKING_WIDTH_PX / grey.shape[1], 2.0)
        large = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA)
        known, _, unknown = self._finder.detectMarkers(large)
        found: dict[int, CardInView] = {}
        for square in (np.reshape(square, (4, 2)).astype(np.float32) for square in (*known, *unknown)):
            warp = cv2.getPerspectiveTransform(square, _CORNERS)
            patch = cv2.warpPerspective(large, warp, (SIDE_PX, SIDE_PX), borderMode=cv2.BORDER_REPLICATE)
            if (card := self._card_of(patch.astype(np.float32), found)) is not None:
                across, down = square.mean(axis=0) / large.shape[::-1]
                longest_px = np.linalg.norm(square - np.roll(square, 1, axis=0), axis=1).max()
                cell_px = cv2.contourArea(square) / longest_px / zoom / CELLS
                found[card] = CardInView(card, (float(across), float(down)), float(cell_px))
        return list(found.values())

    def _card_of(self, patch: Floats, found: dict[int, CardInView]) -> int | None:
        rough = (self._rough @ _unit(patch[::2, ::2])).max(axis=0)
        if rough.max() < WORTH_ALIGNING or rough.argmax() // 4 in found:
            return None
        for guess in np.argsort(-rough)[:RIVALS]:
            warp = np.eye(2, 3, dtype=np.float32)
            try:
                cv2.findTransformECC(self._pictures[-1, guess], patch, warp, cv2.MOTION_AFFINE, _ALIGNING, None, 1)  # type: ignore[call-overload]
            except cv2.error:  # it is nothing like that marker
                continue
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            aligned = np.asarray(cv2.warpAffine(patch, warp, patch.shape, flags=flags, borderMode=cv2.BORDER_REPLICATE))
            codes = (self._codes @ _unit(aligned[_CODE])).max(axis=0)
            whole = (_unit(self._pictures[:, guess]) @ _unit(aligned)).max()
            lead = codes[guess] - np.delete(codes, guess).max()
            if whole >= LEAST_WHOLE_MATCH and codes[guess] >= LEAST_CODE_MATCH and lead >= LEAST_LEAD:
                return int(guess) // 4
        return None


def _pictures(blur_cells: float, swell: float) -> list[Floats]:
    middle = (SIDE_PX - 1) / 2
    scaling = cv2.getRotationMatrix2D((middle, middle), 0, swell)
    pictures = []
    for card in range(len(MARKER_IDS)):
        sharp = np.pad(marker(card), 1, constant_values=255).repeat(CELL_PX, 0).repeat(CELL_PX, 1).astype(np.float32)
        swollen = cv2.warpAffine(sharp, scaling, sharp.shape, borderMode=cv2.BORDER_REPLICATE)
        blurred = cv2.GaussianBlur(swollen, (0, 0), blur_cells * CELL_PX)
        pictures += [np.ascontiguousarray(np.rot90(blurred, turns), np.float32) for turns in range(4)]
    return pictures


def _unit(pictures: NDArray[np.number]) -> Floats:
    """Flattens the last two axes so that a dot product is a correlation."""
    flat = pictures.reshape(*pictures.shape[:-2], -1).astype(np.float32)
    flat -= flat.mean(axis=-1, keepdims=True)
    return np.asarray(flat / (np.linalg.norm(flat, axis=-1, keepdims=True) + 1e-6), np.float32)
