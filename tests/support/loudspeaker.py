"""A speaker beside the microphone: the real mixer's sound, late and in a room, is added to what a family does."""

from dataclasses import replace

import numpy as np

from flipper.devices.mixer import Mixer, Play
from flipper.events import AudioBlock
from flipper.simulator import sounds
from flipper.simulator.family import Family
from flipper.voice.clips import SPEECH_DB

RATE = 16_000
DRIVER_S = 0.04  # even a wired speaker is this late


class Loudspeaker:
    available = True

    def __init__(self, app, late_s, speech_db, rt60_s=0.4, seed=0):
        """At full volume, speech reaches the microphone at `speech_db` SPL."""
        self.orders, self.followed_s = [], None
        self._runtime, self._late = app.runtime, round(late_s * RATE)
        self._mixer = Mixer(RATE, lambda work: work())
        self._sent = [np.zeros(self._late, np.float32)]
        self._mixed = 0
        self._waiting = self._sent[0]
        gain = 10 ** ((speech_db - sounds.FULL_SCALE_DB - SPEECH_DB) / 20)
        self._response = gain * sounds.room_response(np.random.default_rng(seed), rt60_s, -9, RATE)
        self._ringing = np.zeros(0, np.float32)
        app.sound.speaker = self

    def send(self, order):
        self._mix_until(round(self._runtime.now_s * RATE))
        self._mixer.obey(order, self._runtime.now_s)
        self.orders.append(order)

    def follow_default(self):
        self.followed_s = self._runtime.now_s

    def air(self, start_s=0.0, end_s=1e6):
        """What left the speaker in this stretch."""
        return np.concatenate(self._sent)[round(start_s * RATE) : round(end_s * RATE)]

    def played(self, track="speech"):
        """The clips of each sound, by name. A player's own name is "own"."""
        return [
            " ".join(
                part.replace("\\", "/").split("/")[-1][:-5] if isinstance(part, str) else "own" for part in each.parts
            )
            for each in self.orders
            if isinstance(each, Play) and each.track == track
        ]

    def added_to(self, block):
        count = len(block.samples)
        self._mix_until(round(block.end_s * RATE) - self._late)
        dry, self._waiting = self._waiting[:count], self._waiting[count:]
        wet = sounds.convolve(dry, self._response) if dry.any() else np.zeros(count + len(self._response), np.float32)
        wet[: len(self._ringing)] += self._ringing[: len(wet)]
        self._ringing = wet[count:]
        return replace(block, samples=(block.samples + wet[:count, None]).clip(-1, 1))

    def _mix_until(self, end):
        if end > self._mixed:
            self._sent.append(self._mixer.mix(end - self._mixed, self._mixed / RATE))
            self._waiting, self._mixed = np.concatenate([self._waiting, self._sent[-1]]), end


class FamilyBySpeaker(Family):
    """With no picture, so that nothing but timing can tell the speaker from a player."""

    def __init__(self, app, seats=2, late_s=0.3, speech_db=80, seed=0):
        super().__init__(seats, seed, size=None, rate=RATE)
        self.speaker = Loudspeaker(app, max(late_s, DRIVER_S), speech_db, seed=seed)

    def read(self):
        return [self.speaker.added_to(item) if isinstance(item, AudioBlock) else item for item in super().read()]
