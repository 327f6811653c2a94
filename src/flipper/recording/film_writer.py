"""Films a game whose devices may stall, change or come and go."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from flipper.devices.shrinking import shrunk
from flipper.events import AudioBlock, Frame, Gap, start_of
from flipper.recording.film import Film, Shape
from flipper.recording.folders import film_path

LEAD_IN_S = 0.4  # long enough for both the camera and the microphone to have shown what they give
IN_STEP_S = 0.01  # sound is moved by up to this much, rather than be cut or padded, which would click
LONGEST_HOLE_S = 5.0
WIDEST_PX = 1280


class FilmWriter:
    """Begins a new film whenever the sound or the picture changes its shape, since a file can have only one.

    Lost sound is filled with silence, so that a sample's place in the file always tells its time.
    """

    def __init__(self, recording: Path, on_film: Callable[[float], None], on_gap: Callable[[Gap], None]) -> None:
        self._recording, self._on_film, self._on_gap = recording, on_film, on_gap
        self._films = 0
        self._film: Film | None = None
        self._waiting: list[AudioBlock | Frame] = []
        self._samples = 0  # in this film so far
        self._latest_s = self._lost_until_s = 0.0

    def add(self, item: AudioBlock | Frame | Gap) -> None:
        if isinstance(item, Gap):
            self._lost_until_s = item.end_s
            self._on_gap(item)
            return
        item = shrunk(item, WIDEST_PX) if isinstance(item, Frame) else item
        if self._film and not self._fits(item, self._film):
            self.cut()
        self._latest_s = start_of(item)
        if self._film:
            self._write(item, self._film)
            return
        self._waiting.append(item)
        if start_of(item) - start_of(self._waiting[0]) >= LEAD_IN_S:
            self._roll()

    def cut(self) -> None:
        film, self._film, self._waiting = self._film, None, []
        if film:
            film.close()

    def _roll(self) -> None:
        blocks = [item for item in self._waiting if isinstance(item, AudioBlock)]
        frames = [item for item in self._waiting if isinstance(item, Frame)]
        shape = Shape(_sound_of(blocks[-1]) if blocks else None, _size_of(frames[-1]) if frames else None)
        usable = [item for item in self._waiting if _has_shape(item, shape)]
        start_s = start_of(next(item for item in usable if isinstance(item, AudioBlock) or not blocks))
        self._films += 1
        self._film = film = Film(film_path(self._recording, self._films), shape, start_s)
        self._samples, self._waiting = 0, []
        self._on_film(start_s)
        for item in usable:
            self._write(item, film)

    def _fits(self, item: AudioBlock | Frame, film: Film) -> bool:
        since_s = film.start_s + self._samples / item.rate if isinstance(item, AudioBlock) else self._latest_s
        return _has_shape(item, film.shape) and start_of(item) - since_s < LONGEST_HOLE_S

    def _write(self, item: AudioBlock | Frame, film: Film) -> None:
        if isinstance(item, Frame):
            film.add(item)
            return
        samples, due_s = item.samples, film.start_s + self._samples / item.rate
        late = round((item.start_s - due_s) * item.rate)
        if late > IN_STEP_S * item.rate:
            if item.start_s - self._lost_until_s > IN_STEP_S:
                self._on_gap(Gap(max(due_s, self._lost_until_s), item.start_s))
            samples = np.pad(samples, ((late, 0), (0, 0)))
        elif -late > IN_STEP_S * item.rate:
            samples = samples[-late:]
        if len(samples):
            film.add(AudioBlock(due_s, samples, item.rate))
            self._samples += len(samples)


def _sound_of(block: AudioBlock) -> tuple[int, int]:
    return block.rate, block.samples.shape[1]


def _size_of(frame: Frame) -> tuple[int, int]:
    return frame.pixels.shape[1], frame.pixels.shape[0]


def _has_shape(item: AudioBlock | Frame, shape: Shape) -> bool:
    return _size_of(item) == shape.picture if isinstance(item, Frame) else _sound_of(item) == shape.sound
