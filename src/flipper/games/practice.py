"""The host of practice: one player against the clock, with the cards of Birds, Bugs and Beans."""

from flipper.games.birds import BirdsHost
from flipper.rules.cards import birds_deck, needs_of
from flipper.rules.common import Game, Outcome
from flipper.table.announcements import NAME_ROOM_S
from flipper.table.flips import COMPUTER_WAS_BUSY, Flip
from flipper.table.host import Host
from flipper.table.stage import Flow
from flipper.table.view import Board, CardView

RACES = 10
CARDS_A_FLIP = 3


class PracticeHost(Host):
    listen_for = staticmethod(BirdsHost.listen_for)

    def begin(self, game: Game | None) -> None:
        self._seat = self.stage.settings.practice_seat
        self._wilds = self.stage.settings.pick_wilds(self.stage.profile, self.stage.luck)
        self._times_s: list[float | None] = []

    def play(self) -> Flow[Outcome]:
        stage = self.stage
        while len(self._times_s) < RACES:
            faces = stage.luck.sample(birds_deck(stage.settings.hands_only), CARDS_A_FLIP)
            cards = tuple(CardView(face, self._seat, fresh=True) for face in faces)
            verdict = yield from self.flipping.play_flip(Flip(cards, needs_of(faces, self._wilds), (self._seat,)))
            if verdict is None or self.races.current is None:
                continue
            if verdict.winner is not None and verdict.finish_s is not None:
                time_s = verdict.finish_s - self.races.current.race.reveal_s
                best = all(earlier_s is None or time_s < earlier_s for earlier_s in self._times_s)
                self._times_s.append(time_s)
                self.announcer.sound("award", room_s=NAME_ROOM_S)
                yield from self.waiting.show_result(f"{time_s:.2f} s", hint="Your best so far!" if best else "")
            elif self.races.was_busy:
                if verdict.why == "nobody":
                    self.flipping.count_unanswered()
                yield from self.waiting.show_result(COMPUTER_WAS_BUSY, hint="That one does not count")
            elif verdict.why == "nobody":
                self._times_s.append(None)
                self.flipping.count_unanswered()
                self.announcer.sound("nobody")
                yield from self.waiting.show_result("Missed it")
            else:
                yield from self.waiting.show_result("I could not tell", hint="That one does not count")
        return Outcome((self._seat,), "practice")

    def board(self) -> Board:
        done = sum(time_s is not None for time_s in self._times_s)
        seats = (
            self.seat(seat, cards=done, stack=RACES - len(self._times_s))
            if seat == self._seat
            else self.seat(seat, out=True)
            for seat in range(self.stage.profile.seats)
        )
        return Board(tuple(seats), wilds=self._wilds, practice_s=tuple(self._times_s))
