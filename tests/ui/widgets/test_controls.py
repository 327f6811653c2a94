import pygame
import pytest
from support.window import click_at, mouse, tap

from flipper.ui import art
from flipper.ui.app import Screen
from flipper.ui.widgets.box import BODY
from flipper.ui.widgets.text import fitted, lettering

ROWS = BODY.rows(5, 20)


class Form(Screen):
    def __init__(self, app):
        super().__init__(app)
        self.presses, self.fruit, self.on, self.level, self.name = 0, "apple", False, 0.5, ""

    def draw(self, page):
        def put(name):
            return lambda value: setattr(self, name, value)

        page.button("Go", ROWS[0], lambda: put("presses")(self.presses + 1), hands_free=True)
        page.choice("Fruit", ROWS[1], [(one, one) for one in ("apple", "fig", "pear")], self.fruit, put("fruit"))
        page.toggle("Light", ROWS[2], self.on, put("on"))
        page.slider("Level", ROWS[3], self.level, put("level"), step=0.1)
        page.entry("Name", ROWS[4], self.name, put("name"), most=6)


@pytest.fixture
def form(app):
    app.push(form := Form(app))
    app.step()
    return form


def test_every_control_works_by_keys_alone(app, form):
    for key in (pygame.K_RETURN, "down", "left", "down", "space", "tab", "right"):
        tap(app, key)
    assert (form.presses, form.fruit, form.on, form.level) == (1, "pear", True, 0.6)


@pytest.mark.parametrize("size", [(1024, 600), (900, 1200), (3840, 2160)])
def test_a_click_lands_on_what_is_under_it_at_any_size(app, form, size):
    app.window.resize(size)
    app.step(draw=False)
    click_at(app, ROWS[2].at(0.01, 0.05))
    click_at(app, ROWS[0].at(0.5, 1.08))
    assert app.window.surface.get_size() == size
    assert (form.on, form.presses) == (True, 0)


def test_a_slider_follows_a_drag_and_stops_at_its_end(app, form):
    click_at(app, ROWS[3].at(0.6, 0.5))
    assert form.level < 0.5
    mouse(app, pygame.MOUSEMOTION, (1599, 10), buttons=(1, 0, 0))
    assert form.level == 1
    mouse(app, pygame.MOUSEMOTION, ROWS[3].at(0.6, 0.5), buttons=(0, 0, 0))
    assert form.level == 1


def test_typing_goes_to_the_entry_and_presses_nothing(app, form):
    app.click("Name")
    for text in ("Ж", "е\0", "ня Ελένη"):
        pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=text))
    tap(app, "space", pygame.K_BACKSPACE)
    assert (form.name, form.presses) == ("Женя ", 0)


def test_a_gamepad_works_every_control(app, form):
    def push(*buttons):
        for button in buttons:
            pygame.event.post(pygame.Event(pygame.CONTROLLERBUTTONDOWN, button=button, instance_id=0))
            app.step(draw=False)

    push(pygame.CONTROLLER_BUTTON_A, pygame.CONTROLLER_BUTTON_DPAD_DOWN, pygame.CONTROLLER_BUTTON_DPAD_LEFT)
    for value in (25_000, 32_767, 30_000, 0):  # one push of the stick
        axis = pygame.CONTROLLER_AXIS_LEFTY
        pygame.event.post(pygame.Event(pygame.CONTROLLERAXISMOTION, axis=axis, value=value, instance_id=0))
    push(pygame.CONTROLLER_BUTTON_A)
    assert (form.presses, form.fruit, form.on) == (1, "pear", True)


@pytest.mark.parametrize("press", [pygame.K_F5, pygame.K_PERIOD, pygame.K_b])
def test_a_presenters_remote_steps_through_the_controls_and_presses_them(app, form, press):
    for key in (*[pygame.K_PAGEDOWN] * 5, press, *[pygame.K_PAGEUP] * 3, press):
        tap(app, key)
    assert (form.presses, form.on) == (1, True)


@pytest.mark.parametrize("text", ["Bartholomew Fotherington-Smythe the Third", "W" * 300, "a\0b\udc80", "", "a\n" * 40])
def test_any_text_stays_in_its_box(text):
    width, height = lettering(text, 40, (0, 0, 0), (200, 60), "centre").get_size()
    assert width <= 200 and height <= 60


def test_text_wraps_and_shrinks_before_it_is_cut():
    size_px, lines = fitted("one toot missing", 40, (150, 80))
    assert " ".join(lines) == "one toot missing" and len(lines) == 2 and size_px < 40


@pytest.mark.parametrize("name", ["Zoe\u0308", "Ελένη", "Женя", "Łucja", "Nguyễn", "Ђорђе"])
def test_every_letter_of_a_name_has_its_own_shape(name):
    _, (line,) = fitted(name, 40, (600, 60))

    def shape(letter):
        return pygame.image.tobytes(art.font(40).render(letter, True, "white"), "RGBA")

    assert shape("\U0010fffd") not in map(shape, line)
