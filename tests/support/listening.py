"""Plays synthesised sounds to an Ear."""

import numpy as np

from flipper.events import AudioBlock, Masked, Sound
from flipper.hearing.ear import Ear
from flipper.profile import Profile, Take
from flipper.simulator import sounds

RATE = 16_000


def make(sound, seed=0, voice=0, **how):
    return sounds.make(sound, np.random.default_rng([seed, voice]), voice, rate=RATE, **how)


def record(parts, length_s, seed=0, **how):
    return sounds.record(parts, length_s, np.random.default_rng(seed), rate=RATE, **how)


def listen(samples, rate=RATE, profile=None, block=None, kind=Sound):
    ear, found, block = Ear(profile or Profile.plain(2)), [], block or len(samples)
    for start in range(0, len(samples), block):
        found += ear.push(AudioBlock(start / rate, samples[start : start + block], rate))
    return [item for item in found + ear.finish() if isinstance(item, kind)]


def masked(samples):
    return listen(samples, kind=Masked)


def likely(found):
    """The action and time of each sound that is likelier than not."""
    return [(action, sound.t) for sound in found for action, chance in sound.chances.items() if chance > 0.5]


def actions(found):
    return [action for action, _ in likely(found)]


def clip_of(*parts, seed=0, **how):
    """A stretch of the warm-up, which begins at 10 s. The parts' times are from its start."""
    return AudioBlock(10.0, record(parts, 1.5, seed, **how), RATE)


def take_of(action, dry, seat=0, seed=0):
    return Take(seat, action, 10.5, clip_of((0.5, dry), seed=seed))
