"""What a kind of game gives the table. Flips, disputes, pauses, scores and saving are shared."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, cast

from flipper.events import ACTIONS, Cards, Input
from flipper.journal.entries import Call, Pile
from flipper.profile import Profile
from flipper.rules.common import Game, Outcome
from flipper.settings.settings import Settings
from flipper.table.disputes import Win
from flipper.table.happenings import Awarded, Corrected, How
from flipper.table.parts import Parts
from flipper.table.reel import Reel
from flipper.table.replay import Replay
from flipper.table.stage import Flow
from flipper.table.view import Board, Disputable, SeatView

EARLIER_PILES = 2  # by the time a raised hand has paused the game, so many more may have been won


@dataclass(frozen=True)
class Correctable:
    """The last award or wrong call, which the table may correct."""

    shown: Disputable
    reel: Reel  # before it
    award: Awarded | None  # None for a wrong call


class Host(ABC):
    """Hosts one game. `game` is the state to resume, and `save` stores one after each pile."""

    game: Game | None = None  # a practice has none, and no champion
    reads_cards: ClassVar[bool] = False  # whether the engine is to watch for printed cards

    def __init__(self, parts: Parts, game: Game | None = None) -> None:
        self.stage, self.scores, self.races, self.save = parts.stage, parts.scores, parts.races, parts.scores.save
        self.announcer, self.pause, self._coach = parts.announcer, parts.pause, parts.coach
        self.waiting, self.flipping, self.disputes = parts.waiting, parts.flipping, parts.disputes
        self.correctable: Correctable | None = None
        self._earlier: list[tuple[Disputable, Awarded]] = []  # the latest first
        self.reel = Reel()
        self.begin(game)
        if game and self.scores.log.entries:
            self._recall(undoable=game.earlier is not None)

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

    def takers(self) -> Collection[int]:
        """The seats to which an earlier pile could be handed just now. In most games there are none."""
        return ()

    def hand_over(self, giver: int, taker: int, cards: int) -> None:
        raise NotImplementedError

    def seat(self, seat: int, delay_s: float = 0.0, **cards: Any) -> SeatView:
        stage, results = self.stage, self.races.current
        return SeatView(
            stage.players[seat],
            handicap_s=self.scores.handicap_s(seat) + delay_s,
            locked_until_s=results.locked_until_s(seat, stage.now_s) if results else None,
            report=results.report(seat, stage.now_s) if results else None,
            **cards,
        )

    def award(self, win: Win, cards: int, racers: Sequence[int], faces: Sequence[str]) -> Awarded:
        """`faces` are what was raced for."""
        award = win.of(cards, self.stage.now_s)
        shown = Disputable(win.number, win.seat, cards, tuple(faces), tuple(racers))
        self._retire_last()
        self.correctable = Correctable(shown, self.reel, award)
        self.scores.add_pile(award, racers, faces)
        self.stage.emit(award)
        return award

    def show_award(self, award: Awarded, headline: str = "", *, then_call: bool = False, **details: Any) -> Flow[None]:
        """See `show_result` for `then_call`."""
        headline = headline or f"{self.stage.names[award.seat]} takes {award.cards} card{'s' * (award.cards != 1)}"
        hint = "That was a close call" if award.how == "close_call" else ""
        self.announcer.winner(then_call=then_call, why=self._coach.explains(self.races.current))
        yield from self.waiting.show_result(headline, then_call=then_call, hint=hint, award=award, **details)
        if replay := self.keep_replay():
            self.reel = self.reel.with_race(self.races, award, replay)

    def keep_replay(self) -> Replay | None:
        """Of the race that is on the seats, in case the table disputes it."""
        races, last = self.races, self.correctable
        if last is None or races.current is None:
            return None
        replay = races.replay(races.current, races.current.race.racers)
        self.correctable = replace(last, shown=replace(last.shown, replay=replay))
        return replay

    def disputables(self) -> tuple[Disputable, ...]:
        takers = self.takers() if self.stage.scene.phase == "paused" else ()
        earlier = (
            replace(shown, racers=tuple(seat for seat in shown.racers if seat in takers))
            for shown, _ in self._earlier
            if takers
        )
        return (*([self.correctable.shown] if self.correctable else []), *earlier)[: 1 + EARLIER_PILES]

    def correction(self, seat: int | None, number: int | None) -> Flow[None] | None:
        """Gives the award of race `number`, or else the last, to `seat`; or with None undoes it. None if it cannot."""
        last = self.correctable
        if last and number in (None, last.shown.number):
            fits = seat is None or (last.award is not None and seat in last.shown.racers and seat != last.shown.seat)
            return self._correct_last(last, seat) if fits else None
        for shown in self.disputables():
            if shown.number == number and seat is not None and seat in shown.racers and seat != shown.seat:
                return self._correct_earlier(shown.number, seat)
        return None

    def _correct_last(self, last: Correctable, seat: int | None) -> Flow[None]:
        stage, number = self.stage, last.shown.number
        self.scores.correct(number, [last.award.seat] if last.award else [], seat)
        self.correctable, self.reel = None, last.reel
        stage.emit(Corrected(stage.now_s, number, seat))
        award = None
        if seat is not None and last.award:
            award = self.award(Win(seat, "overruled", number), last.award.cards, last.shown.racers, last.shown.faces)
            self.correctable = replace(last, shown=replace(last.shown, seat=seat), award=award)
        self.take_back(seat)
        if award:
            yield from self.show_award(award, flip=None)
        else:
            hint = "The cards are in the middle again" if last.award else ""
            yield from self.waiting.show_result("Taken back", hint=hint, flip=None)

    def _correct_earlier(self, number: int, seat: int) -> Flow[None]:
        """The piles since then stand, so as many cards change hands. After that the last can no longer be undone."""
        place = next(place for place, (shown, _) in enumerate(self._earlier) if shown.number == number)
        shown, old = self._earlier[place]
        award = Win(seat, "overruled", number).of(old.cards, self.stage.now_s)
        self._earlier[place] = (replace(shown, seat=seat), award)
        self._retire_last()
        self.reel = self.reel.without(shown.replay)
        self.scores.correct(number, [old.seat], seat)
        self.scores.add_pile(award, shown.racers, shown.faces)
        self.hand_over(old.seat, seat, old.cards)
        self.stage.emit(Corrected(self.stage.now_s, number, seat))
        self.stage.emit(award)
        yield from self.show_award(award, flip=None)

    def _recall(self, *, undoable: bool) -> None:
        """A game that is taken up again can be corrected as before, though its replays are gone."""
        log, seat_of = self.scores.log, {place: seat for seat, place in enumerate(self.scores.places)}
        wrong = [call for call in log.standing.calls if call.result == "wrong"]
        order = {id(entry): at for at, entry in enumerate(log.entries)}
        ruled: list[Pile | Call] = [*log.standing.piles, *wrong]
        ruled.sort(key=lambda entry: (entry.race, order[id(entry)]))
        for entry in ruled:
            self._retire_last()
            if (seat := seat_of.get(entry.place)) is not None:
                racers = tuple(sorted(seat_of[place] for place in entry.racers if place in seat_of))
                award = None
                if isinstance(entry, Pile):
                    award = Awarded(self.stage.now_s, entry.race, seat, entry.cards, cast(How, entry.how))
                shown = Disputable(entry.race, seat, award.cards if award else 0, entry.faces, racers)
                self.correctable = Correctable(shown, self.reel, award)
        if not undoable:
            self._retire_last()

    def _retire_last(self) -> None:
        last, self.correctable = self.correctable, None
        if last and last.award:
            self._earlier = [(replace(last.shown, undoable=False), last.award), *self._earlier][: 1 + EARLIER_PILES]
