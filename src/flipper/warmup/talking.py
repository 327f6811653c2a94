"""Whose mouth is moving, by how much more the lower half of each face changes than the upper."""

from collections import deque

import numpy as np

from flipper.events import Frame
from flipper.sight.view import Box, SightView

KEPT_FRAMES = 150
APART_S = 0.06  # between the frames compared, so that the camera's rate changes little
FEWEST_FRAMES, FEWEST_PIXELS = 3, 4
STILL, TALKING = 0.003, 0.009  # set by hand, on the faces that bench/corpus/mouths.csv marks as resting or talking
# Left, top, right and bottom, as shares of a face's box.
EYES, MOUTH = (0.25, 0.2, 0.75, 0.5), (0.25, 0.62, 0.75, 0.95)


class Mouths:
    def __init__(self) -> None:
        self._last: Frame | None = None
        self._moves: deque[tuple[float, dict[int, float]]] = deque(maxlen=KEPT_FRAMES)

    def note(self, frame: Frame, sight: SightView) -> None:
        last = self._last
        if last and 0 <= frame.t - last.t < APART_S:
            return
        self._last = frame
        if last and last.pixels.shape == frame.pixels.shape:
            faces = {seat: view.face for seat, view in enumerate(sight.seats) if view.face}
            moves = {seat: _change(last, frame, f, MOUTH) - _change(last, frame, f, EYES) for seat, f in faces.items()}
            self._moves.append((frame.t, moves))

    def talker(self, asked: int, start_s: float, end_s: float) -> int | None:
        """Another seat whose mouth moved, if the one that was `asked` to speak was seen to keep still."""
        moved = self.movement(start_s, end_s)
        if moved.get(asked, STILL) >= STILL:
            return None
        most = max(moved, key=moved.__getitem__)
        return most if moved[most] > TALKING else None

    def movement(self, start_s: float, end_s: float) -> dict[int, float]:
        """By seat, of the faces that were in view: the mean change, as a share of the face's brightness."""
        during: dict[int, list[float]] = {}
        for moves in (moves for t, moves in self._moves if start_s <= t <= end_s):
            for seat, move in moves.items():
                during.setdefault(seat, []).append(max(0.0, move))
        return {seat: float(np.mean(moves)) for seat, moves in during.items() if len(moves) >= FEWEST_FRAMES}


def _change(before: Frame, now: Frame, face: Box, part: Box) -> float:
    """What is left of the change once a small shift of the head, and any change of light, are taken out."""
    rows, columns = now.pixels.shape[:2]
    corner, size = np.array(face[:2]), np.subtract(face[2:], face[:2])
    left, top, right, bottom = np.rint((corner + np.reshape(part, (2, 2)) * size) * (columns, rows)).clip(0).flat
    then, later = (frame.pixels[int(top) : int(bottom), int(left) : int(right)].mean(axis=2) for frame in (before, now))
    if min(later.shape) < FEWEST_PIXELS:
        return 0.0
    usual = (then + later) / 2
    causes = np.stack([*np.gradient(usual), usual, np.ones_like(usual)], axis=-1).reshape(usual.size, -1)
    change = (later - then).ravel()
    return float(np.abs(change - causes @ np.linalg.lstsq(causes, change, rcond=None)[0]).mean() / (usual.mean() + 1))
