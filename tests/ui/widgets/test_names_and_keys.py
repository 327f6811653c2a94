"""Names in every script, and keys on every layout."""

import numpy as np
import pygame
import pytest
from support.needs import need

from flipper.events import Press
from flipper.profile import Player
from flipper.screenshots.director import Director
from flipper.settings.options import USUAL_KEYS
from flipper.settings.settings import Settings
from flipper.ui.widgets import keys
from flipper.ui.widgets.box import STAGE
from flipper.ui.widgets.canvas import Canvas
from flipper.ui.widgets.shaping import rendered, runs, stand_ins

NO_FONT_HAS = "\U0010fffd"


def ink(text):
    alpha = pygame.surfarray.array_alpha(rendered(text, 60, (255, 255, 255))) > 127
    across, down = np.nonzero(alpha)
    return alpha[across.min() : across.max() + 1, down.min() : down.max() + 1]


@pytest.mark.parametrize("name", ["小明", "さくら", "민준", "น้องฟ้า", "प्रिया"])
def test_a_name_is_written_in_one_of_the_systems_fonts(name):
    (run,) = runs(name)
    need(run.legible or any("noto" in name for name in pygame.font.get_fonts()), "Noto's fonts")
    assert not np.array_equal(ink(name[0]), ink(NO_FONT_HAS))
    assert run.file and stand_ins([Player(name, "red", "lion")]) == {}


def test_hebrew_runs_from_right_to_left_inside_an_english_line():
    line, first = ink("דן wins"), ink("ן")
    assert [(run.text, run.rtl) for run in runs("שרה לאה wins")] == [("שרה לאה", True), (" wins", False)]
    assert line[: len(first)].sum() == pytest.approx(first.sum(), rel=0.1)  # the name's last letter is on the left
    assert ink("ד")[: len(first)].sum() < 0.5 * first.sum()


def test_arabic_letters_join():
    assert ink("محمد").any(axis=1).all() and not ink("م ح م د").any(axis=1).all()


def test_a_name_that_no_font_has_is_shown_as_its_animal():
    def shown(text, players):
        canvas = Canvas(pygame.Surface((400, 225)))
        canvas.stand_ins = stand_ins(players)
        canvas.text(text, STAGE, 100)
        return pygame.image.tobytes(canvas.surface, "RGB")

    assert shown(f"{NO_FONT_HAS} wins!", [Player(NO_FONT_HAS, "red", "lion")]) == shown("Lion wins!", [])


@pytest.fixture
def french(app, monkeypatch):
    """On that layout, the keys that type A and Q have changed places, and so have Z and W."""
    real, swapped = keys.scancode_of, dict(zip(b"aqzw", b"qawz", strict=True))
    monkeypatch.setattr(keys, "scancode_of", lambda key: real(swapped.get(key, key)))
    keys.layout.cache_clear()
    director = Director(app, 2, Settings())
    app.click("Play")
    yield director.view
    keys.layout.cache_clear()


def test_the_usual_keys_lie_side_by_side_in_any_layout_and_show_its_letters(french):
    assert list(keys.legend(USUAL_KEYS[1], french).values()) == list("AZER")
    assert keys.press_of(pygame.K_a, 1, USUAL_KEYS[1], french, 2.0, 0) == Press(2.0, 1, "slap")
    assert keys.press_of(pygame.K_q, 1, USUAL_KEYS[1], french, 2.0, 0) is None


def test_a_key_that_was_chosen_by_its_letter_is_still_that_letters(french):
    assert keys.press_of(pygame.K_q, 1, tuple("QSDFG"), french, 2.0, 0) == Press(2.0, 1, "slap")
