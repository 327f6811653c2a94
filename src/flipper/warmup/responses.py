"""Finds a player's response to one prompt: by ear, or by eye where there is no microphone."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from flipper.events import ACTIONS, CALLS, HAND_ACTIONS, RASPBERRY, AudioBlock
from flipper.formats.script import Prompt
from flipper.hearing.learning import inspect
from flipper.profile import Profile
from flipper.recent_sound import RecentSound, cut, levels_db
from flipper.warmup.seen_takes import TakeWatcher

Miss = Literal["silence", "wrong_action", "two_at_once"]

STAND_IN = "stand_in"  # asks `inspect` for any clear sound
BEFORE_S, SHORTEST_AFTER_S, LONGEST_AFTER_S = 0.5, 0.5, 1.2  # of a take's clip, around its onset
STEP_S = 0.05
LOUD_DB = 9.0  # above the room's noise. A sound this loud is inspected as soon as it ends
LOOK_EVERY_S = 1.3  # softer sounds are found by inspecting this often
PAUSE_S = 0.15  # a sound has ended after this much calm
CALL_PAUSE_S = 0.4  # "Flip Flap" may go on to "Flop" after this long
DIED_AWAY_DB = 18.0  # below its peak, what is left of a sound is the room's echo
APART_S = 0.25  # the next sound is looked for this long after a bad one


@dataclass(frozen=True, eq=False)
class Response:
    """What followed a prompt. It is a good take if `fault` is None."""

    prompt: Prompt
    ended_s: float
    fault: Miss | None = "silence"
    onset_s: float | None = None
    clip: AudioBlock | None = None
    heard_as: str | None = None


class EarResponses:
    """Steps through the recent sound at a fixed rate, so that the size of the blocks changes nothing.

    With `patient`, as for a recording, it listens on after a wrong sound, and keeps the longest clip that it can.
    """

    def __init__(
        self, prompt: Prompt, recent: RecentSound, quiet: AudioBlock, profile: Profile, *, patient: bool
    ) -> None:
        self.prompt, self._recent, self._profile, self._patient = prompt, recent, profile, patient
        self._floor_db = np.percentile(levels_db(quiet), 80, axis=0)
        self._asked = STAND_IN if prompt.stand_in else prompt.action
        self._at_s = self._after_s = self._looked_s = self._loud_s = prompt.start_s
        self._began_s: float | None = None  # the onset of a sound that has not yet ended
        self._peak_db = 0.0
        self._bad: Response | None = None

    def poll(self, *, last: bool = False) -> Response | None:
        """The answer, once there is one. `last` says that no more sound will come."""
        self._at_s = max(self._at_s, self._recent.start_s)
        while self._at_s + STEP_S <= self._recent.end_s:
            self._at_s += STEP_S
            self._follow_level()
            if self._due() and (response := self._look()):
                return response
        return (self._look(last=True) or self._given_up()) if last else None

    def _follow_level(self) -> None:
        clip = self._recent.clip(self._at_s - STEP_S, self._at_s)
        above_db = float((levels_db(clip) - self._floor_db).max(initial=0)) if clip else 0.0
        self._peak_db = max(self._peak_db, above_db)
        if above_db > max(LOUD_DB, self._peak_db - DIED_AWAY_DB):
            self._loud_s = self._at_s
            if self._began_s is None and self._at_s - STEP_S < self.prompt.end_s:
                self._began_s = self._at_s

    def _due(self) -> bool:
        if self._began_s is not None:
            return self._is_over(self._began_s)
        return self._at_s >= min(self._looked_s + LOOK_EVERY_S, self.prompt.end_s + APART_S)

    def _is_over(self, onset_s: float) -> bool:
        lasted_s = self._at_s - onset_s
        if lasted_s < SHORTEST_AFTER_S or lasted_s >= LONGEST_AFTER_S:
            return lasted_s >= LONGEST_AFTER_S
        if self._patient and self._at_s < self.prompt.end_s:
            return False
        pause_s = CALL_PAUSE_S if self._asked in CALLS else PAUSE_S
        return self._asked in HAND_ACTIONS or self._at_s - self._loud_s >= pause_s

    def _look(self, *, last: bool = False) -> Response | None:
        clip = self._recent.clip(self._after_s - BEFORE_S, self._at_s)
        found = inspect(clip, self._asked, self._after_s, self._profile) if clip else None
        self._looked_s, self._began_s = self._at_s, None
        if clip is None or found is None or found.onset_s is None or found.onset_s > self.prompt.end_s:
            self._after_s = max(self._after_s, self._at_s - SHORTEST_AFTER_S)
            self._peak_db = 0.0
            return self._given_up() if self._at_s >= self.prompt.end_s else None
        if not (last or self._is_over(found.onset_s)):
            self._began_s = found.onset_s
            return None
        take = cut(clip, found.onset_s - BEFORE_S, found.onset_s + LONGEST_AFTER_S)
        response = Response(self.prompt, self._at_s, found.fault, found.onset_s, take, found.heard_as)
        if found.fault is None or not self._patient or found.fault == "two_at_once":
            return _own_toot(response)
        self._bad = self._bad or response
        self._after_s = max(found.onset_s + APART_S, self._at_s - SHORTEST_AFTER_S)
        self._peak_db = 0.0
        return None

    def _given_up(self) -> Response:
        return _own_toot(self._bad) if self._bad else Response(self.prompt, self._at_s)


def _own_toot(response: Response) -> Response:
    """Whatever a player does when asked for a toot is their toot, unless it surely is one of the other actions."""
    odd = response.fault == "wrong_action" and response.heard_as is None
    return replace(response, fault=None) if odd and response.prompt.action == RASPBERRY else response


class EyeResponses:
    """Finds the response by its gesture or its lips, where there is no microphone."""

    def __init__(self, prompt: Prompt, watcher: TakeWatcher) -> None:
        self.prompt, self._watcher = prompt, watcher

    def poll(self, *, last: bool = False) -> Response | None:
        prompt, now_s = self.prompt, self._watcher.now_s
        visible = prompt.action in ACTIONS and not prompt.stand_in
        t = self._watcher.first_sign_s(prompt.seat, prompt.action, prompt.start_s) if visible else None
        if t is not None and t <= prompt.end_s:
            return Response(prompt, now_s, None, t) if last or now_s >= t + SHORTEST_AFTER_S else None
        return Response(prompt, now_s) if last or now_s >= prompt.end_s + APART_S else None
