"""How often the table let the dealer's awards stand: the one measure of the dealer that a real family can take."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

from flipper.events import Verdict
from flipper.journal.entries import Judged


@dataclass(frozen=True)
class Ruled:
    """What the table did about a race: "award", "call" or "correction"."""

    kind: str
    round: int
    seat: int | None  # None: taken back
    how: str = ""  # of an award, as in `Awarded`; or a call's result
    pile: int = 0
    t: float = 0.0


@dataclass(frozen=True)
class Agreement:
    awards: int = 0  # verdicts that name a winner, of races on which the table's view is known
    agreed: int = 0  # those that nobody disputed, whether or not they were right
    photo_finishes: int = 0
    picked: int = 0  # photo finishes that the table settled by a pick or an overruling
    likeliest_picked: int = 0  # of those, the ones that went to the dealer's likeliest seat

    def __add__(self, other: "Agreement") -> "Agreement":
        return Agreement(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def words(self) -> str:
        said = "The dealer named no winner that the table could dispute."
        if self.awards:
            said = f"The table let {self.agreed} of the dealer's {self.awards} awards stand"
            said += f" ({self.agreed / self.awards:.0%}). An award that nobody disputed counts as agreed, right or not."
        if self.photo_finishes:
            said += f" Photo finishes: {self.photo_finishes}."
        if self.picked:
            said += f" The table settled {self.picked}, and chose the dealer's likeliest in {self.likeliest_picked}."
        return said


def judged(verdict: Verdict, places: Sequence[int]) -> Judged | None:
    """`places` is by seat. None where nobody finished."""
    if verdict.winner is not None:
        return Judged(verdict.round, places[verdict.winner])
    likeliest = tuple(places[seat] for seat, chance in enumerate(verdict.chances) if chance == max(verdict.chances))
    return Judged(verdict.round, None, likeliest) if verdict.why == "photo_finish" else None


def agreement(rulings: Iterable[Ruled], verdicts: Iterable[Judged], as_played: Iterable[Judged]) -> Agreement:
    """An award that the table let stand counts as its view. One that it took back says only who did not win."""
    views, first_named = _views(rulings), {verdict.race: verdict.winner for verdict in as_played}
    awards: list[bool] = []
    picks: list[bool] = []
    photo_finishes = 0
    for verdict in verdicts:
        view = views.get(verdict.race)
        if verdict.winner is None:
            photo_finishes += 1
            picks += [] if view is None else [view in verdict.likeliest]
        elif view is not None:
            awards.append(verdict.winner == view)
        elif verdict.race in views and verdict.winner == first_named.get(verdict.race):
            awards.append(False)
    return Agreement(len(awards), sum(awards), photo_finishes, len(picks), sum(picks))


def _views(rulings: Iterable[Ruled]) -> dict[int, int | None]:
    """By round: who the table held to be first, or None where it took the award back."""
    views: dict[int, int | None] = {}
    later_caller: set[int] = set()  # rounds in which a second call was heard; a correction is then about that one
    for ruled in rulings:
        if ruled.kind == "correction":
            if ruled.round not in later_caller:
                views[ruled.round] = ruled.seat
        elif ruled.how == "shared":  # the table was not asked
            continue
        elif ruled.round not in views:
            views[ruled.round] = ruled.seat
        elif ruled.kind == "call" and ruled.how != "void":
            later_caller.add(ruled.round)
    return views
