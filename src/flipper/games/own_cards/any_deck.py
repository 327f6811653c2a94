"""Referees any deck: somebody taps the specials that are showing, and the score is in piles."""

import math

from flipper.events import MOST_SEATS
from flipper.games.own_cards.referee import Referee
from flipper.rules.cards import needs_of
from flipper.rules.common import Game, Outcome
from flipper.rules.piles import Piles
from flipper.table.commands import ClearTaps, Finish, Tap
from flipper.table.stage import Flow
from flipper.table.view import Board

NEXT_TAP_S = 1.5  # with no further tap for this long, all the specials have been named
TIME_TO_TAP_S = 5.0  # after the last deed, before the next call
_HINT = "Tap the special cards that are showing, before the race or after it"


class AnyDeckHost(Referee):
    game: Piles

    def begin(self, game: Game | None) -> None:
        super().begin(game)
        self.game = game if isinstance(game, Piles) else Piles.new(self.stage.profile.seats)

    def play(self) -> Flow[Outcome]:
        stage, racers = self.stage, range(self.game.seats)
        while not self.game.outcome:
            yield from self.get_ready(_HINT)
            start_s = yield from self._taps()
            if start_s is not None and (win := (yield from self.rule(start_s, racers))):
                self.game = self.game.award(*win.seats)
                awards = self.award(win, dict.fromkeys(win.seats, 1), racers, self.faces)
                self.save(self.game)
                yield from self.show_award(awards, f"{stage.names[win.seats[0]]} wins the pile")
        return self.game.outcome

    def _taps(self) -> Flow[float | None]:
        """Gives the start of the race that was named, or None at a pause or the end of the game."""
        stage, start_s, named_s = self.stage, None, math.inf
        while stage.now_s < named_s:
            if self.pause.fault is not None or (self.pause.reason and not self.faces):
                return None
            idle = not self.faces and stage.now_s > self.recent.last_s + TIME_TO_TAP_S
            match (yield from self.watch(may_call=idle)):
                case Tap(face) if needs_of([face], stage.settings.wilds) and len(self.faces) < MOST_SEATS:
                    start_s = start_s if self.faces else self.recent.start_s(stage.now_s)
                    self.faces, named_s = (*self.faces, face), stage.now_s + NEXT_TAP_S
                case ClearTaps():
                    self.faces, named_s = (), math.inf
                case Finish():
                    self.game = self.game.finish()
                    return None
        return start_s

    def take_back(self, seat: int | None) -> None:
        self.game = self.game.undo() if seat is None else self.game.undo().award(seat)
        self.save(self.game)

    def board(self) -> Board:
        seats = tuple(self.seat(seat, cards=count) for seat, count in enumerate(self.game.counts))
        return Board(seats, wilds=self.stage.settings.wilds, own=self.own_cards())
