"""The evening's scores, and the automatic handicaps that follow from who has been finishing first."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from flipper.journal.cup import Cup, points_for
from flipper.journal.entries import Carried, Result
from flipper.journal.game_log import FORGOTTEN, GameLog
from flipper.profile import name_key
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
class _Account:
    score: Score
    lead_s: float = 0.0  # how far ahead of the table they seem to be
    dry_run: int = 0  # the piles raced for since their last
    cup_points: tuple[int, ...] = ()  # for each game of the cup, as far as the last that they played


@dataclass(frozen=True)
class Ledger:
    """What an evening's logs add up to. It is by person, so each one's figures follow them to any seat."""

    accounts: tuple[_Account, ...] = ()  # by seat, and then those who have left
    seats: int = 0

    @classmethod
    def new(cls, names: Sequence[str]) -> "Ledger":
        return cls().reseated(names)

    @property
    def scores(self) -> tuple[Score, ...]:
        """By seat, and then those who have left with something to show."""
        scores = [account.score for account in self.accounts]
        return (*scores[: self.seats], *(score for score in scores[self.seats :] if score != Score(score.name)))

    @property
    def cup(self) -> Cup:
        by_seat = [account.cup_points for account in self.accounts[: self.seats]]
        games = range(self._cup_games)
        return Cup(tuple(tuple(points[game] if game < len(points) else 0 for points in by_seat) for game in games))

    @property
    def struggling(self) -> int | None:
        dry_runs = [account.dry_run for account in self.accounts[: self.seats]]
        return dry_runs.index(max(dry_runs)) if max(dry_runs) >= LOSING_RUN * self.seats else None

    @property
    def _cup_games(self) -> int:
        return max((len(account.cup_points) for account in self.accounts), default=0)

    def handicap_s(self, seat: int, assumed_s: Sequence[float] | None = None) -> float:
        """`assumed_s` is how far ahead each seat was taken to be before any pile."""
        seated = enumerate(self.accounts[: self.seats])
        leads_s = [account.lead_s + (assumed_s[other] if assumed_s else 0.0) for other, account in seated]
        return min(leads_s[seat] - min(leads_s), MOST_HANDICAP_S)

    def reseated(self, names: Sequence[str]) -> "Ledger":
        others = {name_key(each.score.name): each for each in self.accounts if each.score.name != FORGOTTEN}
        seated = [others.pop(name_key(name), _Account(Score(name))) for name in names]
        return Ledger((*seated, *others.values()), len(names))

    def with_new_cup(self) -> "Ledger":
        return replace(self, accounts=tuple(replace(account, cup_points=()) for account in self.accounts))

    def with_log(self, log: GameLog, *, in_cup: bool = False) -> "Ledger":
        """Its seats stay as they are. `in_cup` says that the game is one of the cup that is being played."""
        ledger, standing = self.reseated(log.names), log.standing
        for entry in log.entries:
            if isinstance(entry, Carried):
                ledger = ledger._with_carried(entry, in_cup=in_cup)
        for pile in standing.piles:
            ledger = ledger.with_pile(pile.place, pile.racers, handicapped=pile.handicapped)
        for raced in standing.races.values():
            ledger = ledger._with_finish(raced.place, raced.finish_s)
        if standing.result:
            ledger = ledger._with_result(standing.result, in_cup=in_cup)
        return ledger.reseated([account.score.name for account in self.accounts[: self.seats]])

    def with_pile(self, winner: int, racers: Collection[int], *, handicapped: bool) -> "Ledger":
        accounts = list(self.accounts)
        for seat in {*racers, winner}:
            own, won = accounts[seat], seat == winner
            step_s = HANDICAP_STEP_S * (won - 1 / len(racers)) - HANDICAP_FADE * own.lead_s if handicapped else 0.0
            score = replace(own.score, piles=own.score.piles + 1) if won else own.score
            accounts[seat] = _Account(score, own.lead_s + step_s, 0 if won else own.dry_run + 1, own.cup_points)
        return Ledger(tuple(accounts), self.seats)

    def _with_finish(self, seat: int, finish_s: float | None) -> "Ledger":
        score = self.accounts[seat].score
        if finish_s is None or (score.fastest_s is not None and score.fastest_s <= finish_s):
            return self
        return self._with(seat, score=replace(score, fastest_s=finish_s))

    def _with_result(self, result: Result, *, in_cup: bool) -> "Ledger":
        ledger, played = self, self._cup_games
        for seat, cards in result.cards.items():
            own = self.accounts[seat]
            missed = (0,) * (played - len(own.cup_points))
            points = (*own.cup_points, *missed, points_for(cards, result.cards.values())) if in_cup else own.cup_points
            score = replace(own.score, games=own.score.games + (seat in result.champions))
            ledger = ledger._with(seat, score=score, cup_points=points)
        return ledger

    def _with_carried(self, carried: Carried, *, in_cup: bool) -> "Ledger":
        own = self.accounts[carried.place]
        return self._with(
            carried.place,
            score=replace(own.score, games=own.score.games + carried.games, piles=own.score.piles + carried.piles),
            lead_s=carried.lead_s,
            dry_run=carried.dry_run,
            cup_points=carried.cup_points if in_cup else own.cup_points,
        )._with_finish(carried.place, carried.fastest_s)

    def _with(self, seat: int, **changes: Any) -> "Ledger":
        return Ledger(with_item(self.accounts, seat, replace(self.accounts[seat], **changes)), self.seats)
