import itertools
import unicodedata

import numpy as np
import pygame
import pytest

from flipper.ui import art
from flipper.ui.art import render

SPECIALS = ("cockroach", "fly", "bird_red", "bird_blue", "bean", "bean_cockroach", "bean_fly", "bean_bird")
FACES = tuple(f"face_{number}" for number in range(8))
COSTUMES = {"bean_cockroach": "cockroach", "bean_fly": "fly", "bean_bird": "bird_red"}


def pixels(surface):
    return pygame.surfarray.array3d(surface).astype(int)


def share_unlike(first, second):
    return (np.abs(pixels(first) - pixels(second)).max(axis=2) > 60).mean()


def test_both_decks_are_drawn():
    assert len(art.ANIMAL_IDS) == 39
    assert set(art.CARD_IDS) == {*art.ANIMAL_IDS, *SPECIALS, *FACES, "back", "back_faces"}


@pytest.mark.parametrize("height_px", [1, 33, 101, 600, 2160])
def test_a_card_has_the_height_asked_for(height_px):
    assert art.card("lion", height_px).get_size() == (round(height_px * art.CARD_ASPECT), height_px)


def test_all_cards_differ():
    for first, second in itertools.combinations(art.CARD_IDS, 2):
        assert share_unlike(art.card(first, 70), art.card(second, 70)) > 0.02, (first, second)


def test_the_faces_differ_when_48_fill_a_small_screen():
    for first, second in itertools.combinations(FACES, 2):
        assert share_unlike(art.card(first, 76), art.card(second, 76)) > 0.06, (first, second)


@pytest.mark.parametrize(("costume", "creature"), COSTUMES.items())
def test_a_costume_looks_more_like_its_creature_than_like_any_other_card(costume, creature):
    others = set(art.CARD_IDS) - {costume}
    assert min(others, key=lambda other: share_unlike(art.card(costume, 70), art.card(other, 70))) == creature


def test_the_corners_are_free_for_markers_and_give_nothing_away():
    def corners(face_id):
        card = pixels(art.card(face_id, 280))
        edges = np.r_[:44, -44:0]
        return card[np.ix_(edges, edges)]

    for face_id in art.FIGURE_IDS:
        assert np.array_equal(corners(face_id), corners("pig")), face_id


@pytest.mark.parametrize(
    ("draw", "name"),
    [(art.figure, name) for name in art.FIGURE_IDS] + [(art.icon, name) for name in art.ICON_NAMES],
)
def test_a_drawing_fills_its_surface_and_is_not_cut_off(draw, name):
    solid = pygame.surfarray.array_alpha(draw(name, 200)) > 200
    assert solid.mean() > 0.2
    assert max(edge.sum() for edge in (solid[0], solid[-1], solid[:, 0], solid[:, -1])) < 12


def test_all_icons_differ():
    assert len({pygame.image.tobytes(art.icon(name, 48), "RGBA") for name in art.ICON_NAMES}) == len(art.ICON_NAMES)


def test_the_cache_forgets_the_picture_unused_for_longest(monkeypatch):
    monkeypatch.setattr(render, "CACHE_LIMIT_BYTES", 2 * 50 * 50 * 4)
    cat, dog = art.figure("cat", 50), art.figure("dog", 50)
    assert art.figure("cat", 50) is cat
    art.figure("pig", 50)
    assert art.figure("cat", 50) is cat
    assert art.figure("dog", 50) is not dog


@pytest.mark.parametrize(
    ("first", "last"),
    [(0x41, 0x24F), (0x250, 0x2AF), (0x1E00, 0x1EF9), (0x386, 0x3CE), (0x1F00, 0x1FFC), (0x400, 0x4FF)],
    ids=["Latin", "African Latin", "Vietnamese", "Greek", "polytonic Greek", "Cyrillic"],
)
def test_the_font_has_every_letter(first, last):
    def drawn(letter):
        return pygame.image.tobytes(art.font(20).render(letter, True, "white"), "RGBA")

    missing = drawn("\u4e2d")
    assert missing == drawn("\u6587")
    letters = [chr(code) for code in range(first, last + 1) if unicodedata.category(chr(code)) in ("Lu", "Ll")]
    assert [letter for letter in letters if drawn(letter) == missing] == []


def test_the_font_works_after_the_window_is_closed_and_opened():
    size = art.font(21).size("Zoë")
    pygame.font.quit()
    assert art.font(21).size("Zoë") == size


# The matrices approximate what dichromats see, in linear RGB.
@pytest.mark.parametrize(
    "vision",
    [
        np.eye(3),
        [[0.112, 0.888, 0], [0.112, 0.888, 0], [0.004, -0.004, 1]],
        [[0.293, 0.707, 0], [0.293, 0.707, 0], [-0.022, 0.022, 1]],
    ],
    ids=["full colour", "protanopia", "deuteranopia"],
)
def test_seat_colours_differ_for_colour_blind_eyes(vision):
    seen = {
        name: 255 * (np.array(vision) @ (np.array(colour) / 255) ** 2.2).clip(0, 1) ** (1 / 2.2)
        for name, colour in art.SEAT_COLOURS.items()
    }
    assert set(seen) == {"red", "blue", "yellow", "green", "purple", "orange"}
    for first, second in itertools.combinations(seen, 2):
        assert np.linalg.norm(seen[first] - seen[second]) > 70, (first, second)
