"""What a kind of game gives the table. Flips, disputes, pauses, scores and saving are shared."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, cast

from flipper.events import ACTIONS, Cards, Input, Reading
from flipper.journal.entries import Call, Pile
from flipper.profile import Profile
from flipper.rules.common import Game, Outcome
from flipper.settings.settings import Settings
from flipper.table.announcements import HEAD_START_ROOM_S, WHY_ROOM_S
from flipper.table.commands import Command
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
    awards: tuple[Awarded, ...]  # none for a wrong call, and several for a shared pile


class Host(ABC):
    """Hosts one game. `game` is the state to resume, and `save` stores one after each pile."""

    game: Game | None = None  # a practice has none, and no champion
    reads_cards: ClassVar[bool] = False  # whether the engine is to watch for printed cards

    def __init__(self, parts: Parts, game: Game | None = None) -> None:
        self.stage, self.scores, self.races, self.save = parts.stage, parts.scores, parts.races, parts.scores.save
        self.announcer, self.pause, self._coach = parts.announcer, parts.pause, parts.coach
        self.waiting, self.flipping, self.disputes = parts.waiting, parts.flipping, parts.disputes
        self.correctable: Correctable | None = None
        self._earlier: list[tuple[Disputable, tuple[Awarded, ...]]] = []  # the latest first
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

    def note(self, command: Command) -> None:  # noqa: B027
        """Sees each command, whatever its flow is waiting for."""

    def finish(self) -> bool:
        """The table says that its game is over. False in a game that ends by itself."""
        return False

    def take_back(self, seat: int | None) -> None:
        """Undoes the last award or wrong call in the cards, and gives the award to `seat`, if any."""
        raise NotImplementedError

    def takers(self) -> Collection[int]:
        """The seats to which an earlier pile could be handed just now. In most games there are none."""
        return ()

    def hand_over(self, giver: int, taker: int, cards: int) -> None:
        raise NotImplementedError

    def seat(self, seat: int, **cards: Any) -> SeatView:
        stage, results = self.stage, self.races.current
        return SeatView(
            stage.players[seat],
            handicap_s=self.scores.handicap_s(seat),
            locked_until_s=results.locked_until_s(seat, stage.now_s) if results else None,
            report=results.report(seat, stage.now_s) if results else None,
            **cards,
        )

    def award(
        self, win: Win, cards: Mapping[int, int], racers: Sequence[int], faces: Sequence[str]
    ) -> tuple[Awarded, ...]:
        """`cards` is how many each winner gets, and `faces` are what was raced for."""
        awards, scores = tuple(win.of(seat, cards[seat], self.stage.now_s) for seat in win.seats), self.scores
        sharers = win.seats if len(win.seats) > 1 else ()
        pile = sum(award.cards for award in awards)
        shown = Disputable(win.number, win.seats[0], pile, tuple(faces), tuple(racers), sharers=sharers)
        self._retire_last()
        self.correctable = Correctable(shown, self.reel, awards)
        for award in awards:
            scores.add_pile(award, racers, faces)
            self.stage.emit(award)
        return awards

    def show_award(
        self,
        awards: tuple[Awarded, ...],
        headline: str = "",
        *,
        then_call: bool = False,
        needs: tuple[str, ...] = (),
        **details: Any,
    ) -> Flow[None]:
        """See `show_result` for `then_call`. `needs` are said with the winner, where the dealer worked them out."""
        award, names, results = awards[0], self.stage.names, self.races.current
        headline = headline or f"{names[award.seat]} takes {award.cards} card{'s' * (award.cards != 1)}"
        hint = "That was a close call" if award.how == "close_call" else ""
        if award.how == "shared":
            sharers = tuple(sorted((share.seat for share in awards), reverse=True))
            headline, hint = f"{self.stage.named(sharers)} share the pile", "Too close again!"
            details["shares"] = awards
            self.announcer.sound("award", room_s=WHY_ROOM_S, line="shared", seats=sharers)
        elif results and award.how != "picked" and (quicker := results.quicker) is not None:
            headline = f"{names[quicker]} was quicker, but {names[award.seat]}'s head start wins it!"
            times_s = {seat: results.time_s(seat) for seat in (quicker, award.seat)}
            hint = ", ".join(f"{names[seat]} {time_s:.2f} s" for seat, time_s in times_s.items() if time_s is not None)
            details["quicker"] = quicker
            self.announcer.sound("award", room_s=HEAD_START_ROOM_S)
        elif needs:
            details["span_s"] = self.announcer.ruling("award", (Reading(needs, award.seat),)).end_s - self.stage.now_s
        else:
            self.announcer.winner(then_call=then_call, why=self._coach.explains(results))
        yield from self.waiting.show_result(headline, then_call=then_call, hint=hint, award=award, **details)
        if replay := self.keep_replay():
            self.reel = self.reel.with_race(self.races, award, replay)

    def keep_replay(self) -> Replay | None:
        """Of the race that is on the seats, in case the table disputes it."""
        races, last = self.races, self.correctable
        if last is None or races.current is None:
            return None
        replay = races.replay(races.current, races.current.race.racers)
        reports = races.current.reports(self.stage.now_s)
        self.correctable = replace(last, shown=replace(last.shown, replay=replay, reports=reports))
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
            fits = seat is None or (bool(last.awards) and seat in last.shown.others)
            return self._correct_last(last, seat) if fits else None
        for shown in self.disputables():
            if shown.number == number and seat is not None and seat in shown.others:
                return self._correct_earlier(shown.number, seat)
        return None

    def _correct_last(self, last: Correctable, seat: int | None) -> Flow[None]:
        stage, number = self.stage, last.shown.number
        self.scores.correct(number, [award.seat for award in last.awards], seat)
        self.correctable, self.reel = None, last.reel
        stage.emit(Corrected(stage.now_s, number, seat))
        awards: tuple[Awarded, ...] = ()
        if seat is not None:
            awards = self.award(
                Win((seat,), "overruled", number), {seat: last.shown.cards}, last.shown.racers, last.shown.faces
            )
            self.correctable = replace(last, shown=replace(last.shown, seat=seat, sharers=()), awards=awards)
        self.take_back(seat)
        if awards:
            yield from self.show_award(awards, flip=None)
        else:
            hint = "The cards are in the middle again" if last.awards else ""
            yield from self.waiting.show_result("Taken back", hint=hint, flip=None)

    def _correct_earlier(self, number: int, seat: int) -> Flow[None]:
        """The piles since then stand, so as many cards change hands. After that the last can no longer be undone."""
        place = next(place for place, (shown, _) in enumerate(self._earlier) if shown.number == number)
        shown, old = self._earlier[place]
        award = Win((seat,), "overruled", number).of(seat, shown.cards, self.stage.now_s)
        self._earlier[place] = (replace(shown, seat=seat, sharers=()), (award,))
        self._retire_last()
        self.reel = self.reel.without(shown.replay)
        self.scores.correct(number, [share.seat for share in old], seat)
        self.scores.add_pile(award, shown.racers, shown.faces)
        for share in old:
            self.hand_over(share.seat, seat, share.cards)
        self.stage.emit(Corrected(self.stage.now_s, number, seat))
        self.stage.emit(award)
        yield from self.show_award((award,), flip=None)

    def _recall(self, *, undoable: bool) -> None:
        """A game that is taken up again can be corrected as before, though its replays are gone."""
        log, seat_of = self.scores.log, {place: seat for seat, place in enumerate(self.scores.places)}
        wrong = [call for call in log.standing.calls if call.result == "wrong"]
        order = {id(entry): at for at, entry in enumerate(log.entries)}
        ruled: list[Pile | Call] = [*log.standing.piles, *wrong]
        ruled.sort(key=lambda entry: (entry.race, order[id(entry)]))
        for entry in ruled:
            last, shared = self.correctable, isinstance(entry, Pile) and entry.how == "shared"
            awards = last.awards if last and shared and last.shown.number == entry.race else ()
            if not awards:
                self._retire_last()
            if (seat := seat_of.get(entry.place)) is not None:
                racers = tuple(sorted(seat_of[place] for place in entry.racers if place in seat_of))
                if isinstance(entry, Pile):
                    awards += (Awarded(self.stage.now_s, entry.race, seat, entry.cards, cast(How, entry.how)),)
                sharers, cards = tuple(award.seat for award in awards if shared), sum(award.cards for award in awards)
                shown = Disputable(entry.race, seat, cards, entry.faces, racers, sharers=sharers)
                self.correctable = Correctable(shown, self.reel, awards)
        if not undoable:
            self._retire_last()

    def _retire_last(self) -> None:
        last, self.correctable = self.correctable, None
        if last and last.awards:
            self._earlier = [(replace(last.shown, undoable=False), last.awards), *self._earlier][: 1 + EARLIER_PILES]
