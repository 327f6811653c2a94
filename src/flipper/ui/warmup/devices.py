"""Choosing the camera and the microphones by name, with a preview and level meters."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from flipper.devices.live import list_cameras, list_microphones
from flipper.devices.status import Status
from flipper.events import MOST_SEATS
from flipper.sight.view import SightView
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.box import FOOT, Box
from flipper.ui.controls import Page
from flipper.ui.screen import Screen
from flipper.ui.warmup import common

NONE = "none"
CAMERA = Box(60, 136, 700, 76)
PREVIEW = Box(60, 232, 700, 394)
MICROPHONES = Box(800, 136, 740, 520)
NOTES = Box(60, 666, 1480, 100)


class Switchable(Protocol):
    @property
    def status(self) -> Status: ...

    def use_camera(self, choice: str) -> None: ...

    def use_microphones(self, choices: list[str]) -> None: ...


def plugged_in() -> tuple[list[str], list[str]]:
    return [camera.name for camera in list_cameras()], [microphone.name for microphone in list_microphones()]


class DevicesScreen(Screen):
    def __init__(
        self, app: App, devices: Switchable, find: Callable[[], tuple[list[str], list[str]]] = plugged_in
    ) -> None:
        super().__init__(app)
        self._devices, self._find = devices, find
        self._cameras: list[str] = []
        self._microphones: list[str] = []

    def enter(self) -> None:
        """A device that is open may be missing from the system's list, so those in use are added."""
        status = self._devices.status
        cameras, microphones = self._find()
        self._cameras = _names(cameras, [status.camera.name])
        self._microphones = _names(microphones, [microphone.name for microphone in status.microphones])

    def device_notice(self) -> str:
        return ""  # the screen itself says it

    def draw(self, page: Page) -> None:
        status = self._devices.status
        page.title("Camera and microphone")
        cameras = [*((name, name) for name in self._cameras), (NONE, "No camera")]
        page.choice("", CAMERA, cameras, status.camera.name or NONE, self._devices.use_camera)
        common.draw_mirror(page, self.app, PREVIEW, SightView(), names=False)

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

    def _use_microphone(self, chosen: list[str], index: int, name: str) -> None:
        names = [each for each in (*chosen[:index], name, *chosen[index + 1 :]) if each and each != NONE]
        self._devices.use_microphones(names or [NONE])


def _names(listed: list[str], in_use: list[str]) -> list[str]:
    return list(dict.fromkeys(name for name in (*listed, *in_use) if name))
