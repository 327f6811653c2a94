"""The last few seconds of sound as a picture: time runs to the right, and pitch upwards."""

import numpy as np
import pygame

from flipper.events import AudioBlock
from flipper.recent_sound import cut
from flipper.ui.art import palette
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import SHADOW, Canvas

COLUMNS, ROWS = 300, 96
COLUMN_S = 0.016
LOWEST_HZ, HIGHEST_HZ = 100.0, 8000.0
DARKEST_DB, BRIGHTEST_DB = -85.0, -25.0
SHADES = (SHADOW, palette.PANEL, palette.SEAT_COLOURS["purple"], palette.BAD, palette.ACCENT, palette.PAPER)


class Spectrogram:
    def __init__(self) -> None:
        self._pixels = np.full((COLUMNS, ROWS, 3), SHADOW, np.uint8)
        self._waiting = np.zeros(0, np.float32)
        self._until_s = -np.inf

    def note(self, recent: AudioBlock | None) -> None:
        """Takes the part that is new."""
        if recent and len((new := cut(recent, max(recent.start_s, self._until_s), recent.end_s)).samples):
            self._until_s = recent.end_s
            self._add(new)

    def draw(self, canvas: Canvas, box: Box) -> None:
        if canvas.visible:
            picture = pygame.surfarray.make_surface(self._pixels)
            canvas.blit(pygame.transform.smoothscale(picture, canvas.rect_px(box).size), box.centre)

    def _add(self, block: AudioBlock) -> None:
        hop = round(COLUMN_S * block.rate)
        loudest = block.samples[:, block.samples.var(axis=0).argmax()]
        self._waiting = np.concatenate([self._waiting, loudest])
        if len(self._waiting) < 2 * hop:
            return
        windows = np.lib.stride_tricks.sliding_window_view(self._waiting, 2 * hop)[::hop]
        self._waiting = self._waiting[hop * len(windows) :]
        spectra = np.abs(np.fft.rfft(windows * np.hanning(2 * hop))) * 2 / hop
        edges = np.minimum(np.geomspace(LOWEST_HZ, HIGHEST_HZ, ROWS + 1) * 2 * COLUMN_S, hop).astype(int)
        levels_db = 20 * np.log10(np.maximum.reduceat(spectra, edges, axis=1)[:, ROWS - 1 :: -1] + 1e-9)
        steps = np.linspace(DARKEST_DB, BRIGHTEST_DB, len(SHADES))
        columns = np.stack([np.interp(levels_db, steps, part) for part in zip(*SHADES, strict=True)], axis=-1)
        self._pixels = np.concatenate([self._pixels, columns.astype(np.uint8)])[-COLUMNS:]
