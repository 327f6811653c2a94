"""The report card. It grades the set-up and never a player, and offers one cure or none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from flipper.events import ACTIONS, HAND_ACTIONS, MOST_SEATS
from flipper.flaws import Flaw
from flipper.profile import Profile
from flipper.warmup.plans import missing_actions
from flipper.warmup.takes import CapturedTake, TakeSet
from flipper.words import action_words, listed

Part = Literal["hands", "lips", "sounds"]  # of the set-up: what the camera sees, and what the microphone hears
Grade = Literal["good", "poor", "off"]

FAIR_SHARE, GOOD_SHARE = 0.45, 0.7  # of the races awarded rightly, for two stars and for three
MOSTLY = 0.5  # a sense that catches fewer of the table's takes than this is set up badly
SPOIL_SOUND = {Flaw.DUCKING, Flaw.PUMPING, Flaw.SUPPRESSION, Flaw.THUMPS}

ALL_SET = "All set! Do it in the game just as you did it here."


@dataclass(frozen=True)
class Cure:
    words: str
    line: str | None = None  # what the dealer says of it


NOISY = Cure("There is a lot of talk in the room. Turn off the television or the radio.", "cure_noise")
HANDS = Cure("I miss some hands. Tilt the camera down, or put a cushion on a low seat.", "cure_hands_all")
LIPS = Cure("I miss some lips. Move the camera closer, and put a lamp beside it.", "cure_lips_all")
FAINT = Cure("Sounds reach me faintly. Move the microphone closer, away from any fan.", "cure_microphone")
NO_CAMERA = Cure("By ear alone I can't always tell who it was. Add a camera, or a second microphone.")
UNFOLLOWED = Cure("I see too little of who does what. Sit closer to the camera, and add light or a second microphone.")


@dataclass(frozen=True)
class ReportCard:
    parts: tuple[tuple[Part, Grade], ...]
    right_share: float  # of its races, the dealer expects to call so many by itself
    cure: Cure | None  # None where there is nothing to mend

    @property
    def stars(self) -> int:
        return 1 + (self.right_share >= FAIR_SHARE) + (self.right_share >= GOOD_SHARE)

    @property
    def hopeless(self) -> bool:
        return self.right_share < FAIR_SHARE

    @property
    def advice(self) -> str:
        return self.cure.words if self.cure else ALL_SET

    @property
    def hands_would_do_better(self) -> bool:
        """Whether to offer the deck that asks only for slaps and claps."""
        grades = dict(self.parts)
        return grades["hands"] == "good" and (grades.get("lips") == "poor" or grades["sounds"] == "off")


def report_card(
    actions: Sequence[str], take_set: TakeSet, profile: Profile | None, right_share: float, flaws: Sequence[Flaw] = ()
) -> ReportCard:
    """`flaws` come the most harmful first. There is no `profile` where nobody can be asked for what it lacks."""
    takes = [take for take in take_set.kept if take.action in ACTIONS and not take.stand_in]
    by_hand = [take for take in takes if take.action in HAND_ACTIONS]
    by_mouth = [take for take in takes if take.action not in HAND_ACTIONS]
    # Hands that are below the picture cost that seat every race, so one such seat is enough.
    hands_seen = all(_share_seen([take for take in by_hand if take.seat == seat]) for seat in range(MOST_SEATS))
    heard = {(take.seat, take.action) for take in takes if take.heard_as == take.action}
    clear = len(heard) >= MOSTLY * len({(take.seat, take.action) for take in takes})
    grades: dict[Part, Grade] = {
        "hands": _grade(take_set.has_picture, hands_seen),
        "lips": _grade(take_set.has_picture, _share_seen(by_mouth) >= MOSTLY),
        "sounds": _grade(take_set.has_sound, clear and not take_set.noisy and SPOIL_SOUND.isdisjoint(flaws)),
    }
    if set(actions) <= set(HAND_ACTIONS):
        del grades["lips"]

    def cures() -> Iterator[Cure]:
        players = profile.players if profile else ()
        if missing := [a for a in actions if any(missing_actions(player, [a]) for player in players)]:
            yield Cure(f"I have not heard everybody's {listed([*map(action_words, missing)])}. I will ask next time.")
        yield from [HANDS] * (grades["hands"] == "poor")
        yield from (Cure(flaw.words) for flaw in flaws)
        yield from [NOISY if take_set.noisy else FAINT] * (grades["sounds"] == "poor")
        yield from [LIPS] * (grades.get("lips") == "poor")
        yield from [NO_CAMERA] * (not take_set.has_picture and right_share < GOOD_SHARE)
        yield from [UNFOLLOWED] * (right_share < FAIR_SHARE)

    return ReportCard(tuple(grades.items()), right_share, next(cures(), None))


def _share_seen(takes: Sequence[CapturedTake]) -> float:
    seen = [take.seen is not None and take.seen.seat_seen == take.seat for take in takes]
    return sum(seen) / len(seen) if seen else 1.0


def _grade(works: bool, well: bool) -> Grade:
    return "off" if not works else "good" if well else "poor"
