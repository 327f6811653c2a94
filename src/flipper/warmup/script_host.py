"""The warm-up from a recording, whose script says who was asked for what."""

from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING

from flipper.events import Frame, Source, inputs_of
from flipper.formats.script import OWN_SOUND, Prompt, Script
from flipper.fusion.lag import LAGS_S
from flipper.profile import Player, Profile
from flipper.warmup.plans import STAND_IN_ACTIONS
from flipper.warmup.responses import APART_S, Response
from flipper.warmup.seen_takes import REACH_S
from flipper.warmup.takes import FEWEST_FOR_A_STAND_IN, MOST_TAKES, CapturedTake, TakeSet
from flipper.warmup.warmup import WarmUp, WarmUpResult
from flipper.words import action_words

if TYPE_CHECKING:
    from flipper.sight.models import Models

SETTLES_S = 1.0  # of looking, before the eye knows a mouth at rest
_FAULTS = {
    "silence": "no take was found",
    "wrong_action": "that was some other sound",
    "two_at_once": "there were two sounds at once",
}


def calibrate_from(
    source: Source,
    script: Script,
    models: "Models | None",
    profile: Profile | None = None,
    *,
    equal_columns: bool = False,
) -> WarmUpResult:
    """Starts from `profile`, which has the script's number of seats, or else from a table that has had no warm-up."""
    warm_up = WarmUp(
        profile or Profile.plain(script.seats),
        ScriptHost(script),
        sound=source.has_sound,
        models=models,
        equal_columns=equal_columns,
    )
    try:
        for item in inputs_of(source):
            if isinstance(item, Frame):
                warm_up.watch_for(_actions_near(script, item.t))
            warm_up.push(item)
            if warm_up.outcome:
                break
        warm_up.finish()
    finally:
        warm_up.close()
    assert warm_up.outcome is not None
    return warm_up.outcome


def _actions_near(script: Script, t: float) -> set[str]:
    early_s, late_s = REACH_S
    return {one.action for one in script.prompts if one.start_s + early_s - SETTLES_S <= t <= one.end_s + late_s}


def fresh_start(seats: int, standing: Profile | None) -> Profile:
    """Nothing measured, but with the names and settings that somebody chose in the profile that is being replaced."""
    plain = Profile.plain(seats)
    if standing is None:
        return plain
    chosen = [Player(one.name, one.colour, one.animal, one.sensitivity, age=one.age) for one in standing.players]
    return replace(standing, players=(*chosen[:seats], *plain.players[len(chosen) :]), room=plain.room)


class ScriptHost:
    recorded = True
    card_actions = clappers = ()
    quiet_s = 2.0

    def __init__(self, script: Script) -> None:
        self._prompts = deque(script.prompts)
        self._failed: list[Response] = []
        self._other_sounds: dict[tuple[int, str], list[CapturedTake]] = {}  # by seat and the action asked for
        self._now_s = 0.0
        self._over_s = max(prompt.end_s for prompt in script.prompts) + float(LAGS_S[-1])  # the camera may be late

    @property
    def done(self) -> bool:
        return not self._prompts and self._now_s >= self._over_s

    def prompt(self, now_s: float, take_set: TakeSet) -> Prompt | None:
        self._now_s = now_s
        return self._prompts[0] if self._prompts and self._prompts[0].start_s <= now_s else None

    def answer(self, response: Response, take: CapturedTake | None, take_set: TakeSet) -> list[object]:
        self._prompts.popleft()
        if take and self._prompts and self._prompts[0].start_s < take.onset_s + APART_S:
            # Prompts that overlap must not share one sound.
            self._prompts[0] = replace(self._prompts[0], start_s=take.onset_s + APART_S)
        if take and response.fault is None:
            take_set.keep(take)
            return []
        self._failed.append(replace(response, clip=None))
        if take and response.fault == "wrong_action":
            others = self._other_sounds.setdefault((take.seat, take.action), [])
            others += [replace(take, stand_in=OWN_SOUND)][: MOST_TAKES - len(others)]
        return []

    def hand_raised(self, seat: int) -> None:
        """Nobody in a recording is asking for anything."""

    def sound_lost(self) -> None:
        """A recording cannot ask again."""

    def conclude(self, take_set: TakeSet) -> list[str]:
        said = self._adopt_stand_ins(take_set) + _vet_taught_sounds(take_set)
        kept_s = {take.onset_s for take in take_set.kept}
        for response in self._failed:
            if response.onset_s not in kept_s:
                prompt = response.prompt
                why = f"that was a {action_words(response.heard_as)}" if response.heard_as else ""
                why = why if why and response.fault == "wrong_action" else _FAULTS[response.fault or "silence"]
                said.append(f"Left out {_whose(prompt.seat, prompt.action)} at {prompt.start_s:.1f} s: {why}.")
        if self._prompts:
            said.append(f"The file ends at {self._now_s:.1f} s, before {len(self._prompts)} of the script's prompts.")
        return said

    def _adopt_stand_ins(self, take_set: TakeSet) -> list[str]:
        said = []
        for (seat, action), others in self._other_sounds.items():
            good = take_set.of(seat, action)
            usual = len(others) >= FEWEST_FOR_A_STAND_IN and len(others) > len(good)
            if usual and action in STAND_IN_ACTIONS and take_set.objection(others) is None:
                take_set.drop(good)
                take_set.kept += others
                said.append(f"Learned {_whose(seat, action)} as a stand-in: it is always some other sound.")
        return said


def _vet_taught_sounds(take_set: TakeSet) -> list[str]:
    said = []
    for examples in take_set.new_sounds():
        first = examples[0]
        if objection := take_set.objection(examples):
            take_set.drop(examples)
            name = f"the stand-in for {_whose(first.seat, first.action)}" if first.stand_in else f'"{first.action}"'
            said.append(f"Refused {name}. {objection}")
        elif first.stand_in:  # one player has one way to do an action
            take_set.drop([take for take in take_set.of(first.seat, first.action) if not take.stand_in])
    return said


def _whose(seat: int, action: str) -> str:
    return f"seat {seat}'s {action}"
