"""The table's cameras and microphones as one source, on one clock."""

import os
import re
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Literal

from flipper.devices import camera_backends
from flipper.devices.camera import Camera
from flipper.devices.camera_backends import list_cameras
from flipper.devices.choosing import DeviceChoice, check_choices, is_none
from flipper.devices.connection import Clock, Connection
from flipper.devices.merging import OVERDUE_S, Merger
from flipper.devices.microphone import Microphone, list_microphones
from flipper.devices.status import OFF, Status
from flipper.errors import BadInput
from flipper.events import MOST_SEATS, STEP_S, AudioBlock, Frame, Gap, Input, Tick, start_of
from flipper.profile import Room

READ_EVERY_S = 0.025  # where nothing new comes sooner
NOTICE_PLUGS_EVERY_S = 0.5
LATE_READ_S = 0.1  # a reader that is away for longer shows that the computer is busy


class LiveDevices(AbstractContextManager["LiveDevices"]):
    """Opens the devices in the background, and keeps them open. Make and read it on the main thread; any may look.

    A choice is a number, part of a name, or "none". A camera's may also be a file, a FIFO or a URL. With no choice,
    it is the device that `remembered` names if that is plugged in, and else the system's default.
    A choice that fits nothing raises BadInput.
    """

    def __init__(
        self,
        camera: str | None = None,
        microphones: Sequence[str] = (),
        table_camera: str | None = None,
        *,
        remembered: Room | None = None,
    ) -> None:
        self._clock = Clock()
        self._remembered = remembered or Room()
        self._camera: Camera | None = None
        self._table_camera: Camera | None = None
        self._microphones: list[Microphone] = []
        self._merger = Merger()
        self._read_s = self._ticked_s = self._noticed_s = self._sound_s = 0.0
        self._read_frame: Frame | None = None  # the latest, as of the last read
        self._closed = threading.Event()
        try:
            self.use_microphones(microphones)
            self.use_table_camera(table_camera)
            self.use_camera(camera)
        except BaseException:
            self.close()
            raise

    def now_s(self) -> float:
        return self._clock.now_s()

    @property
    def has_sound(self) -> bool:
        """False until the first sound comes. It stays true while a microphone is unplugged."""
        return any(microphone.has_delivered for microphone in self._microphones)

    @property
    def has_picture(self) -> bool:
        return self.latest_frame is not None

    @property
    def latest_frame(self) -> Frame | None:
        return camera.latest if (camera := self._camera) else None

    @property
    def latest_table_frame(self) -> Frame | None:
        return camera.latest if (camera := self._table_camera) else None

    @property
    def status(self) -> Status:
        camera, table_camera = (each.status if each else OFF for each in (self._camera, self._table_camera))
        return Status(camera, tuple(microphone.status for microphone in self._microphones), table_camera)

    def use_camera(self, choice: str | None) -> None:
        self._camera = self._changed(self._camera, choice, "players", self._table_camera)

    def use_table_camera(self, choice: str | None) -> None:
        self._table_camera = self._changed(self._table_camera, choice or "none", "table", self._camera)

    def use_microphones(self, choices: Sequence[str] | None) -> None:
        texts = [text for text in choices or () if text.strip()]
        if len(texts) > MOST_SEATS:
            raise BadInput(f"{len(texts)} microphones are chosen, and the limit is {MOST_SEATS}. Choose fewer.")
        if any(map(is_none, texts)):
            if len(texts) > 1:
                raise BadInput('"none" is chosen along with another microphone. Choose one or the other.')
            wanted = []
        elif texts:
            in_use = [microphone.name for microphone in self._microphones]  # ALSA does not list a device that is open
            check_choices("microphone", [text for text in texts if text not in in_use], list_microphones())
            wanted = [DeviceChoice(text) for text in texts]
        else:
            first, *others = self._remembered.microphones[:MOST_SEATS] or ("",)
            wanted = [DeviceChoice(first, or_default=True), *map(DeviceChoice, others)]
        _close(self._microphones)
        group: list[Microphone] = []
        for choice in wanted:
            group.append(Microphone(choice, self._clock, group))
        for microphone in group:
            microphone.start()
        self._microphones = group

    def read(self) -> list[Input] | None:
        if self.now_s() - self._read_s > LATE_READ_S:
            self._clock.note_busy()
        while not self._has_news() and (left_s := self._read_s + READ_EVERY_S - self.now_s()) > 0:
            self._clock.delivery.wait(left_s)
            self._clock.delivery.clear()
        if self._closed.is_set():
            return None
        self._read_frame = self.latest_frame
        self._read_s = t = self.now_s()
        if t > self._noticed_s + NOTICE_PLUGS_EVERY_S:
            self._noticed_s = t
            camera_backends.notice_plugs()
        items: list[AudioBlock | Frame | Gap] = []
        if microphones := self._microphones:
            # Until all have opened or failed there are no tracks, so that the first block has every channel.
            settled = not any(microphone.status.state == "opening" for microphone in microphones)
            tracks = [microphone.track for microphone in microphones if microphone.has_delivered and settled]
            # Sound that is only waiting in a pipe is not lost, however late it is.
            stopped = any(microphone.has_delivered and microphone.waited_s > OVERDUE_S for microphone in microphones)
            items += self._merger.pull(tracks, t - OVERDUE_S if stopped else 0.0)
        else:
            self._merger = Merger()
        for camera in (self._camera, self._table_camera):
            items += camera.take() if camera else ()
        heard_s = self._merger.heard_s
        self._ticked_s = max(self._ticked_s, t if heard_s is None else heard_s)
        return [*sorted(items, key=start_of), Tick(self._ticked_s)]

    def close(self) -> None:
        """Returns within about a second, whatever the drivers do."""
        self._closed.set()
        _close([*self._microphones, self._camera, self._table_camera])

    def __exit__(self, *_: object) -> None:
        self.close()

    def _has_news(self) -> bool:
        """A frame has come, or sound has completed another step, so a verdict may be waiting."""
        sound_s = min((one.track.end_s for one in self._microphones if one.has_delivered), default=0.0)
        has_step, self._sound_s = sound_s // STEP_S > self._sound_s // STEP_S, sound_s
        return has_step or self.latest_frame is not self._read_frame

    def _changed(
        self, old: Camera | None, text: str | None, role: Literal["players", "table"], other: Camera | None
    ) -> Camera | None:
        camera = None
        if not is_none(text):
            choice = _checked_camera(text) if text else DeviceChoice(self._remembered.camera, or_default=True)
            camera = Camera(choice, self._clock, role, other)
            if not camera.address:
                camera_backends.ask_permission()
        _close([old])
        if camera:
            camera.start()
        return camera


def _checked_camera(text: str) -> DeviceChoice:
    if not camera_backends.is_address(text):
        cameras = list_cameras()
        if re.search(r"[/\\]|\.\w{2,4}$", text) and not DeviceChoice(text).candidates(cameras):
            raise BadInput(f"{text} is not a file, a camera, or a URL that Flipper reads. Check the name.")
        check_choices("camera", [text], cameras)
    elif os.path.isfile(text):
        from flipper.devices.media import MediaFile  # slow to import

        with MediaFile(text) as media:
            if not media.has_picture:
                raise BadInput(f"{text} has no picture, so it cannot be the camera. Name a video.")
    return DeviceChoice(text)


def _close(connections: Sequence[Connection | None]) -> None:
    for connection in filter(None, connections):
        connection.stop()
    for connection in filter(None, connections):
        connection.join()
