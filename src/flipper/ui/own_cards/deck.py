"""The deck on paper: 55 cards with their markers, a rules card, and the backs."""

import io
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pygame
from PIL import Image

from flipper.events import CLAP, RASPBERRY, SLAP, WHISTLE, Pixels
from flipper.rules.cards import BIRDS_DECK
from flipper.sight.markers import CARD_MM, MARGIN_MM, MARKER_MM, marker
from flipper.storage import write_atomically
from flipper.ui import art
from flipper.ui.art import palette
from flipper.ui.widgets.text import lettering

PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
PRINT_PX_PER_MM = 12.0
ACROSS = DOWN = 3
FIGURE_MM = 47.0
MARK_MM = (1.0, 5.0)  # a cutting mark starts and ends this far from the cards
OUTLINE_MM, CORNER_MM = 0.35, 4.0
WHITE, GREY, BLACK = (255, 255, 255), (150, 150, 150), (0, 0, 0)

Places = Sequence[tuple[float, float]]
Progress = Callable[[float], object]  # hears the share done

_RULES = (
    ("cockroach", SLAP, "Slap the table"),
    ("fly", CLAP, "Clap"),
    ("bird_red", WHISTLE, "Whistle"),
    ("bean", RASPBERRY, "Blow a raspberry"),
)
_SMALL_PRINT = (
    "On “FLIPPER!” all turn a card into the middle. The first to do what every special card asks takes the pile."
    " A bean in costume is still a bean."
)


def face(card: int, px_per_mm: float) -> pygame.Surface:
    """The card at this place in the deck. It has a marker in each corner, so that one is likely to lie uncovered."""
    surface = _blank(CARD_MM, px_per_mm)
    figure = art.figure(BIRDS_DECK[card], round(FIGURE_MM * px_per_mm))
    surface.blit(figure, figure.get_rect(center=surface.get_rect().center))
    cells = pygame.surfarray.make_surface(np.dstack([marker(card).T] * 3))
    square = pygame.transform.scale(cells, [round(MARKER_MM * px_per_mm)] * 2)
    margin_px = round(MARGIN_MM * px_per_mm)
    inside = surface.get_rect().inflate(-2 * margin_px, -2 * margin_px)
    for corner in ("topleft", "topright", "bottomleft", "bottomright"):
        place = square.get_rect(**{corner: getattr(inside, corner)})
        surface.fill(WHITE, place.inflate(2 * margin_px, 2 * margin_px))
        surface.blit(square, place)
    return surface


def face_pixels(px_per_mm: float = 4.0) -> list[Pixels]:
    """The whole deck, as a camera's pictures are laid out, for the simulated family to hold."""
    surfaces = (face(card, px_per_mm) for card in range(len(BIRDS_DECK)))
    return [np.ascontiguousarray(pygame.surfarray.array3d(one).swapaxes(0, 1)[..., ::-1]) for one in surfaces]


def places_mm(paper: str) -> list[tuple[float, float]]:
    """The top left corner of each card on a page, row by row. The cards touch, so one cut serves two."""
    left, top = (
        (page - count * card) / 2 for page, count, card in zip(PAPERS_MM[paper], (ACROSS, DOWN), CARD_MM, strict=True)
    )
    return [(left + column * CARD_MM[0], top + row * CARD_MM[1]) for row in range(DOWN) for column in range(ACROSS)]


def save_deck(path: Path, paper: str, backs: str, progress: Progress = lambda share: None) -> str:
    """Returns what to do with it."""
    write_atomically(path, deck_pdf(paper, backs, progress))
    return f"Wrote {path}. Print it at actual size on matt card, on both sides, turned on the long edge."


