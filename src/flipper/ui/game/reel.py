"""A game's best moments in slow motion: on the screen, and saved as a film."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import pygame

from flipper.errors import FlipperError
from flipper.events import AudioBlock, Frame, Samples
from flipper.profile import Player
from flipper.recording import films, shelf
from flipper.recording.folders import recordings_folder
from flipper.table.view import Moment, MomentKind, Part
from flipper.ui.art import palette
from flipper.ui.game.seats import name_plate
from flipper.ui.game.slow_motion import frame_at
from flipper.ui.widgets import words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import Canvas, colour_of, pixels_of
from flipper.ui.widgets.shaping import stand_ins

MOMENT_S = 4.0
PLAY_S = 3.4  # the rest holds the last picture
TITLES: dict[MomentKind, str] = {
    "closest": "The closest finish",
    "fastest": "The fastest reaction",
    "toot": "The best toot face",
}
FILM_SIZE = (960, 540)
FILM_BOX = Box(24, 140, 1552, 730)
FILM_FPS = 25
FILM_HZ = 48_000


def draw_moment(canvas: Canvas, box: Box, moment: Moment, players: Sequence[Player], age_s: float) -> None:
    replay = moment.replay
    t = replay.moment_at(min(1.0, age_s / PLAY_S))
    frame = frame_at(replay, t)
    assert frame is not None
    height, width = frame.pixels.shape[:2]
    for seat, (left, top, right, bottom), picture, plate in _laid_out(box, moment):
        inside = picture.inset(10)
        wide = min(1.0, (bottom - top) * inside.w / inside.h * height / width)  # as much as fills the frame
        wide = min(wide, 1.3 * (right - left)) if moment.kind != "toot" else wide
        part = Box(min(max(0.0, (left + right - wide) / 2), 1 - wide), top, wide, bottom - top)
        canvas.panel(inside.fit(part.w * width / (part.h * height)).inset(-10), colour_of(players[seat]), 20)
        taken = canvas.picture(frame, inside, part)
        name_plate(canvas, players[seat], plate, 56)
        done = [deed for deed in replay.marks if deed.seat == seat and deed.t <= t]
        for index, deed in enumerate(done):
            spot = Box(taken.right - 70, taken.y + 10 + 104 * index, 100, 100)
            canvas.disc(spot.centre, 50, palette.PAPER)
            canvas.icon(words.action_icon(deed.action), spot.inset(10))
        if seat == moment.seats[0] and moment.kind != "toot" and (done or age_s >= PLAY_S):
            said = (
                f"first by {words.seconds(max(0.01, moment.figure))}"
                if moment.kind == "closest"
                else words.seconds(moment.figure)
            )
            canvas.pill(said, Box(picture.x, taken.bottom - 96, picture.w, 84), 56, palette.GOOD)


def _laid_out(box: Box, moment: Moment) -> Iterator[tuple[int, Part, Box, Box]]:
    """Each seat, its part of the camera's picture, and the places for that and for its name."""
    shown = sorted(zip(moment.seats, moment.parts, strict=True), reverse=True)
    for (seat, part), column in zip(shown, box.centred_row(len(shown), 640, 60), strict=True):
        picture, plate = column.rows((5.4, 1), 14)
        yield seat, part, picture, plate.inset(60, 0)


def save_film(moments: Sequence[Moment], players: Sequence[Player]) -> Generator[float, None, Path]:
    """Writes a frame at each step, and yields the share done, so that the window goes on. Raises FlipperError."""
    if shelf.room_bytes(folder := recordings_folder()) <= 0:
        raise FlipperError(f"The film is not saved: {shelf.full_words()}")
    canvas, path = Canvas(pygame.Surface(FILM_SIZE, depth=32)), films.new_path(folder)
    canvas.stand_ins = stand_ins(players)
    with films.writing(path) as scratch:
        yield from _write(scratch, canvas, moments, players)
        films.save_cast(path, _cast(canvas, moments, players))
    return path


def _cast(canvas: Canvas, moments: Sequence[Moment], players: Sequence[Player]) -> films.Cast:
    plates: list[list[films.Plate]] = [[] for _ in players]
    for index, moment in enumerate(moments):
        for seat, _, _, plate in _laid_out(FILM_BOX, moment):
            rect = canvas.rect_px(plate.inset(-4))
            plates[seat].append(films.Plate(index * MOMENT_S, (index + 1) * MOMENT_S, (rect.x, rect.y, rect.w, rect.h)))
    return films.Cast(
        tuple(films.Filmed(one.name, one.id, tuple(own)) for one, own in zip(players, plates, strict=True))
    )


def _write(
    path: Path, canvas: Canvas, moments: Sequence[Moment], players: Sequence[Player]
) -> Generator[float, None, None]:
    from flipper.recording.film import Film, Shape

    frames = round(MOMENT_S * FILM_FPS)
    with closing(Film(path, Shape((FILM_HZ, 1), FILM_SIZE), fps=FILM_FPS)) as film:
        for index, moment in enumerate(moments):
            film.add(AudioBlock(index * MOMENT_S, _slowed(moment.replay.sound), FILM_HZ))
            for step in range(frames):
                canvas.clear()
                canvas.title(TITLES[moment.kind])
                draw_moment(canvas, FILM_BOX, moment, players, step / FILM_FPS)
                film.add(Frame(index * MOMENT_S + step / FILM_FPS, pixels_of(canvas.surface)))
                yield (index + step / frames) / len(moments)


def _slowed(sound: AudioBlock | None) -> Samples:
    """As slow as the pictures, and so as much deeper."""
    import soxr

    slowed = np.zeros((round(MOMENT_S * FILM_HZ), 1), np.float32)
    if sound is not None and len(sound.samples):
        stretched = soxr.resample(sound.samples, len(sound.samples) / PLAY_S, FILM_HZ)
        slowed[: len(stretched)] = stretched
    return slowed
