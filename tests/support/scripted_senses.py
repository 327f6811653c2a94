"""An ear and an eye that report what a test tells them to, so that the real engine can be tried on exact evidence."""

import math

import numpy as np

from flipper.engine import Engine
from flipper.events import ACTIONS, AudioBlock, Forming, Frame, Gesture, Lips, Race, Sound, Verdict
from flipper.profile import Profile, Room

RATE = 1000
PIXELS = np.zeros((2, 2, 3), np.uint8)


class ScriptedSense:
    recovery_s, unripe = 0.0, ()

    def __init__(self, evidence, behind_s):
        self.waiting = sorted(evidence, key=self.time_of)
        self.behind_s, self.watermark_s = behind_s, -math.inf

    @staticmethod
    def time_of(item):
        return item.t if hasattr(item, "t") else item.start_s

    def push(self, item):
        self.watermark_s = (item.t if isinstance(item, Frame) else round(item.end_s, 6)) - self.behind_s
        ready = [one for one in self.waiting if self.time_of(one) <= self.watermark_s]
        self.waiting = self.waiting[len(ready) :]
        return ready

    def note_speaker(self, start_s, end_s):
        pass

    def watermark_of(self, action):
        return self.watermark_s

    def finish(self):
        return []

    def close(self):
        pass


def sound(t, action, seat=None, seats=3, chance=0.995, sure=0.999):
    """With a `seat`, the sound itself tells who made it, as with a microphone each."""
    cues = (
        {} if seat is None else {action: tuple(sure if s == seat else (1 - sure) / (seats - 1) for s in range(seats))}
    )
    return Sound(t, 0.001 if action in ("slap", "clap") else 0.01, {action: chance}, cues)


def gesture(t, action, seat, chance=0.95):
    return Gesture(t, 0.01, seat, {action: chance})


def lips(seat, pursed_spans=(), toot=0.5, length_s=6.0):
    """Lips that are half formed at the start of each span."""

    def pursed(t):
        return max((np.clip(min(t - start, end - t) / 0.12 + 0.5, 0, 1) for start, end in pursed_spans), default=0)

    looks = [Lips(t, seat, float(pursed(t)), toot, 0.0) for t in np.arange(0, length_s, 1 / 30)]
    return looks + [Forming(start, 0.015, seat, 0.95) for start, _ in pursed_spans]


def race(*needs, seats=3, **more):
    return Race(0, 1.0, 5.0, needs, **{"racers": tuple(range(seats))} | more)


def engine_for(heard=None, seen=None, seats=3, lag_s=0.0, profile=None, listen_for=ACTIONS):
    profile = profile or Profile(Profile.plain(seats).players, Room(camera_lag_s=lag_s))
    ear = None if heard is None else ScriptedSense(heard, 0.16)
    return Engine(profile, ear, None if seen is None else ScriptedSense(seen, 0.1), listen_for)


def inputs(length_s=6.0, block=20, more=()):
    noise = np.full((round(length_s * RATE), 1), 1e-3, np.float32)
    blocks = [AudioBlock(start / RATE, noise[start : start + block], RATE) for start in range(0, len(noise), block)]
    frames = [Frame(number / 30, PIXELS) for number in range(math.ceil(length_s * 30))]
    return sorted([*blocks, *frames, *more], key=ScriptedSense.time_of)


def rulings(engine, the_race=None, **feeding):
    if the_race:
        engine.open(the_race)
    return [ruling for item in inputs(**feeding) for ruling in engine.push(item)] + engine.finish()


def verdict_on(the_race, heard=None, seen=None, *, more=(), **table):
    found = rulings(engine_for(heard, seen, **table), the_race, more=more)
    (verdict,) = (ruling for ruling in found if isinstance(ruling, Verdict))
    return verdict
