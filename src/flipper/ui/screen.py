"""What every screen has in common."""

from typing import TYPE_CHECKING

import pygame

from flipper.ui.controls import Controls, Page

if TYPE_CHECKING:
    from flipper.ui.app import App


class Screen:
    """Only the top screen of the app's stack is drawn, and gets keys and events. All of it runs on the main thread."""

    takes_signals = True  # False where the consumer itself acts on held-up hands and claps

    def __init__(self, app: "App") -> None:
        self.app = app
        self.controls = Controls()
        self.entered_s = app.clock_s

    @property
    def age_s(self) -> float:
        """How long it has been on top."""
        return self.app.clock_s - self.entered_s

    def enter(self) -> None:
        """It has come to the top: for the first time, or because the screen above it has closed."""

    def leave(self) -> None:
        """It has been taken off the stack, perhaps because the window is closing."""

    def on_event(self, event: object) -> None:
        """The feed's consumer gave this."""

    def on_key(self, event: pygame.Event) -> bool:
        """Sees a key before the controls do, and returns whether it took it."""
        return False

    def back(self) -> None:
        """Escape was pressed."""
        self.app.pop()

    def device_notice(self) -> str:
        """What the banner at the top says about the devices."""
        status = self.app.devices.status if self.app.devices else None
        return next(iter(status.trouble), "") if status else ""

    def update(self) -> None:
        """Runs before each frame. Change screens here or in a control, never in `draw`."""

    def draw(self, page: Page) -> None:
        raise NotImplementedError

    def shown(self) -> None:
        """The frame just drawn is now in the window."""
