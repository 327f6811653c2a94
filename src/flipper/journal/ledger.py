"""The evening's scores, and the automatic handicaps that follow from who has been finishing first."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from flipper.journal.cup import Cup
from flipper.rules.common import with_item
from flipper.settings.settings import MOST_HANDICAP_S

# A race ends at its first finish, so slower players' times are mostly unknown, and only who won is used. Each pile
# adds a step to its winner's handicap. Handicaps also fade, so that a quicker player still wins more often.
# Both numbers were chosen on simulated players with reaction times of 600, 700, 900 and 900 ms.
HANDICAP_STEP_S = 0.08
HANDICAP_FADE = 0.04  # the share forgotten at each pile
LOSING_RUN = 4  # piles for each seat: with equal players, a given one wins none of so many about once in 100


@dataclass(frozen=True)
class Score:
    """One player's evening."""

    name: str
    games: int = 0  # won
    piles: int = 0
    fastest_s: float | None = None  # from a reveal to their finish, without any handicap


@dataclass(frozen=True)
class Ledger:
    """Frozen, so that taking back an award is going back to the ledger before it."""

    scores: tuple[Score, ...]  # by seat, and then those who have left
    leads_s: tuple[float, ...]  # by seat: how far ahead of the table they seem to be
    dry_runs: tuple[int, ...]  # by seat: the piles raced for since their last
    cup: Cup = Cup()  # noqa: RUF009 - it is frozen

    @classmethod
    def new(cls, names: Sequence[str]) -> "Ledger":
        return cls((), (), ()).reseated(names)

    def reseated(self, names: Sequence[str]) -> "Ledger":
        """Each player's figures follow them to their new seat."""
        unseated = dict(enumerate(self.scores))
        scores, leads_s = [], []
        for name in names:
            was = next((place for place, score in unseated.items() if score.name == name), len(self.scores))
            scores.append(unseated.pop(was, Score(name)))
            leads_s.append(self.leads_s[was] if was < len(self.leads_s) else 0.0)
        left = [score for score in unseated.values() if score != Score(score.name)]
        return Ledger((*scores, *left), tuple(leads_s), (0,) * len(names))

    def merged(self, other: "Ledger") -> "Ledger":
        """With each person's better figures from `other`, which may have continued this ledger or begun afresh."""
        others = {score.name: score for score in other.scores}
        scores = [_better(score, others.pop(score.name, score)) for score in self.scores]
        return replace(self, scores=(*scores, *(score for score in others.values() if score != Score(score.name))))

    def with_pile(self, winner: int, racers: Collection[int], *, handicapped: bool) -> "Ledger":
        leads_s, dry_runs = list(self.leads_s), list(self.dry_runs)
        for seat in racers:
            dry_runs[seat] = 0 if seat == winner else dry_runs[seat] + 1
            if handicapped:
                leads_s[seat] += HANDICAP_STEP_S * ((seat == winner) - 1 / len(racers)) - HANDICAP_FADE * leads_s[seat]
        score = replace(self.scores[winner], piles=self.scores[winner].piles + 1)
        scores = with_item(self.scores, winner, score)
        return replace(self, scores=scores, leads_s=tuple(leads_s), dry_runs=tuple(dry_runs))

    def with_pile_moved(self, giver: int, taker: int) -> "Ledger":
        moved = {giver: -1, taker: 1}
        scores = (replace(score, piles=score.piles + moved.get(seat, 0)) for seat, score in enumerate(self.scores))
        return replace(self, scores=tuple(scores))

    def with_reaction(self, seat: int, reaction_s: float) -> "Ledger":
        score = self.scores[seat]
        if score.fastest_s is not None and score.fastest_s <= reaction_s:
            return self
        return replace(self, scores=with_item(self.scores, seat, replace(score, fastest_s=reaction_s)))

    def with_game(self, champions: Collection[int]) -> "Ledger":
        scores = (replace(score, games=score.games + (seat in champions)) for seat, score in enumerate(self.scores))
        return replace(self, scores=tuple(scores))

    def handicap_s(self, seat: int, assumed_s: Sequence[float] | None = None) -> float:
        """`assumed_s` is how far ahead each seat was taken to be before any pile."""
        leads_s = [lead_s + (assumed_s[other] if assumed_s else 0.0) for other, lead_s in enumerate(self.leads_s)]
        return min(leads_s[seat] - min(leads_s), MOST_HANDICAP_S)

    @property
    def struggling(self) -> int | None:
        longest = max(self.dry_runs)
        return self.dry_runs.index(longest) if longest >= LOSING_RUN * len(self.dry_runs) else None


def _better(one: Score, other: Score) -> Score:
    fastest_s = min((score.fastest_s for score in (one, other) if score.fastest_s is not None), default=None)
    return Score(one.name, max(one.games, other.games), max(one.piles, other.piles), fastest_s)
