"""Short games on a table that records: by keys alone, which is quick, or with made-up sound and pictures."""

import numpy as np

from flipper.events import AudioBlock, Frame, Press, Tick
from flipper.profile import Profile
from flipper.runtime.activity import Circumstances, Equipment
from flipper.runtime.commands import BeginGame, RecordInto
from flipper.runtime.playing import Playing
from flipper.settings.settings import Durations, Settings
from flipper.table.commands import Start

RATE = 16_000
STEP_S = 0.1


def tone(start_s, length_s=STEP_S, channels=1, rate=RATE):
    """Each sample depends on its time alone, so a misplaced one shows."""
    t = (round(start_s * rate) + np.arange(round(length_s * rate))) / rate
    wave = np.round(8000 * np.sin(2 * np.pi * (200 + 3 * t) * t)) / 2**15
    return AudioBlock(start_s, np.tile(wave[:, None], channels).astype(np.float32), rate)


def picture(t, size=(64, 48)):
    return Frame(t, np.full((size[1], size[0], 3), round(t * 10) % 250, np.uint8))


class KeyedGame:
    """Seats take turns to win, by their keys. With `filmed`, the table also gets sound and pictures."""

    def __init__(self, folder, *, filmed=False, party_s=15, patient=True, **settings):
        settings = Settings(durations=Durations(party_s=party_s, result_s=1.0), **settings)
        self.table = Playing(BeginGame(Profile.plain(3), settings, seed=3), Equipment(False, None))
        self.table.obey(RecordInto(folder, patient))
        self.t, self.events, self.filmed, self._answered = 0.0, [], filmed, set()
        self.do(Start())

    def do(self, command):
        self.events += self.table.obey(command)

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def step(self):
        items = [tone(self.t), picture(self.t)] if self.filmed else []
        self.t = round(self.t + STEP_S, 3)
        flip = self.table.view.flip
        if flip and flip.needs and self.t > flip.reveal_s + 0.5 and flip.number not in self._answered:
            self._answered.add(flip.number)
            seat = len(self._answered) % 3
            items += [Press(self.t - 0.01 * place, seat, need) for place, need in enumerate(flip.needs)][::-1]
        for item in [*items, Tick(self.t)]:
            self.events += self.table.push(item, Circumstances())

    def until(self, done):
        """`done` is a phase, or a function."""
        while not (self.table.view.phase == done if isinstance(done, str) else done()):
            assert self.t < 600
            self.step()
        return self

    def end(self):
        self.events += self.table.finish()
        self.table.close()
        return self
