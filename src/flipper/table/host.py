"""What a kind of game gives the table. Flips, disputes, pauses, scores and saving are shared."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from flipper.events import ACTIONS, Cards, Input
from flipper.profile import Profile
from flipper.rules.common import Game, Outcome
from flipper.table.disputes import Win
from flipper.table.happenings import Awarded, Corrected
from flipper.table.ledger import Ledger
from flipper.table.parts import Parts
from flipper.table.settings import Settings
from flipper.table.stage import Flow
from flipper.table.view import Board, SeatView
from flipper.table.waiting import show_result


@dataclass(frozen=True)
class Correctable:
    """The last award or wrong call, which the table may correct."""

    number: int  # of its race
    racers: tuple[int, ...]
    ledger: Ledger  # before it
    award: Awarded | None  # None for a wrong call


class Host(ABC):
    """Hosts one game. `game` is the state to resume, and `save` stores one after each pile."""

    counts_games: ClassVar[bool] = True  # whether its champion scores a game
    reads_cards: ClassVar[bool] = False  # whether the engine is to watch for printed cards

    def __init__(self, parts: Parts, save: Callable[[Game], None], game: Game | None = None) -> None:
        self.parts, self.stage, self.save = parts, parts.stage, save
        self.correctable: Correctable | None = None
        self.begin(game)

    @staticmethod
    def listen_for(settings: Settings, profile: Profile) -> tuple[str, ...]:
        return ACTIONS

    @abstractmethod
    def begin(self, game: Game | None) -> None:
        """Takes up that game, or deals a new one."""

    @abstractmethod
    def play(self) -> Flow[Outcome]:
        """Plays on from the present state to the end. After a correction it is dropped, and called afresh."""

    @abstractmethod
    def board(self) -> Board:
        """The cards as they lie now."""

    def receive(self, item: Input) -> Input:
        """Sees each input, and gives what the engine is to have."""
        return item

    def see_cards(self, seen: Cards) -> None:  # noqa: B027
        """Only a host that `reads_cards` is told."""

    def take_back(self, seat: int | None) -> None:
        """Undoes the last award or wrong call in the cards, and gives the award to `seat`, if any."""
        raise NotImplementedError

    def seat(self, seat: int, **cards: Any) -> SeatView:
        stage, results = self.stage, self.parts.races.current
        return SeatView(
            stage.players[seat],
            handicap_s=self.parts.scores.handicap_s(seat),
            locked_until_s=results.locked_until_s(seat, stage.now_s) if results else None,
            report=results.report(seat, stage.now_s) if results else None,
            **cards,
        )

    def award(self, win: Win, cards: int, racers: Sequence[int]) -> Awarded:
        award = win.of(cards, self.stage.now_s)
        self.correctable = Correctable(win.number, tuple(racers), self.parts.scores.ledger, award)
        self.parts.scores.add_pile(award.seat, racers)
        self.stage.emit(award)
        self.parts.announcer.sound("award")
        self.parts.scores.add_reactions(self.parts.races.current)
        return award

    def show_award(self, award: Awarded, headline: str = "", **details: Any) -> Flow[None]:
        headline = headline or f"{self.stage.names[award.seat]} takes {award.cards} card{'s' * (award.cards != 1)}"
        hint = "That was a close call" if award.how == "close_call" else ""
        yield from show_result(self.parts, headline, hint=hint, award=award, **details)
        self.parts.scores.add_reactions(self.parts.races.current)  # the slower players have finished by now

    def may_correct(self, seat: int | None) -> bool:
        last = self.correctable
        if last is None or seat is None:
            return last is not None
        return last.award is not None and seat in last.racers and seat != last.award.seat

    def correct(self, seat: int | None) -> Flow[None]:
        """Overrules the last award, or with None undoes it."""
        stage, last = self.stage, self.correctable
        assert last is not None
        self.parts.scores.go_back_to(last.ledger)
        self.correctable = None
        stage.emit(Corrected(stage.now_s, last.number, seat))
        award = None
        if seat is not None and last.award:
            award = self.award(Win(seat, "overruled", last.number), last.award.cards, last.racers)
        self.take_back(seat)
        if award:
            yield from self.show_award(award, flip=None)
        else:
            yield from show_result(
                self.parts, "Taken back", hint="The cards are in the middle again" if last.award else "", flip=None
            )
