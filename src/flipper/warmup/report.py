"""The report card. Each take is marked by a profile that was fitted without it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from flipper.events import ACTIONS, HAND_ACTIONS
from flipper.fusion.clues import Clues
from flipper.fusion.lag import USUAL_LAG_S
from flipper.fusion.spotting import deed_of_sound
from flipper.profile import Profile
from flipper.warmup.plans import newcomers
from flipper.warmup.takes import CapturedTake, TakeSet
from flipper.words import action_words, listed

FOLDS = 3
GOOD_SHARE = 0.7

MOUTHS_ALIKE = (
    "I can't tell whose whistle or toot is whose. Sit closer to the camera, add a second microphone,"
    " or play with slaps and claps only."
)


@dataclass(frozen=True)
class Mark:
    """One player's takes of one action."""

    takes: int
    heard: int  # as that action; or seen, where there is no microphone
    placed: int  # heard, and given to the right seat by sound or by sight


@dataclass(frozen=True)
class ReportCard:
    marks: Mapping[tuple[int, str], Mark]  # by seat and action
    advice: str
    mouths_alike: bool

    @property
    def actions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(action for _, action in self.marks))


def report_card(take_set: TakeSet, profile: Profile) -> ReportCard:
    takes: Counter[tuple[int, str]] = Counter()
    heard, placed = takes.copy(), takes.copy()
    folds: list[list[CapturedTake]] = [[] for _ in range(FOLDS)]
    for take in take_set.kept:
        # Staggered by seat, so that a table with one take each is still fitted on some of them.
        folds[(takes[take.seat, take.action] + take.seat) % FOLDS].append(take)
        takes[take.seat, take.action] += 1
    for fold in filter(None, folds):
        fitted = take_set.learn([take for take in take_set.kept if take not in fold])
        for take in fold:
            was_heard, was_placed = _mark(take, fitted)
            heard[take.seat, take.action] += was_heard
            placed[take.seat, take.action] += was_placed
    marks = {key: Mark(count, heard[key], placed[key]) for key, count in takes.items()}
    mouths = [mark for (_, action), mark in marks.items() if action in ACTIONS and action not in HAND_ACTIONS]
    alike = sum(mark.placed for mark in mouths) < GOOD_SHARE * sum(mark.heard for mark in mouths)
    return ReportCard(marks, MOUTHS_ALIKE if alike else _advice(marks, take_set, profile), alike)


def _mark(take: CapturedTake, fitted: Profile) -> tuple[bool, bool]:
    """Whether the take is heard, and whether it is given to its player, as the game would list it."""
    if take.clip is None:
        return True, take.seen is not None and take.seen.seat_seen == take.seat
    actions = tuple(sorted({*ACTIONS, take.action}))
    sounds = take.sounds(fitted)
    clues = Clues(sounds)
    if seen := take.seen:
        lag_s = USUAL_LAG_S if fitted.room.camera_lag_s is None else fitted.room.camera_lag_s
        clues = Clues(
            sounds,
            gestures=[replace(gesture, t=gesture.t - lag_s) for gesture in seen.gestures],
            lips=[replace(lips, t=lips.t - lag_s) for lips in seen.lips],
            seen_until_s=take.clip.end_s,
        )
    deeds = (deed_of_sound(sound, clues, fitted, actions) for sound in sounds)
    seats = [deed.seat for deed in deeds if deed and deed.action == take.action]
    return bool(seats), take.seat in seats


def _advice(marks: Mapping[tuple[int, str], Mark], take_set: TakeSet, profile: Profile) -> str:
    """The one thing that would help most."""
    (seat, action), worst = min(marks.items(), key=lambda item: (item[1].placed / item[1].takes, item[1].heard))
    player = profile.players[seat]
    name, deed = player.name, "own noise" if action in player.stand_ins else action_words(action)
    watched = any(take.seen for take in take_set.kept)
    if absent := [profile.players[seat].name for seat in newcomers(profile)]:
        return f"I hardly know {listed(absent)} yet. Do the warm-up when everybody is ready."
    if worst.placed >= GOOD_SHARE * worst.takes or worst.placed >= max(2, worst.takes - 1):
        return "All set! Do it in the game just as you did it here."
    if worst.heard < GOOD_SHARE * worst.takes:
        return f"{name}, make your {deed} big and sudden, or raise its sensitivity under Tuning."
    if not watched:
        return f"I can hear {name}'s {deed}, but may give it to another. A camera or a second microphone would help."
    if action in HAND_ACTIONS and action not in player.stand_ins:
        return f"{name}, lift your hands high when you {deed}, where the camera can see them."
    return f"{name}, face the camera for your {deed}, and keep your hands away from your mouth."
