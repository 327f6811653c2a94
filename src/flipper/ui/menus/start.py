"""The first screen. It is up at once, and the devices, the models and the detectors load behind it."""

from collections.abc import Callable

from flipper.devices.status import DeviceStatus, Status
from flipper.errors import BadInput, FlipperError
from flipper.runtime.snapshot import Failure
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.widgets import motion
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.controls import Page
from flipper.words import listed

PATIENCE_S = 4.0  # before it offers to go on without what is still loading
_NOT_LOOKED = Status(
    DeviceStatus("opening", words="Looking for the camera…"),
    (DeviceStatus("opening", words="Looking for the microphone…"),),
)


class StartScreen(Screen):
    """Calls `then` when all is ready. `watch_demo` is offered where there is nothing to see or hear with."""

    def __init__(self, app: App, then: Callable[[], object], watch_demo: Callable[[], object] | None = None) -> None:
        super().__init__(app)
        self._then, self._watch_demo = then, watch_demo

    @property
    def waits(self) -> bool:
        return not self.app.runtime.settled

    @property
    def _status(self) -> Status:
        return self.app.snapshot.status or (_NOT_LOOKED if self.waits else Status())

    def _waiting_for(self) -> str:
        status = self._status
        awaited = {
            "the camera": status.camera.state == "opening",
            "the microphone": any(each.state == "opening" for each in status.microphones),
        }
        names = [name for name, opening in awaited.items() if opening]
        return f"Waiting for {listed(names)}…" if names else "Getting my eyes ready…"

    def on_event(self, event: object) -> None:
        if isinstance(event, Failure) and event.no_source:  # a mistake on the command line
            self.app.quit((BadInput if event.bad_input else FlipperError)(event.words))

    def device_notice(self) -> str:
        return ""  # each device has its own line here

    def update(self) -> None:
        if not self.waits and any(self.app.evening.senses):
            self._go_on()

    def draw(self, page: Page) -> None:
        page.icon("logo", Box(0, 30, 1600, 230).moved(0, 5 * motion.bob(self.age_s)))
        stranded = not self.waits and not any(self.app.evening.senses)
        if stranded:
            page.text("I can't see or hear you", Box(100, 290, 1400, 100), 72, palette.ACCENT)
        else:
            motion.fan(page, ("cockroach", "fly", "bean", "bird_red", "bird_blue"), Box(0, 250, 1600, 180), 0.8)
        camera, microphone, models = Box(160, 420 if stranded else 520, 1280, 320 if stranded else 240).rows(3, 10)
        status, state = self._status, self.app.snapshot.models
        if not stranded:
            page.text(self._waiting_for(), Box(100, 450, 1400, 60), 44, palette.ACCENT)
        _line(page, camera, "camera", *_state("camera", status.camera))
        _line(page, microphone, "microphone", *_state("microphone", (*status.microphones, DeviceStatus("off"))[0]))
        if state.problem:
            _line(page, models, "raised_hand", state.problem, "cross")
        elif state.ready:
            _line(page, models, "raised_hand", "I know what hands and faces look like", "tick")
        else:
            _line(page, models, "raised_hand", "Learning what hands and faces look like…", "clock")
            if state.progress is not None:
                page.meter(Box(models.x + 100, models.bottom - 14, models.w - 200, 12), state.progress)
        if stranded:
            keys, demo, leave = FOOT.centred_row(3, 460, 24)
            page.button("Play with keys", keys, self._go_on, primary=True, icon="keyboard")
            if self._watch_demo:
                page.button("Watch the demo", demo, self._watch_demo)
            page.button("Quit", leave, self.app.quit)
        elif self.age_s > PATIENCE_S:
            page.button("Don't wait", FOOT.centred_row(1, 460)[0], self._go_on, primary=True)

    def _go_on(self) -> None:
        if (problem := self.app.snapshot.models.problem) and self.app.snapshot.has_picture:
            self.app.say(f"{problem} I will play by ear.")
        self.app.screens.remove(self)
        self._then()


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
