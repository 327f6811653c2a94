"""Foretells how a table's races will be judged, from what its warm-up showed. docs/figures.md says how well."""

from dataclasses import dataclass

import numpy as np

from flipper.events import ACTIONS
from flipper.fusion.measurements import shown_takes
from flipper.hearing.seats import survey
from flipper.profile import Player, Profile

# Set by eye on the bench's tracks.
TOLD_FROM_A_RIVAL = 0.92  # how often a winner whom the dealer follows is told from one rival. The rest are near ties
BY_PLACE, BY_VOICE_ALONE = 0.78, 0.08  # how much of a player the ear can follow without the eye
LOST_AS_WRONG, LOST_AS_MISSED = 0.07, 0.03  # of the races that are not awarded rightly


@dataclass(frozen=True)
class Forecast:
    takes: int
    seats: tuple[float, ...]  # for each, the share of its own wins that it will be awarded

    @property
    def right_share(self) -> float:
        return float(np.mean(self.seats))

    def as_json(self) -> dict[str, object]:
        """The line that `flipper calibrate --json` prints."""
        lost = 1 - self.right_share
        shares = {"wrong": LOST_AS_WRONG, "photo_finish": 1 - LOST_AS_WRONG - LOST_AS_MISSED, "missed": LOST_AS_MISSED}
        return {
            "races": self.takes,
            "right": round(self.right_share, 3),
            **{name: round(share * lost, 3) for name, share in shares.items()},
            "seats": [{"right": round(own, 3), "robbed": round(LOST_AS_WRONG * (1 - own), 3)} for own in self.seats],
        }


def forecast(profile: Profile, takes: int, *, sound: bool, picture: bool) -> Forecast:
    by_ear = 0.0 if not sound else BY_PLACE if survey(profile).cues - {"voice"} else BY_VOICE_ALONE
    followed = np.array([1 - (1 - by_ear) * (1 - picture * _seen_share(player)) for player in profile.players])
    # A win is plain where the winner is followed, or else all the rivals are.
    plain = np.sqrt((followed + followed.mean()) / 2) if profile.seats > 1 else np.ones(1)
    return Forecast(takes, tuple((TOLD_FROM_A_RIVAL ** (profile.seats - 1) * plain).tolist()))


def _seen_share(player: Player) -> float:
    shown = np.concatenate([shown_takes(action).of(player) for action in ACTIONS])
    return float(shown.mean()) if len(shown) else 1.0