def deck_pdf(paper: str, backs: str = "colour", progress: Progress = lambda share: None) -> bytes:
    """Faces and backs take turns, for printing on both sides with the long edge as the hinge."""
    back = _as_image(_plain_back() if backs == "plain" else _coloured_back())
    places = places_mm(paper)
    mirrored = [(PAPERS_MM[paper][0] - x - CARD_MM[0], y) for x, y in places]
    pdf, cards = io.BytesIO(), range(len(BIRDS_DECK) + 1)
    page = Image.new("RGB", [_px(side) for side in PAPERS_MM[paper]])  # it takes 36 MB, so one serves for all
    for start in cards[:: len(places)]:
        sheet = cards[start : start + len(places)]
        _add_page(pdf, page, map(_front, sheet), places, marked=True)
        _add_page(pdf, page, [back] * len(sheet), mirrored, marked=False)
        progress(sheet.stop / len(cards))
    return pdf.getvalue()


def _front(card: int) -> Image.Image:
    """The rules follow the last of the deck."""
    surface = face(card, PRINT_PX_PER_MM) if card < len(BIRDS_DECK) else _rules_card()
    pygame.draw.rect(surface, GREY, surface.get_rect(), _px(OUTLINE_MM), _px(CORNER_MM))
    return _as_image(surface)


def _add_page(
    pdf: io.BytesIO, page: Image.Image, cards: Iterable[Image.Image], places: Places, *, marked: bool
) -> None:
    page.paste(WHITE, (0, 0, *page.size))
    for card, (x, y) in zip(cards, places, strict=False):
        page.paste(card, (_px(x), _px(y)))
    if marked:
        _mark_cuts(page, places)
    page.save(pdf, "PDF", append=pdf.tell() > 0, resolution=25.4 * PRINT_PX_PER_MM, quality=90, title="Flipper")


def _as_image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def _coloured_back() -> pygame.Surface:
    back = _blank(CARD_MM, PRINT_PX_PER_MM)
    picture = art.card("back", _px(CARD_MM[1] - 6))  # the white edge forgives a printer that shifts one side
    back.blit(picture, picture.get_rect(center=back.get_rect().center))
    return back


def _plain_back() -> pygame.Surface:
    back = _blank(CARD_MM, PRINT_PX_PER_MM)
    name = lettering("FLIPPER!", _px(8), GREY, back.size, "centre")
    back.blit(name, name.get_rect(center=back.get_rect().center))
    return back


def _mark_cuts(page: Image.Image, places: Places) -> None:
    xs, ys = (
        sorted({_px(place[axis] + side * CARD_MM[axis]) for place in places for side in (0, 1)}) for axis in (0, 1)
    )
    near, far = map(_px, MARK_MM)
    for end, (start, stop) in ((0, (-far, -near)), (-1, (near, far))):
        for x in xs:
            page.paste(BLACK, (x - 1, ys[end] + start, x + 1, ys[end] + stop))
        for y in ys:
            page.paste(BLACK, (xs[end] + start, y - 1, xs[end] + stop, y + 1))


def _rules_card() -> pygame.Surface:
    card = _blank(CARD_MM, PRINT_PX_PER_MM)
    logo = art.icon("logo", _px(13))
    card.blit(logo, logo.get_rect(midtop=(card.width // 2, _px(3))))
    for row, (special, action, words) in enumerate(_RULES):
        top = _px(17 + 12 * row)
        card.blit(art.figure(special, _px(12)), (_px(4), top))
        card.blit(art.icon(action, _px(10)), (_px(17), top + _px(1)))
        said = lettering(words, _px(3.6), palette.INK, (_px(30), _px(12)), "left")
        card.blit(said, said.get_rect(midleft=(_px(29), top + _px(6))))
    small = lettering(_SMALL_PRINT, _px(2.8), palette.INK, (_px(55), _px(18)), "centre")
    card.blit(small, small.get_rect(midtop=(card.width // 2, _px(66.5))))
    return card


def _px(length_mm: float) -> int:
    return round(length_mm * PRINT_PX_PER_MM)


def _blank(size_mm: tuple[float, float], px_per_mm: float) -> pygame.Surface:
    surface = pygame.Surface([round(side * px_per_mm) for side in size_mm], depth=32)
    surface.fill(WHITE)
    return surface
