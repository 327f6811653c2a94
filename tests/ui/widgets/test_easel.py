import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.window import tap

from flipper.screenshots.director import Director
from flipper.settings.settings import Settings
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import Canvas
from flipper.ui.widgets.easel import Easel

SIZE = (320, 180)
BOXES = [Box(-80 + 190 * n, 500 * (n % 2) - 40 + 30 * n, 500, 380) for n in range(8)]
SHAPES = [
    lambda canvas, box: canvas.panel(box, (200, 30, 30), 60),
    lambda canvas, box: canvas.outline(box, (30, 200, 30), 12, 40),
    lambda canvas, box: canvas.disc(box.centre, 150, (30, 30, 200)),
    lambda canvas, box: canvas.lines([box.at(0, 0), box.at(1, 0.7), box.at(0.2, 1)], (250, 250, 0), 14),
    lambda canvas, box: canvas.polygon([box.at(0, 0.1), box.at(1, 0.6), box.at(0.3, 1)], (0, 250, 250)),
    lambda canvas, box: canvas.icon("star", box),
]
FRAMES = st.lists(st.lists(st.tuples(st.sampled_from(SHAPES), st.sampled_from(BOXES)), max_size=4), max_size=4)


def are_alike(one, other):
    """SDL rounds a blend differently at the end of a row."""
    return abs(pygame.surfarray.array3d(one).astype(int) - pygame.surfarray.array3d(other)).max() <= 3


def drawn(frame, surface, strokes=None):
    canvas = Canvas(surface)
    canvas.strokes = strokes
    canvas.clear()
    for shape, box in frame:
        shape(canvas, box)
    return canvas


@settings(max_examples=60, derandomize=True, deadline=None)
@given(frames=FRAMES, turn=st.booleans())
def test_painting_the_changes_gives_the_same_picture_as_painting_everything(frames, turn):
    easel, surface, kept = Easel(), pygame.Surface(SIZE), [(shape, BOXES[n]) for n, shape in enumerate(SHAPES)]
    for frame in frames:
        kept = kept[::-1] if turn else kept
        easel.paint(surface, drawn(kept + frame, surface, []).strokes)
        assert are_alike(surface, drawn(kept + frame, pygame.Surface(SIZE)).surface)


def test_a_frame_like_the_last_is_not_painted():
    easel, surface, frame = Easel(), pygame.Surface(SIZE), list(zip(SHAPES, BOXES, strict=False))
    assert [easel.paint(surface, drawn(frame, surface, []).strokes) for _ in range(2)] == [True, False]


def is_true_picture(app):
    app.draw()
    app.draw(on=(whole := pygame.Surface(app.window.surface.size)))
    return are_alike(app.window.surface, whole)


@pytest.mark.parametrize("game", ["birds", "flip-flap-flop"])
def test_nothing_stale_is_left_in_the_window_during_a_game(app, game):
    Director(app, 3, Settings(game=game))
    app.click("Play")
    tap(app, pygame.K_RETURN)
    for _ in range(40):
        app.step(0.3)
        for _ in range(3):  # the middle's old cards come one in a frame
            app.draw()
        assert is_true_picture(app)


def test_a_window_that_the_system_has_wiped_is_painted_again(app):
    app.push(MenuScreen(app))
    app.step()
    app.window.surface.fill("white")
    pygame.event.post(pygame.Event(pygame.WINDOWEXPOSED))
    app.step()
    assert is_true_picture(app)
