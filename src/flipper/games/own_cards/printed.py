"""Referees Flipper's printed deck: the camera reads each flip, and the dealer counts everybody's cards."""

from flipper.events import Cards
from flipper.games.birds import time_left_s
from flipper.games.own_cards.middle import Middle
from flipper.games.own_cards.referee import Referee
from flipper.rules.birds import Birds
from flipper.rules.cards import BIRDS_DECK, needs_of
from flipper.rules.common import Game, Outcome
from flipper.table.commands import ClearTaps, Tap
from flipper.table.stage import Flow
from flipper.table.view import Board

LAST_CARD_S = 1.5  # how long after one card of a flip the next may land
SEEN_LATE_S = 0.2  # a card can be raced for this long before a frame that shows it is read
MOST_GATHERING_S = 15.0


class PrintedDeckHost(Referee):
    game: Birds
    reads_cards = True

    def begin(self, game: Game | None) -> None:
        super().begin(game)
        stage, settings = self.stage, self.stage.settings
        if not isinstance(game, Birds):
            game = Birds.new(stage.profile.seats, stage.luck.getrandbits(32), settings.ending, settings.wilds)
        self.game, self._dealt = game, False
        self._middle = Middle()

    def see_cards(self, seen: Cards) -> None:
        self._middle.see(seen.cards, seen.t)

    def play(self) -> Flow[Outcome]:
        stage = self.stage
        if not (self._dealt or self.game.outcome):
            self._dealt = True
            yield from self._lay_out()
        while True:
            if time_left_s(self.game, stage) == 0 and not self.game.outcome:
                self.game = self.game.call_time()
            if self.game.outcome:
                return self.game.outcome
            yield from self.get_ready(f"A tie! {stage.named(self.game.tied)} race" if self.game.tied else "")
            flippers = [seat for seat, count in enumerate(self.game.counts) if count]
            start_s = yield from self._read_flip(len(flippers))
            if start_s is None:
                continue
            self._middle.settle(flippers)
            self.game = game = self.game.flip().shown_as(self.faces)
            if game.needs and (win := (yield from self.rule(start_s, game.racers))):
                if time_left_s(game, stage) == 0:
                    self.game = game.call_time()
                self.game = self.game.award(*win.seats)
                awards = self.award(win, self.game.gains_since(game), game.racers, self.faces)
                self.save(self.game)
                seat, shared = win.seats[0], len(win.seats) > 1  # nobody knows who then has which card
                self._middle.give(seat, 0 if shared else game.counts[seat], stage.now_s)
                yield from self.show_award(awards, f"{stage.names[seat]}, take the pile!")
                yield from self._wait_until_clear()
                continue
            self.game = game.ride()
            if not self.game.pile:
                self._middle.give(0, 0, stage.now_s)
                yield from self._lay_out()

    def _lay_out(self) -> Flow[None]:
        """The spare cards must go where the dealer counts them, so it says how many each is to hold."""
        stage = self.stage
        self.races.clear()
        self.faces = ()
        stage.show("paused", "Hold as many cards as your seat shows")
        yield from self.waiting.wait_for_go()
        if self.game.pile:
            self._middle.settle()  # a saved game's middle
        else:
            self._middle.give(0, 0, stage.now_s)  # any card left lying about is no part of a flip

    def _read_flip(self, flippers: int) -> Flow[float | None]:
        """Sets `faces`, and gives the start of their race. None at a pause, or when the table calls the flip off."""
        stage, middle, wilds = self.stage, self._middle, self.game.wilds
        tapped: tuple[str, ...] = ()
        while len(middle.new) + len(tapped) < flippers:
            if self.pause.wanted:
                return None
            if middle.new and stage.now_s > max(middle.new.values()) + LAST_CARD_S:
                self.unread = flippers - len(self.faces)
                stage.amend(headline=f"I see {len(self.faces)} of {flippers} cards", hint="Tap what I have missed")
            match (yield from self.watch(may_call=not middle.new and not tapped)):
                case Tap(face) if face in BIRDS_DECK:
                    tapped = (*tapped, face)
                case ClearTaps():
                    middle.settle()
                    return None
            self.faces = (*(BIRDS_DECK[card] for card in middle.new), *tapped)
        self.faces = (*(BIRDS_DECK[card] for card in middle.new), *tapped)
        self.unread = 0
        stage.amend(headline="", hint="")
        # The race starts when the first special shows, so that the noise of tossing earlier cards is no part of it.
        unseen_special = bool(needs_of(tapped, wilds))
        seen_s = [t for card, t in middle.new.items() if unseen_special or needs_of([BIRDS_DECK[card]], wilds)]
        return min(seen_s) - SEEN_LATE_S if seen_s else self.recent.start_s(stage.now_s)

    def _wait_until_clear(self) -> Flow[None]:
        stage = self.stage
        until_s = stage.now_s + MOST_GATHERING_S
        while not (self._middle.is_clear or self.game.outcome or self.pause.wanted) and stage.now_s < until_s:
            yield from self.watch(may_call=False)
        self._middle.give(0, 0, stage.now_s)  # cards that were buried unread may have shown as the pile was lifted

    def take_back(self, seat: int | None) -> None:
        self.game = self.game.undo().ride() if seat is None else self.game.overrule(seat)
        self._middle.doubt_stacks()
        self.save(self.game)

    def board(self) -> Board:
        game = self.game
        seats = (self.seat(seat, cards=n, stack=n, out=seat in game.out) for seat, n in enumerate(game.counts))
        left_s = time_left_s(game, self.stage)
        return Board(
            tuple(seats), game.pile, wilds=game.wilds, time_left_s=left_s, tie_break=game.tied, own=self.own_cards()
        )
