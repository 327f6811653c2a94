"""What must hold on every screen of the screenshots' tours, for a family that reads a television from the sofa."""

from contextlib import closing
from dataclasses import dataclass
from unittest.mock import patch

import pygame
import pytest

from flipper.screenshots.stepping import SteppedApp
from flipper.screenshots.tours import TOURS
from flipper.ui import art
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.widgets import canvas, text
from flipper.ui.widgets.box import Box

FLOOR_PX = 26  # at 1080p, from ascender to descender
HEADLINE_SIZE, TOP = 48, 170  # large words near the top of the stage


@dataclass
class Written:
    words: str
    size: float  # as it was asked for
    box: Box  # of its ink
    size_px: int
    lines: list


def written_at_1080p(app):
    found, fits, real = [], [], canvas.Canvas.text

    def lettering(words, size_px, colour, room_px, align, least_px):
        surface = text.lettering(words, size_px, colour, room_px, align, least_px)
        fits.append((surface.get_bounding_rect(), *text.fitted(words, size_px, room_px, least_px)))
        return surface

    def write(page, words, box, size=36, *arguments, **named):
        taken = real(page, words, box, size, *arguments, **named)
        ink_px, *fit = fits[-1]
        ink = Box(*(length / page.unit_px for length in ink_px)).moved(taken.x, taken.y)
        found.append(Written(words, size, ink, *fit))
        return taken

    with patch.object(canvas, "lettering", lettering), patch.object(canvas.Canvas, "text", write):
        app.draw(visibly=False, on=pygame.Surface((1920, 1080)))
    return found


def overlap(one, other):
    across = min(one.right, other.right) - max(one.x, other.x)
    return min(across, min(one.bottom, other.bottom) - max(one.y, other.y)) > 0


def faults_of(app):
    written, screen = written_at_1080p(app), app.screen
    for one in written:
        if (high_px := art.font(one.size_px).render("hp", True, "white").get_bounding_rect().h) < FLOOR_PX:
            yield f"{one.words!r} is {high_px} px high"
        if "".join(one.lines).count("…") > one.words.count("…"):
            yield f"{one.words!r} is cut short"
    headlines = [one for one in written if one.size >= HEADLINE_SIZE and one.box.y < TOP and one.words != app.caption]
    for banner in filter(None, {screen.notice_box, screen.caption_box}):
        yield from (f"a banner would cover {one.words!r}" for one in headlines if overlap(one.box, banner))
        yield from (
            f"a banner would cover {one.label!r}" for one in screen.controls.drawn if overlap(one.box.inset(8), banner)
        )
    for one in headlines:
        others = (other for other in written if other is not one and other.words != one.words)
        yield from (f"{other.words!r} lies over {one.words!r}" for other in others if overlap(other.box, one.box))


@pytest.mark.slow
@pytest.mark.parametrize("tour", TOURS, ids=lambda tour: f"{tour.__module__.split('.')[-1]}.{tour.__name__}")
def test_no_text_is_small_or_cut_short_and_nothing_covers_a_headline(tour, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    faults = {}
    with closing(SteppedApp((1024, 600))) as app:
        app.evening.seed = 0
        tour(app, lambda name: faults.update({name: list(faults_of(app))}))
    assert faults and not {name: found for name, found in faults.items() if found}


def test_a_long_notice_is_shown_whole_two_lines_at_a_time(app):
    app.push(MenuScreen(app))
    app.say(notice := " ".join(f"word{number}" for number in range(50)))
    pages = {}
    while app.notice:
        pages |= {one.words: one.lines for one in written_at_1080p(app) if "word" in one.words}
        app.run_for(2)
    assert " ".join(line for lines in pages.values() for line in lines) == notice and len(pages) == 2
