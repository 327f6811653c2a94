"""How each device is doing, in words for the family."""

from dataclasses import dataclass
from typing import Literal

State = Literal[
    "off",  # not asked for
    "opening",
    "fine",
    "poor",  # works, but judges worse: a headset's low rate, or few frames a second
    "missing",  # never found, or it will not open
    "unplugged",  # it worked, and stopped
    "muted",  # nothing but zeros: muted, or permission is denied
    "black",  # covered, or busy in another program
]


@dataclass(frozen=True)
class DeviceStatus:
    state: State
    name: str = ""  # the device's own, which finds it again in a later run
    words: str = ""  # what is wrong and how to mend it; empty when nothing is
    rate: float = 0.0  # a microphone's samples a second, or a camera's frames a second, as measured
    channels: int = 0
    level: float = 0.0  # a microphone's recent peak, from 0 to 1
    stated_rate: float = 0.0  # what a microphone's driver claims

    @property
    def works(self) -> bool:
        return self.state in ("fine", "poor")


OFF = DeviceStatus("off")


@dataclass(frozen=True)
class Status:
    camera: DeviceStatus = OFF
    microphones: tuple[DeviceStatus, ...] = ()
    table_camera: DeviceStatus = OFF

    @property
    def devices(self) -> tuple[DeviceStatus, ...]:
        return (*self.microphones, self.camera, self.table_camera)

    @property
    def opening(self) -> bool:
        return any(device.state == "opening" for device in self.devices)

    @property
    def hears(self) -> bool:
        """False while a microphone is unplugged, which is a gap in all of them, or all are muted."""
        states = {microphone.state for microphone in self.microphones}
        return "unplugged" not in states and ("muted" not in states or any(each.works for each in self.microphones))

    @property
    def sees(self) -> bool:
        """False while the players' camera is in trouble."""
        return self.camera.state not in ("unplugged", "black")

    @property
    def trouble(self) -> tuple[str, ...]:
        """Words for each device that is in use and gives nothing now. A game pauses while there are any."""
        return tuple(device.words for device in self.devices if device.state in ("unplugged", "muted", "black"))

    @property
    def notices(self) -> tuple[str, ...]:
        """All that there is to say, trouble included."""
        return tuple(device.words for device in self.devices if device.words)
