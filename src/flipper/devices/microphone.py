"""One live microphone."""

from dataclasses import replace

import numpy as np

from flipper.devices.choosing import Device, DeviceChoice, permission_words
from flipper.devices.connection import WATCH_EVERY_S, Attempt, Clock, Connection
from flipper.devices.merging import Track
from flipper.devices.sample_clock import SampleClock
from flipper.devices.samples import harmless
from flipper.devices.sound_link import Opened, SoundError, SoundLink
from flipper.devices.status import DeviceStatus, State
from flipper.errors import FlipperError
from flipper.events import Samples

MOST_CHANNELS_ALONE, MOST_CHANNELS_AMONG_OTHERS = 8, 2
LOW_RATE = 24_000  # Bluetooth headsets record at 8, 16 or 24 kHz
MUTED_AFTER_S = 1.5
LONGEST_GATE_S = 60.0
LEVEL_HALF_LIFE_S = 0.15


def list_microphones() -> list[Device]:
    """Those plugged in now, the default first. None where the sound system fails: a Microphone says why."""
    try:
        with SoundLink() as link:
            return link.microphones()
    except SoundError:
        return []


class Meter:
    """The level, and whether there is any signal at all. A steady offset is none."""

    def __init__(self) -> None:
        self.level = 0.0
        self._flat_s = 0.0
        self._patience_s = MUTED_AFTER_S

    @property
    def muted(self) -> bool:
        return self._flat_s > self._patience_s

    def push(self, samples: Samples, rate: int) -> None:
        length_s = len(samples) / rate
        swing = float(np.ptp(samples.T.copy(), axis=1).max()) / 2
        self.level = min(1.0, max(swing, self.level * 0.5 ** (length_s / LEVEL_HALF_LIFE_S)))
        if swing and self.muted:
            # A noise gate gives zeros too, whenever the room is quiet. It must not pause every race.
            self._patience_s = min(4 * self._patience_s, LONGEST_GATE_S)
        self._flat_s = 0.0 if swing else self._flat_s + length_s


class Microphone(Connection):
    kind = "microphone"

    def __init__(self, choice: DeviceChoice, clock: Clock, group: "list[Microphone]") -> None:
        """`group` lists all the table's microphones, in the order of their channels."""
        super().__init__(choice, clock)
        self.track = Track()
        self._group = group
        self._meter = Meter()
        self._format = Opened(0, 0, 0.0)

    def _status_while_delivering(self) -> DeviceStatus:
        state: State = "fine"
        words, rate = "", self.track.rate
        if self._meter.muted:
            state = "muted"
            words = f"The microphone {self.name} is silent. Is it muted? If not, {permission_words(self.kind)}."
        elif rate <= LOW_RATE:
            state = "poor"
            words = (
                f"The microphone {self.name} records at only {rate // 1000} kHz, as headsets do,"
                " so Flipper will judge worse. The computer's own microphone is better."
            )
        return DeviceStatus(state, self.name, words, rate, self._format.channels, self._meter.level, self._format.rate)

    def _will_not_open(self) -> str:
        return (
            f"The microphone {self.name or self._choice.text} will not open. Close other programs that use it,"
            f" and {permission_words(self.kind)}."
        )

    def _capture(self, attempt: Attempt) -> None:
        # They open in order, so that two of one name always fall to the same channels. Also, while one process
        # lists ALSA's devices it holds each for a moment, and another would find it busy.
        for earlier in self._group[: self._group.index(self)]:
            while earlier.status.state == "opening":
                if attempt.over.wait(WATCH_EVERY_S):
                    return
        with SoundLink() as link:
            attempt.interrupt = link.kill
            self._format = opened = self._open(link)
            self._opened(attempt)
            sample_clock = SampleClock(opened.rate)
            while not attempt.over.is_set():
                try:
                    packet = link.packet(opened.channels)
                except SoundError:
                    return
                if not len(packet.samples):
                    continue
                samples = harmless(packet.samples)
                self._meter.push(samples, sample_clock.rate)
                packet = replace(packet, arrived_s=packet.arrived_s - self._clock.origin_s, samples=samples)
                if pieces := sample_clock.push(packet):
                    self.track.put(pieces, sample_clock.rate)
                    self._delivered(attempt)

    def _open(self, link: SoundLink) -> Opened:
        taken = [other.name for other in self._group if other is not self]
        candidates = self._choice.candidates(link.microphones(), taken)
        if not candidates:
            named = f" named {self._choice.text}" if self._choice.text and not self._choice.or_default else ""
            raise FlipperError(f"No microphone{named} was found. Plug one in, or {permission_words(self.kind)}.")
        self.name = candidates[0].name
        try:
            return link.record(candidates[0], MOST_CHANNELS_AMONG_OTHERS if taken else MOST_CHANNELS_ALONE)
        except SoundError:
            # The driver's reason misleads: a denied permission is often reported as an invalid sample rate.
            raise FlipperError(self._will_not_open()) from None
