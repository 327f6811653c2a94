"""What a kind of game gives the table. Flips, disputes, pauses, scores and saving are shared."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from flipper.events import ACTIONS, Input
from flipper.profile import Profile
from flipper.rules.common import Game, Outcome
from flipper.table.disputes import Win
from flipper.table.happenings import Awarded, Corrected
from flipper.table.ledger import Ledger
from flipper.table.settings import Settings
from flipper.table.stage import Flow, Stage
from flipper.table.view import Board, SeatView


@dataclass(frozen=True)
class Ruled:
    """The last thing that the table could correct."""

    number: int  # of its race
    racers: tuple[int, ...]
    ledger: Ledger  # before it
    award: Awarded | None  # None for a wrong call


class Host(ABC):
    """Hosts one game. `game` is the state to resume, and `save` stores one after each pile."""

    counts_games: ClassVar[bool] = True  # whether its champion scores a game

    def __init__(self, stage: Stage, save: Callable[[Game], None], game: Game | None = None) -> None:
        self.stage, self.save = stage, save
        self.ruled: Ruled | None = None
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

    def take_back(self, seat: int | None) -> None:
        """Undoes what was last `ruled` in the cards, and gives the award to `seat`, if any."""
        raise NotImplementedError

    def seat(self, seat: int, **cards: Any) -> SeatView:
        stage, card = self.stage, self.stage.race_card
        return SeatView(
            stage.profile.players[seat],
            handicap_s=stage.handicap_s(seat),
            locked_until_s=card.locked_until_s(seat, stage.now_s) if card else None,
            report=card.report(seat, stage.now_s) if card else None,
            **cards,
        )

    def award(self, win: Win, cards: int, racers: Sequence[int]) -> Awarded:
        award = win.of(cards, self.stage.now_s)
        self.ruled = Ruled(win.number, tuple(racers), self.stage.ledger, award)
        self.stage.score(award, racers)
        self.stage.note_reactions()
        return award

    def show_award(self, award: Awarded, headline: str = "", **details: Any) -> Flow[None]:
        headline = headline or f"{self.stage.names[award.seat]} takes {award.cards} card{'s' * (award.cards != 1)}"
        hint = "That was a close call" if award.how == "close_call" else ""
        yield from self.stage.result(headline, hint=hint, award=award, **details)
        self.stage.note_reactions()  # the slower players have finished by now

    def may_correct(self, seat: int | None) -> bool:
        ruled = self.ruled
        if ruled is None or seat is None:
            return ruled is not None
        return ruled.award is not None and seat in ruled.racers and seat != ruled.award.seat

    def correct(self, seat: int | None) -> Flow[None]:
        """Overrules the last award, or with None undoes it."""
        stage, ruled = self.stage, self.ruled
        assert ruled is not None
        stage.ledger, self.ruled = ruled.ledger, None
        stage.events.append(Corrected(stage.now_s, ruled.number, seat))
        award = None
        if seat is not None and ruled.award:
            award = self.award(Win(seat, "overruled", ruled.number), ruled.award.cards, ruled.racers)
        self.take_back(seat)
        if award:
            yield from self.show_award(award, flip=None)
        else:
            yield from stage.result(
                "Taken back", hint="The cards are in the middle again" if ruled.award else "", flip=None
            )
