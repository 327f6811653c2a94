"""From what somebody typed or the profile remembers, to one of the devices that are plugged in now."""

import re
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from flipper.errors import BadInput
from flipper.storage import FROZEN


@dataclass(frozen=True)
class Device:
    number: int  # good for this run only
    name: str  # unique in its list


@dataclass(frozen=True)
class DeviceChoice:
    """A number, a name or part of one. With no text, the first device, which is the system's default."""

    text: str = ""
    or_default: bool = False  # a remembered device may have stayed at home

    def candidates(self, devices: Sequence[Device], taken: Collection[str] = ()) -> list[Device]:
        """The devices that fit, best first, without those whose names are taken."""
        fitting = [*_fitting(self.text, devices), *(devices if self.or_default else ())]
        return [device for device in dict.fromkeys(fitting) if device.name not in taken]


def is_none(text: str | None) -> bool:
    return text is not None and text.strip().casefold() == "none"


def check_choices(kind: str, texts: Sequence[str], devices: Sequence[Device]) -> None:
    """Refuses typed choices that fit no device, or several. One name typed twice picks two devices of that name."""
    taken: list[str] = []
    for text in texts:
        fitting = DeviceChoice(text).candidates(devices)
        free = [device for device in fitting if device.name not in taken]
        if not fitting:
            cure = f"Choose from: {listing(devices)}." if devices else "None is plugged in: plug one in, or say none."
            raise BadInput(f"No {kind} matches {text!r}. {cure}")
        if not free:
            raise BadInput(f"The {kind} {fitting[0].name!r} is chosen twice. Choose from: {listing(devices)}.")
        if len({_stem(device.name) for device in free}) > max(1, texts.count(text)):
            raise BadInput(f"{text!r} matches more than one {kind}. Choose from: {listing(free)}.")
        taken.append(free[0].name)


def listing(devices: Sequence[Device]) -> str:
    return ", ".join(f"{device.number} ({device.name})" for device in devices)


def unique_names(names: Sequence[str]) -> list[str]:
    """Tells two of one make apart: "Webcam", "Webcam #2"."""
    names = [" ".join(name.split()) for name in names]
    return [f"{name} #{names[:at].count(name) + 1}" if name in names[:at] else name for at, name in enumerate(names)]


def permission_words(kind: str) -> str:
    """Where this system lets a program use the "camera" or the "microphone"."""
    pane = kind.capitalize()
    return {
        "darwin": f"allow {'Flipper' if FROZEN else 'your terminal'} in System Settings > Privacy & Security > {pane}",
        "win32": f"allow desktop apps in Settings > Privacy & security > {pane}",
    }.get(sys.platform, f"check that your account has permission: the {'video' if kind == 'camera' else 'audio'} group")


def _fitting(text: str, devices: Sequence[Device]) -> list[Device]:
    text = " ".join(text.split()).casefold()
    if not text:
        return list(devices)
    if re.fullmatch("[0-9]{1,6}", text):
        return [device for device in devices if device.number == int(text)]
    of_that_make = [device for device in devices if _stem(device.name) == _stem(text)]
    of_that_make.sort(key=lambda device: device.name.casefold() != text)
    return of_that_make or [device for device in devices if text in device.name.casefold()]


def _stem(name: str) -> str:
    """A name without the numbers that depend on the socket: ALSA's "(hw:2,0)", Windows' "(2- ", and our "#2"."""
    return re.sub(r"(?<=\(hw:)\d+|(?<=\()\d+- | #\d+$", "", name).casefold()
