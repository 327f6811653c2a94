"""Synthesised families who each whistle near a pitch of their own.

The corpus's whistles are mostly notes cut from tunes. From them alone, the scorer would learn that pitch tells little.
"""

import numpy as np

from flipper.events import ACTIONS, WHISTLE, AudioBlock
from flipper.hearing.seats import learn
from flipper.profile import Profile, Take
from flipper.simulator import sounds
from training.seats.scenes import Scene, questions_about

RATE_HZ = 16_000
RACES = 12
RACE_S = 1.5
TAKE_AT_S = 0.4

# Assumptions. Pitches are in octaves from 1,700 Hz.
FAMILY_SPREAD = (0.05, 0.5)
TAKE_SCATTER = (0.04, 0.2)
HURRY = 1.3  # how much more a pitch scatters in a race than in the warm-up
OTHER_ACTIONS = 0.25  # the share of a race's sounds that are not whistles


def whistlers(rng: np.random.Generator) -> Scene:
    seats, voice, rt60_s = int(rng.integers(2, 5)), int(rng.integers(1000)), rng.uniform(0.3, 0.6)
    pitches = rng.normal(0, rng.uniform(*FAMILY_SPREAD), seats)
    scatter = sounds.between(rng, *TAKE_SCATTER)

    def play(seat: int, action: str, scatter: float) -> np.ndarray:
        pitch_hz = float(np.clip(1700 * 2 ** rng.normal(pitches[seat], scatter), 700, 3800))
        dry = sounds.make(action, rng, voice, pitch_hz=pitch_hz if action == WHISTLE else None, rate=RATE_HZ)
        return dry * np.float32(10 ** (rng.uniform(-4, 4) / 20))

    def record(parts: list[tuple[float, np.ndarray]], length_s: float) -> AudioBlock:
        return AudioBlock(0.0, sounds.record(parts, length_s, rng, rt60_s=rt60_s, rate=RATE_HZ), RATE_HZ)

    takes = [
        Take(seat, WHISTLE, TAKE_AT_S, record([(TAKE_AT_S, play(seat, WHISTLE, scatter))], 2 * TAKE_AT_S))
        for seat in list(range(seats)) * 3
    ]
    parts, questions = [], []
    for race in range(1, RACES + 1):
        times_s = race * RACE_S + rng.normal(0, 0.09, seats) + rng.exponential(0.12, seats)
        actions = [str(rng.choice(ACTIONS)) if rng.random() < OTHER_ACTIONS else WHISTLE for _ in times_s]
        deeds = [{"t": t, "seat": seat, "action": actions[seat]} for seat, t in enumerate(times_s)]
        parts += [(deed["t"], play(deed["seat"], deed["action"], HURRY * scatter)) for deed in deeds]
        questions += [question for question in questions_about(deeds, 0, rng) if question.action == WHISTLE]
    profile = learn(Profile.plain(seats), record([], 1), takes)
    return Scene(profile, record(parts, (RACES + 2) * RACE_S), sorted(questions, key=lambda question: question.t))
