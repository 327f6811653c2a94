"""The first screen. It is up at once, and the devices, the models and the detectors load behind it."""

import importlib
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from flipper.devices.status import DeviceStatus, Status
from flipper.errors import FlipperError
from flipper.ui import motion
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.box import FOOT, Box
from flipper.ui.controls import Page
from flipper.ui.screen import Screen

if TYPE_CHECKING:
    from flipper.sight.models import Models

Fetch = Callable[[Callable[[float], None]], "Models"]

PATIENCE_S = 4.0  # before it offers to go on without what is still loading
_DETECTORS = ("flipper.engine.engine", "flipper.hearing.ear", "flipper.sight.eye")


class StartScreen(Screen):
    """Calls `then` when all is ready. `watch_demo` is offered where there is nothing to see or hear with."""

    def __init__(
        self, app: App, fetch: Fetch, then: Callable[[], object], watch_demo: Callable[[], object] | None = None
    ) -> None:
        super().__init__(app)
        self._then, self._watch_demo = then, watch_demo
        self._progress: float | None = None
        self._problem = ""
        self.loading = threading.Thread(target=self._load, args=(fetch,), name="flipper-loading", daemon=True)

    @property
    def _status(self) -> Status:
        return self.app.devices.status if self.app.devices else Status()

    @property
    def _busy(self) -> bool:
        return self.loading.ident is None or self.loading.is_alive() or self._status.opening

    def shown(self) -> None:
        if self.loading.ident is None:  # only now, since importing would slow the first frame
            self.loading.start()

    def device_notice(self) -> str:
        return ""  # each device has its own line here

    def update(self) -> None:
        if not self._busy and any(self.app.evening.senses):
            self._go_on()

    def draw(self, page: Page) -> None:
        page.icon("logo", Box(0, 30, 1600, 230).moved(0, 5 * motion.bob(self.age_s)))
        stranded = not self._busy and not any(self.app.evening.senses)
        if stranded:
            page.text("I can't see or hear you", Box(100, 290, 1400, 100), 72, palette.ACCENT)
        else:
            motion.fan(page, ("cockroach", "fly", "bean", "bird_red", "bird_blue"), Box(0, 260, 1600, 230), 0.8)
        camera, microphone, models = Box(160, 420 if stranded else 520, 1280, 320 if stranded else 240).rows(3, 10)
        status = self._status
        _line(page, camera, "camera", *_state("camera", status.camera))
        _line(page, microphone, "microphone", *_state("microphone", (*status.microphones, DeviceStatus("off"))[0]))
        if self._problem:
            _line(page, models, "raised_hand", self._problem, "cross")
        elif self.app.models:
            _line(page, models, "raised_hand", "I know what hands and faces look like", "tick")
        else:
            _line(page, models, "raised_hand", "Learning what hands and faces look like…", "clock")
            if self._progress is not None:
                page.meter(Box(models.x + 100, models.bottom - 14, models.w - 200, 12), self._progress)
        if stranded:
            keys, demo, leave = FOOT.centred_row(3, 460, 24)
            page.button("Play with keys", keys, self._go_on, primary=True, icon="keyboard")
            if self._watch_demo:
                page.button("Watch the demo", demo, self._watch_demo)
            page.button("Quit", leave, self.app.quit)
        elif self.age_s > PATIENCE_S:
            page.button("Don't wait", FOOT.centred_row(1, 460)[0], self._go_on, primary=True)

    def _go_on(self) -> None:
        if self._problem and self.app.feed.has_picture:
            self.app.say(f"{self._problem} I will play by ear.")
        self.app.screens.remove(self)
        self._then()

    def _load(self, fetch: Fetch) -> None:
        try:
            self.app.models = fetch(lambda share: setattr(self, "_progress", share))
        except FlipperError as error:
            self._problem = str(error)
        for name in _DETECTORS:
            importlib.import_module(name)


def _state(kind: str, device: DeviceStatus) -> tuple[str, str]:
    if device.state == "opening":
        return device.words, "clock"
    if device.state == "off":
        return f"The {kind} is turned off", "cross"
    return device.words or device.name or f"The {kind} is ready", "tick" if device.works else "cross"


def _line(page: Page, box: Box, icon: str, said: str, mark: str) -> None:
    page.panel(box)
    page.icon(icon, Box.around((box.x + 50, box.centre[1]), 56, 56))
    page.text(said, box.inset(100, 4), 32, align="left")
    page.icon(mark, Box.around((box.right - 48, box.centre[1]), 48, 48))
