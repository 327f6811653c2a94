"""Buttons and their kin. A screen draws them afresh in every frame; keys, mouse and touch act on the last drawn."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import pygame

from flipper.ui.art import palette
from flipper.ui.widgets.box import Box, Point
from flipper.ui.widgets.canvas import SHADOW, Canvas, ink_on, mix
from flipper.ui.widgets.choosing import Choosing, Option
from flipper.ui.widgets.gamepads import REMOTE_PRESSES, REMOTE_STEPS

T = TypeVar("T")

BUTTON = mix(palette.PANEL, palette.PAPER, 0.12)
ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
PRESS_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE)


@dataclass(frozen=True)
class Control:
    label: str
    box: Box
    press: Callable[[], object] | None = None
    nudge: Callable[[int], object] | None = None  # by the left and right keys: -1 or 1
    point: Callable[[Point], object] | None = None  # a click, in place of `press`
    drags: bool = False
    edit: Callable[[str], object] | None = None  # typed text, or "\b"
    primary: bool = False
    hands_free: bool = False  # the option that is marked at first, in a choice from the seats
    key: int | None = None
    hands: int = 0  # from how many seats a held hand takes it. 0: it is no option from the seats


class Controls:
    """The controls of one screen, and which of them has the focus. A control is known by where it stands."""

    def __init__(self) -> None:
        self.drawn: list[Control] = []
        self.choosing = Choosing()
        self._focus: Box | None = None
        self._dragging = False

    @property
    def focused(self) -> Control | None:
        chosen = next((control for control in self.drawn if control.box == self._focus), None)
        return chosen or next((control for control in self.drawn if control.primary), None)

    @property
    def options(self) -> list[Option]:
        """Those that can be chosen from the seats."""
        offered = (control for control in self.drawn if control.hands)
        return [Option(one.label, one.box, one.press, one.hands_free, one.hands) for one in offered if one.press]

    def add(self, control: Control) -> bool:
        """Returns whether to draw it as having the focus."""
        self.drawn.append(control)
        return control.box == self._focus

    def find(self, label: str) -> Control:
        for control in self.drawn:
            if control.label == label:
                return control
        raise LookupError(f"{label!r} is not among {[control.label for control in self.drawn]}")

    def key(self, key: int, backwards: bool) -> bool:
        """Returns whether a control took the key."""
        focused = self.focused
        if focused and focused.edit and key not in (*ARROWS, *REMOTE_STEPS, pygame.K_TAB, pygame.K_ESCAPE):
            if key == pygame.K_BACKSPACE:
                focused.edit("\b")
            elif key in (pygame.K_RETURN, pygame.K_KP_ENTER):
                self._step(1)
            return True
        shortcut = next((control for control in self.drawn if control.key == key), None)
        if shortcut and shortcut.press:
            shortcut.press()
        elif key in (*PRESS_KEYS, *REMOTE_PRESSES) and focused and focused.press:
            focused.press()
        elif key in (pygame.K_LEFT, pygame.K_RIGHT) and focused and focused.nudge:
            focused.nudge(ARROWS[key][0])
        elif key in ARROWS and focused:
            self._move(focused.box, ARROWS[key])
        elif key in (*ARROWS, *REMOTE_STEPS, pygame.K_TAB) and self.drawn:
            self._step(REMOTE_STEPS.get(key, -1 if backwards else 1))
        else:
            return False
        return True

    def typed(self, text: str) -> None:
        if (focused := self.focused) and focused.edit:
            focused.edit(text)

    def click(self, point: Point) -> None:
        if control := self._under(point):
            self._focus, self._dragging = control.box, control.drags
            if control.point:
                control.point(point)
            elif control.press:
                control.press()

    def hover(self, point: Point, held: bool) -> None:
        focused = self.focused
        self._dragging &= held
        if self._dragging and focused and focused.point:
            focused.point(point)
        elif not (focused and focused.edit) and (control := self._under(point)) and not control.edit:
            self._focus = control.box

    def _under(self, point: Point) -> Control | None:
        return next((control for control in reversed(self.drawn) if control.box.holds(point)), None)

    def _step(self, by: int) -> None:
        focused = self.focused
        index = self.drawn.index(focused) + by if focused else min(0, by)
        self._focus = self.drawn[index % len(self.drawn)].box

    def _move(self, start: Box, way: tuple[int, int]) -> None:
        def effort(box: Box) -> float:
            across, down = box.centre[0] - start.centre[0], box.centre[1] - start.centre[1]
            ahead = across * way[0] + down * way[1]
            aside = abs(down) - (box.h + start.h) / 2 if way[0] else abs(across) - (box.w + start.w) / 2
            return ahead + 3 * max(0, aside) + 0.01 * math.hypot(across, down) if ahead > 1 else math.inf

        nearest = min((control.box for control in self.drawn), key=effort)
        self._focus = nearest if effort(nearest) < math.inf else start


class Page(Canvas):
    """A canvas that also takes controls."""

    def __init__(self, surface: pygame.Surface, controls: Controls, signals: Sequence[str] = ()) -> None:
        super().__init__(surface)
        self.controls = controls
        self.signals = signals  # RAISE_HAND if a hand would be seen just now, and CLAP if a noise would be heard

    def area(
        self, label: str, box: Box, press: Callable[[], object], key: int | None = None, *, from_seats: int = 0
    ) -> None:
        """Makes something of the screen's own drawing pressable. Call it first: it draws the focus behind it."""
        if self.controls.add(Control(label, box, press, key=key, hands=from_seats)):
            self.panel(box.inset(-8), palette.PAPER, 24)

    def button(
        self,
        label: str,
        box: Box,
        press: Callable[[], object],
        *,
        primary: bool = False,
        hands_free: bool = False,
        from_seats: int = 0,
        icon: str | None = None,
        key: int | None = None,
        size: float = 36,
    ) -> None:
        """Enter presses the primary button, and a held hand the hands-free one, unless another is marked.

        `from_seats` makes it one of those others, for a held hand from so many seats: mostly True.
        """
        hands = max(from_seats, hands_free)
        control = Control(label, box, press, primary=primary or hands_free, hands_free=hands_free, key=key, hands=hands)
        colour = palette.ACCENT if control.primary else BUTTON
        self.panel(box.moved(0, 6), SHADOW, 24)
        self.panel(box, colour, 24, palette.PAPER if self.controls.add(control) else None)
        self.label(label, box.inset(16, 4), size, ink_on(colour), icon)

    def choice(
        self, label: str, box: Box, options: Sequence[tuple[T, str]], value: T, change: Callable[[T], object]
    ) -> None:
        """One of `options`, each a value and its words, with arrows to either side. The label may be empty."""
        values = [option for option, _ in options]
        index = values.index(value) if value in values else None

        def nudge(by: int) -> None:
            if values:
                change(values[0 if index is None else (index + by) % len(values)])

        field = _field(label, box)
        left, middle, right = field.columns((field.h * 0.7, field.w - field.h * 1.4, field.h * 0.7))

        def point(at: Point) -> None:
            nudge(-1 if field.x <= at[0] < field.at(0.3, 0)[0] else 1)

        self._row(Control(label, box, lambda: nudge(1), nudge, point))
        for end, way in ((left, -1), (right, 1)):
            x, y = end.centre
            self.polygon([(x + 10 * way, y), (x - 8 * way, y - 14), (x - 8 * way, y + 14)], palette.ACCENT)
        self.text(str(value) if index is None else options[index][1], middle, 30, palette.ACCENT)

    def toggle(self, label: str, box: Box, value: bool, change: Callable[[bool], object]) -> None:
        self._row(Control(label, box, lambda: change(not value)), Box(box.x, box.y, box.w - 190, box.h))
        track = Box(box.right - 112, box.centre[1] - 22, 92, 44)
        self.text("On" if value else "Off", Box(track.x - 80, box.y, 68, box.h), 28, palette.ACCENT, "right")
        self.panel(track, palette.GOOD if value else SHADOW, 22)
        self.disc((track.right - 22 if value else track.x + 22, track.centre[1]), 17, palette.PAPER)

    def slider(
        self,
        label: str,
        box: Box,
        value: float,
        change: Callable[[float], object],
        *,
        low: float = 0,
        high: float = 1,
        step: float = 0.05,
        shown: str = "",
    ) -> None:
        """`shown` is the value in words, such as "1.5 s"."""
        field = _field(label, box)
        track = Box(field.x + 16, field.centre[1] - 7, field.w - (160 if shown else 40), 14)

        def settle(wanted: float) -> None:
            change(round(min(high, max(low, low + round((wanted - low) / step) * step)), 6))

        def point(at: Point) -> None:
            if at[0] > track.x - 60:
                settle(low + (at[0] - track.x) / track.w * (high - low))

        self._row(Control(label, box, None, lambda by: settle(value + by * step), point, drags=True))
        share = min(1, max(0, (value - low) / (high - low)))
        self.meter(track, share)
        self.disc(track.at(share, 0.5), 17, palette.PAPER)
        if shown:
            self.text(shown, Box(track.right + 22, box.y, 116, box.h), 28, palette.ACCENT)

    def entry(self, label: str, box: Box, text: str, change: Callable[[str], object], most: int = 16) -> None:
        """A line of text that takes typing while it has the focus. The label is its hint while it is empty."""

        def edit(typed: str) -> None:
            nonlocal text  # several keys may come before the next frame
            text = text[:-1] if typed == "\b" else (text + "".join(filter(str.isprintable, typed)))[:most]
            change(text)

        focused = self.controls.add(Control(label, box, edit=edit))
        self.panel(box, palette.PAPER, 14, palette.ACCENT if focused else None)
        colour = palette.INK if text else mix(palette.INK, palette.PAPER, 0.5)
        taken = self.text(text or label, box.inset(14, 4), 34, colour)
        if focused:
            self.panel(Box((taken.right if text else taken.x - 6) + 2, box.y + 12, 3, box.h - 24), palette.INK, 0)

    def _row(self, control: Control, label_box: Box | None = None) -> None:
        box = control.box
        self.panel(box, palette.PANEL, 18, palette.PAPER if self.controls.add(control) else None)
        if control.label:
            label_box = label_box or box._replace(w=box.w - _field(control.label, box).w)
            self.text(control.label, label_box.inset(18, 4), 30, align="left")


def _field(label: str, box: Box) -> Box:
    return box.columns((9, 11))[1] if label else box
