"""How often the dealer agreed with the table: the one measure of it that a real family can take."""

from collections.abc import Iterable
from dataclasses import dataclass

from flipper.events import Verdict
from flipper.recording.reader import Recording


@dataclass(frozen=True)
class Agreement:
    awards: int  # verdicts that name a winner, of races on which the table's view is known
    agreed: int
    photo_finishes: int
    picked: int  # photo finishes that the table settled by a pick or an overruling
    likeliest_picked: int  # of those, the ones that went to the dealer's likeliest seat

    def words(self) -> str:
        said = "The dealer named no winner that the table could dispute."
        if self.awards:
            said = f"The table agreed with {self.agreed} of the dealer's {self.awards} awards"
            said += f" ({self.agreed / self.awards:.0%})."
        if self.photo_finishes:
            said += f" Photo finishes: {self.photo_finishes}."
        if self.picked:
            said += f" The table settled {self.picked}, and chose the dealer's likeliest in {self.likeliest_picked}."
        return said


def agreement(recording: Recording, verdicts: Iterable[Verdict]) -> Agreement:
    """An award that the table let stand counts as its view. One that it took back says only who did not win."""
    views = _views(recording)
    awards: list[bool] = []
    picks: list[bool] = []
    photo_finishes = 0
    for verdict in verdicts:
        view = views.get(verdict.round)
        photo_finishes += verdict.why == "photo_finish"
        if verdict.why == "photo_finish" and view is not None:
            picks.append(verdict.chances[view] == max(verdict.chances))
        elif verdict.winner is not None and view is not None:
            awards.append(verdict.winner == view)
        elif (
            verdict.winner is not None
            and verdict.round in views
            and verdict.winner == recording.verdicts[verdict.round].winner
        ):
            awards.append(False)
    return Agreement(len(awards), sum(awards), photo_finishes, len(picks), sum(picks))


def _views(recording: Recording) -> dict[int, int | None]:
    """By round: who the table held to be first, or None where it took the award back."""
    views: dict[int, int | None] = {}
    later_caller: set[int] = set()  # rounds in which a second call was heard; a correction is then about that one
    for ruled in recording.rulings:
        if ruled.kind == "correction":
            if ruled.round not in later_caller:
                views[ruled.round] = ruled.seat
        elif ruled.round not in views:
            views[ruled.round] = ruled.seat
        elif ruled.kind == "call" and ruled.how != "void":
            later_caller.add(ruled.round)
    return views
