"""The report card: the rehearsal in a child's words, and one cure for whoever the dealer follows worst."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from flipper.events import ACTIONS, HAND_ACTIONS
from flipper.profile import Player, Profile
from flipper.warmup.measurements import Score, rehearsed, shown_actions
from flipper.warmup.rehearsal import Rehearsal
from flipper.warmup.takes import TakeSet
from flipper.words import action_words

# The shares of their own wins that a player must be awarded, for two stars and for three.
FAIR_SHARE, GOOD_SHARE = 0.4, 0.7
NEARLY_ALL = 0.85
MOSTLY = 0.5  # a sense that catches fewer of a player's takes than this is the cause of their trouble
OWN_FIGURE_WORTH = 3  # races. An action is raced only a few times, so its stars lean on the player's whole figure

ALL_SET = "All set! Do it in the game just as you did it here."


@dataclass(frozen=True)
class Mark:
    """One player's one action."""

    known: bool
    stars: int | None = None  # 1 to 3; None if it has never been rehearsed
    stand_in: bool = False


@dataclass(frozen=True)
class Cure:
    words: str
    kind: Literal["missing", "hands", "louder", "apart", "lift", "closer", "lips"]
    retry: tuple[int, str] | None = None  # the seat and the action that are worth another try


@dataclass(frozen=True)
class ReportCard:
    actions: tuple[str, ...]
    marks: Mapping[tuple[int, str], Mark]  # by seat and action, for every seat and all of `actions`
    spotted: tuple[str, ...]  # by seat: ends the sentence "When you're first, I spot it"; empty if not rehearsed
    cure: Cure | None  # None where all is well
    mouths_alike: bool  # the table would do better with slaps and claps only

    @property
    def advice(self) -> str:
        return self.cure.words if self.cure else ALL_SET

    def worth_repeating(self, seat: int) -> str | None:
        """The action that this player is asked for again if they hold up a hand."""
        if self.cure and self.cure.retry and self.cure.retry[0] == seat:
            return self.cure.retry[1]
        marks = ((action, self.marks[seat, action]) for action in self.actions)
        return next((action for action, mark in marks if not mark.known or mark.stars == 1), None)


def report_card(actions: Sequence[str], take_set: TakeSet, rehearsal: Rehearsal, profile: Profile) -> ReportCard:
    """`profile` is the one that remembers this rehearsal."""
    marks = {
        (seat, action): _mark(player, action, profile)
        for seat, player in enumerate(profile.players)
        for action in actions
    }
    by_mouth = [score for (_, action), score in rehearsal.actions.items() if action in set(ACTIONS) - {*HAND_ACTIONS}]
    mouths_alike = bool(by_mouth) and profile.seats > 1 and sum(by_mouth, Score()).right_share < FAIR_SHARE
    cure = _missing(marks, profile) or _cure_for_weakest(take_set, rehearsal, profile, mouths_alike)
    scores = rehearsal.seats if not set(actions) <= set(ACTIONS) else map(rehearsed, profile.players)
    return ReportCard(tuple(actions), marks, tuple(map(_how_often, scores)), cure, mouths_alike)


def _mark(player: Player, action: str, profile: Profile) -> Mark:
    if action not in (shown_actions(player) if action in ACTIONS else profile.room.taught):
        return Mark(known=False)
    score, stand_in = rehearsed(player, action), action in player.stand_ins
    if score is None:
        return Mark(True, None, stand_in)
    usual = (rehearsed(player) or score).right_share
    share = (score.right + OWN_FIGURE_WORTH * usual) / (score.races + OWN_FIGURE_WORTH)
    return Mark(True, 1 + (share >= FAIR_SHARE) + (share >= GOOD_SHARE), stand_in)


def _how_often(score: Score | None) -> str:
    if score is None or not score.races:
        return ""
    words = ((NEARLY_ALL, "nearly always"), (GOOD_SHARE, "most times"), (FAIR_SHARE, "half the time"), (0, "not often"))
    return next(said for least, said in words if score.right_share >= least)


def _missing(marks: Mapping[tuple[int, str], Mark], profile: Profile) -> Cure | None:
    for (seat, action), mark in marks.items():
        if not mark.known:
            return Cure(
                f"I don't know {profile.players[seat].name}'s {action_words(action)} yet.", "missing", (seat, action)
            )
    return None


def _cure_for_weakest(take_set: TakeSet, rehearsal: Rehearsal, profile: Profile, mouths_alike: bool) -> Cure | None:
    """Hidden hands come first, since they cost a player most and are the easiest to mend."""
    ranked = sorted((score.right_share, seat) for seat, score in enumerate(rehearsal.seats) if score.races)
    for share, seat in ranked:
        unseen = _unseen(take_set, seat, HAND_ACTIONS)
        if unseen and share < NEARLY_ALL:
            return Cure(
                f"I can't see {profile.players[seat].name}'s hands. Sit on a cushion!", "hands", (seat, unseen[-1])
            )
    if not ranked or (ranked[0][0] >= GOOD_SHARE and not mouths_alike):
        return None
    seat = ranked[0][1]
    _, action = min((score.right_share, action) for (own, action), score in rehearsal.actions.items() if own == seat)
    player, retry = profile.players[seat], (seat, action)
    name, deed = player.name, "own noise" if action in player.stand_ins else action_words(action)
    heard = rehearsal.records[retry].heard if retry in rehearsal.records else None
    if take_set.has_sound and heard and heard.hits < MOSTLY * heard.trials:
        return Cure(f"I can hardly hear {name}'s {deed}. Make it big and sudden!", "louder", retry)
    if not take_set.has_picture:
        whose = "whose whistle or toot is whose" if mouths_alike else f"{name}'s {deed} from the others"
        return Cure(f"I can't always tell {whose}. Sit further apart, or add a microphone!", "apart")
    if action in HAND_ACTIONS and action not in player.stand_ins:
        return Cure(f"{name}, lift your hands high when you {deed}, where I can see them!", "lift", retry)
    if mouths_alike:
        return Cure("I can't tell whose whistle or toot is whose. Sit closer to the camera!", "closer", retry)
    return Cure(f"I can't see {name}'s lips well. Look at me, and keep your hands down!", "lips", retry)


def _unseen(take_set: TakeSet, seat: int, actions: Sequence[str]) -> list[str]:
    """The actions of this player's takes, if the camera missed most of those takes."""
    takes = [take for action in actions for take in take_set.of(seat, action) if take.seen and not take.stand_in]
    missed = [take.action for take in takes if take.seen and take.seen.seat_seen != seat]
    return missed if len(missed) > MOSTLY * len(takes) else []
