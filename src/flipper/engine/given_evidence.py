"""The real dealer over evidence that is already known, such as that of a staged race."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from flipper.engine.evidence_store import SEEN, span_of
from flipper.engine.open_race import OpenRace
from flipper.engine.senses import CONTEXT_S, Senses
from flipper.engine.steps import Step
from flipper.events import ACTIONS, AudioBlock, Effort, Evidence, Frame, Gesture, Race, Sound, Verdict, end_of
from flipper.fusion.parameters import FITTED
from flipper.profile import Profile

# About how long after an action the real senses report it.
HEARD_AFTER_S, SEEN_AFTER_S = 0.15, 0.15
STEP_S = 0.04  # longer than the engine's, since nobody waits for these verdicts
_NOISE, _PIXELS = np.ones((1, 1), np.float32), np.zeros((1, 1, 3), np.uint8)


class _GivenSense:
    """Stands in for the ear or the eye."""

    def __init__(self, evidence: Iterable[Evidence], after_s: float) -> None:
        self._after_s, self.watermark_s = after_s, -math.inf
        self._waiting = deque(sorted(evidence, key=self._due_s))

    def _due_s(self, item: Evidence) -> float:
        return span_of(item)[0] + (self._after_s if isinstance(item, Sound | Gesture) else 0.0)

    def push(self, item: AudioBlock | Frame) -> list[Evidence]:
        self.watermark_s, found = end_of(item) - self._after_s, []
        while self._waiting and self._due_s(self._waiting[0]) <= end_of(item):
            found.append(self._waiting.popleft())
        return found

    def watermark_of(self, action: str) -> float:
        return self.watermark_s


def verdict_from(
    race: Race, evidence: Iterable[Evidence], profile: Profile, *, hearing: bool = True, seeing: bool = True
) -> Verdict:
    """The evidence is on the microphone's clock."""
    evidence = list(evidence)
    ear: Any = _GivenSense((item for item in evidence if not isinstance(item, SEEN)), HEARD_AFTER_S)
    eye: Any = _GivenSense((item for item in evidence if isinstance(item, SEEN)), SEEN_AFTER_S)
    profile = replace(profile, room=replace(profile.room, camera_lag_s=0.0))
    senses = Senses(profile, ear if hearing else None, eye if seeing else None)
    open_race = OpenRace(race, senses, ACTIONS, FITTED)
    t = open_race.start_s - CONTEXT_S
    while True:
        senses.take(Step(t + STEP_S, [AudioBlock(t, _NOISE, round(1 / STEP_S))], [(Frame(t, _PIXELS), Effort.FULL)]))
        t += STEP_S
        for ruling in open_race.weigh(profile, ended=False):
            if isinstance(ruling, Verdict):
                return ruling
