"""Choosing the camera and the microphones by name, with a preview and level meters."""

from dataclasses import replace
from functools import partial

from flipper.devices.status import Status
from flipper.events import MOST_SEATS
from flipper.runtime.commands import ChooseCamera, ChooseMicrophones, ListDevices
from flipper.runtime.snapshot import DeviceList
from flipper.sight.view import SightView
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.warmup import common
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.controls import Page

NONE = "none"
CAMERA = Box(60, 136, 700, 76)
PREVIEW = Box(60, 232, 700, 394)
MICROPHONES = Box(800, 136, 740, 520)
NOTES = Box(60, 666, 1480, 100)


class DevicesScreen(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._cameras: list[str] = []
        self._microphones: list[str] = []

    @property
    def _status(self) -> Status:
        return self.app.snapshot.status or Status()

    def enter(self) -> None:
        self.on_event(DeviceList((), ()))
        self.app.runtime.send(ListDevices())

    def on_event(self, event: object) -> None:
        """A device that is open may be missing from the system's list, so those in use are added."""
        if isinstance(event, DeviceList):
            self._cameras = _names(*event.cameras, self._status.camera.name)
            self._microphones = _names(*event.microphones, *(each.name for each in self._status.microphones))

    def device_notice(self) -> str:
        return ""  # the screen itself says it

    def draw(self, page: Page) -> None:
        status = self._status
        page.title("Camera and microphone")
        cameras = [*((name, name) for name in self._cameras), (NONE, "No camera")]
        page.choice("", CAMERA, cameras, status.camera.name or NONE, self._use_camera)
        common.draw_mirror(
            page,
            replace(common.mirror_of(self.app.runtime, self.app.profile.players), sight=SightView()),
            PREVIEW,
            names=False,
        )

        chosen = [microphone.name for microphone in status.microphones]
        rows = MICROPHONES.rows(MOST_SEATS, 12)
        for index, row in enumerate(rows[: len(chosen) + 1]):
            free = [name for name in self._microphones if name not in chosen or chosen.index(name) == index]
            if index and not free:
                break
            options = [*((name, name) for name in free), (NONE, "No other microphone" if index else "No microphone")]
            choice, icon, meter = row.columns((520, 50, 150), 10)
            value = chosen[index] if index < len(chosen) else NONE
            page.choice("", choice, options, value, partial(self._use_microphone, chosen, index))
            if index < len(chosen):
                page.icon("microphone", icon.fit(1))
                page.meter(meter.inset(0, 24), common.level_share(status.microphones[index].level), palette.GOOD)

        hint = "Clap, and the green bar should jump. A second microphone helps me tell you apart."
        page.text(" ".join(status.notices) or hint, NOTES, 30, palette.ACCENT if status.notices else palette.MUTED)
        again, done = FOOT.centred_row(2, 420, 30)
        page.button("Look again", again, self.enter)
        page.button("Done", done, self.back, primary=True)

    def _use_camera(self, name: str) -> None:
        self.app.runtime.send(ChooseCamera(name))

    def _use_microphone(self, chosen: list[str], index: int, name: str) -> None:
        names = [each for each in (*chosen[:index], name, *chosen[index + 1 :]) if each and each != NONE]
        self.app.runtime.send(ChooseMicrophones(tuple(names or [NONE])))


def _names(*names: str) -> list[str]:
    return list(dict.fromkeys(name for name in names if name))
