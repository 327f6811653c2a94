"""A table of simulated players who teach sounds, in one room."""

from dataclasses import replace

import numpy as np
import pytest

from flipper.events import CLAP, FLIP_FLAP, FLIP_FLAP_FLOP, AudioBlock, Sound
from flipper.hearing.ear import Ear
from flipper.hearing.learning import learn
from flipper.profile import Profile, Take
from flipper.simulator.acts import Act
from flipper.simulator.microphone import SimulatedMicrophone

RATE = 16_000
LASTS_S = {FLIP_FLAP: 0.55, FLIP_FLAP_FLOP: 0.82, "mee_moo": 0.55, "mee_moo_sar": 0.85, "talk": 1.2, "laugh": 1.0}


class Parlour:
    def __init__(self, rig="mono", seats=3, seed=0):
        self._microphone, self._now_s = SimulatedMicrophone(np.random.default_rng(seed), seats, rig, RATE), 0.0
        self.profile, self.quiet = Profile.plain(seats), self.record([], 1.0)

    def record(self, acts, length_s):
        """Each act is a time, a seat and a sound. The recording's clock starts at 0."""
        for t, seat, sound in acts:
            self._microphone.hear(Act(self._now_s + t, seat, sound, LASTS_S.get(sound, 0.4)))
        self._now_s += length_s
        return AudioBlock(0.0, self._microphone.read(self._now_s), RATE)

    def takes(self, seat, action, count=3, sound=None):
        return [Take(seat, action, 0.5, self.record([(0.5, seat, sound or action)], 1.7)) for _ in range(count)]

    def teach(self, takes):
        self.profile = learn(self.profile, self.quiet, takes)

    def teach_stand_in(self, seat, action, sound, count=3):
        players = list(self.profile.players)
        players[seat] = replace(players[seat], stand_ins={action: sound})
        self.profile = replace(self.profile, players=tuple(players))
        self.teach(self.takes(seat, action, count, sound))

    def teach_everybody(self, *actions):
        seats = range(self.profile.seats)
        self.teach([take for action in actions for seat in seats for take in self.takes(seat, action)])

    def teach_places(self):
        self.teach_everybody(CLAP)

    def sounds(self, tape, listen_for, block_s=0.04):
        ear, size = Ear(self.profile, listen_for), round(block_s * RATE)
        blocks = (AudioBlock(at / RATE, tape.samples[at : at + size], RATE) for at in range(0, len(tape.samples), size))
        return [item for item in (*(i for b in blocks for i in ear.push(b)), *ear.finish()) if isinstance(item, Sound)]

    def hear(self, acts, listen_for, length_s=None):
        """The likely actions, each as its time, its name and its seats' chances."""
        tape = self.record(acts, length_s or acts[-1][0] + 2)
        return [
            (sound.t, action, sound.seat_chances.get(action))
            for sound in self.sounds(tape, listen_for)
            for action, chance in sound.chances.items()
            if chance > 0.5
        ]


@pytest.fixture(scope="session")
def parlour():
    return Parlour
