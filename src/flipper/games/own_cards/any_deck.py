"""Referees any deck. The dealer finds each race and works out its needs, unless somebody taps them. It counts piles."""

import math
from collections import Counter
from dataclasses import dataclass, replace

from flipper.events import MOST_SEATS, Race, Verdict
from flipper.games.own_cards.question import Question
from flipper.games.own_cards.recent_deeds import LULL_S, RULED_WITHIN_S, RecentDeeds
from flipper.games.own_cards.referee import Referee
from flipper.rules.cards import faces_for, needs_of
from flipper.rules.common import Game, Outcome
from flipper.rules.piles import Piles
from flipper.table.commands import ClearTaps, Command, Tap
from flipper.table.disputes import Win
from flipper.table.happenings import Awarded, Flipped
from flipper.table.race_results import SURE
from flipper.table.stage import Flow
from flipper.table.view import Board
from flipper.words import needs_words

NEXT_TAP_S = 1.5  # with no further tap for this long, all the specials have been named
TIME_TO_TAP_S = 5.0  # after deeds that had no ruling, before the next call
FLIPPED_BEFORE_S = 0.7  # how long before a race's first deed the cards usually show
NEXT_DEED_S = 1.6  # the dealer has ruled on any race before so long a lull, so a deed after it may begin another
LONGEST_RACE_S = 10.0
_HINT = "Flip your cards and race! I will say who won"


@dataclass(frozen=True)
class _WorkedOut:
    """The last race whose needs the dealer worked out, in case taps say otherwise."""

    recent: RecentDeeds
    faces: tuple[str, ...] = ()  # as it was awarded
    number: int | None = None  # of its award


class AnyDeckHost(Referee):
    game: Piles

    def begin(self, game: Game | None) -> None:
        super().begin(game)
        self.game = game if isinstance(game, Piles) else Piles.new(self.stage.profile.seats)
        self._taps: tuple[str, ...] = ()
        self._tapped_s = -math.inf
        self._worked_out: _WorkedOut | None = None

    def note(self, command: Command) -> None:
        scene, wilds = self.stage.scene, self.stage.settings.wilds
        match command:
            case Tap(face) if (scene.phase in ("flip", "result") or scene.readings) and not scene.photo_finish:
                if needs_of([face], wilds) and len(self._taps) < MOST_SEATS:
                    self._taps, self._tapped_s = (*self._taps, face), self.stage.now_s
            case ClearTaps():
                self._taps = ()

    def finish(self) -> bool:
        self.game = self.game.finish()
        return True

    def play(self) -> Flow[Outcome]:
        self._taps, headline = (), ""
        while not self.game.outcome:
            yield from self.get_ready(_HINT)
            self.stage.amend(headline=headline)
            verdict, headline = (yield from self._look_for_race()), ""
            if verdict:
                headline = yield from self._rule_as_worked_out(verdict)
            elif self._taps and self.pause.fault is None:
                yield from self._rule_as_tapped()
        return self.game.outcome

    def _look_for_race(self) -> Flow[Verdict | None]:
        """None when all the specials have been tapped, or at a pause, which waits for a race that may be on."""
        stage, races, looked_from_s = self.stage, self.races, None
        while self.pause.fault is None and not (self._taps and stage.now_s >= self._tapped_s + NEXT_TAP_S):
            self.faces, recent = self._taps, self.recent
            head_start_s = max(map(self.scores.handicap_s, range(self.game.seats)))
            if self._taps or stage.now_s > recent.last_s + LULL_S + head_start_s:
                races.clear()
                looked_from_s = None
                if self.pause.reason and not self._taps:
                    return None
            elif (start_s := recent.since_lull_s(NEXT_DEED_S + head_start_s, FLIPPED_BEFORE_S)) != looked_from_s:
                races.clear()
                looked_from_s, racers = start_s, tuple(range(self.game.seats))
                races.open(
                    Race(races.begin_flip(), start_s, start_s + LONGEST_RACE_S, (), racers, reveal_known=False), ()
                )
            message = yield from self.watch(may_call=not self._taps and stage.now_s > recent.last_s + TIME_TO_TAP_S)
            if isinstance(message, Verdict) and races.current and message.round == races.current.race.number:
                if message.why != "nobody":
                    return message
                recent.forget(stage.now_s - NEXT_DEED_S)
        races.clear()
        return None

    def _rule_as_worked_out(self, verdict: Verdict) -> Flow[str]:
        """Gives any ruling that it has not announced, for the screen to show while the table plays on."""
        stage, results = self.stage, self.races.current
        assert results and verdict.needs
        needs, recent = verdict.needs, self.recent.set_aside()
        self.faces, self._worked_out = faces_for(needs, stage.settings.wilds), _WorkedOut(recent)
        stage.emit(Flipped(verdict.round, results.race.reveal_s, self.faces, slap_off=False))
        if not verdict.readings:
            if win := (yield from self.settle(verdict, recent)):
                yield from self._announce(win, needs)
            return ""

        likelier = verdict.readings[0]
        question = Question(stage, self.announcer, self.pause, self.races, self.recent)
        picked = yield from question.ask(verdict.readings, lambda: bool(self._taps))
        if self._taps:
            return ""
        verdict = replace(verdict, winner=likelier.winner, why="first", close_call=True)
        self.flipping.close_race(verdict, recent.buffer(verdict.finish_s))
        if picked is None:  # The next race may be on, and the dealer would not hear it over its own voice.
            self._give(Win((likelier.winner,), "close_call", verdict.round))
            self.keep_replay()
            stage.show("flip")
            return f"{needs_words(needs)}: {stage.names[likelier.winner]}, in a close call"
        if picked != likelier:
            self.races.clear()  # the seats' ticks are those of the other reading
            self.faces = faces_for(picked.needs, stage.settings.wilds)
        yield from self._announce(Win((picked.winner,), "picked", verdict.round), picked.needs)
        return ""

    def _rule_as_tapped(self) -> Flow[None]:
        """With no race since the last that the dealer worked out, the taps are for that one."""
        stage, faces, last = self.stage, self._taps, self._worked_out
        self._taps, self._worked_out = (), None
        raced = any(deed.confidence >= SURE for deed in self.recent.deeds)
        if last and not raced and self._tapped_s < last.recent.last_s + RULED_WITHIN_S:
            if last.number is not None and (undoing := self.correction(None, last.number)):
                if Counter(needs_of(faces, stage.settings.wilds)) == Counter(
                    needs_of(last.faces, stage.settings.wilds)
                ):
                    return
                yield from undoing
                stage.show("flip")
            self.recent = last.recent
        self.faces = faces
        if win := (yield from self.rule(self.recent.start_s(self._tapped_s), range(self.game.seats))):
            yield from self.show_award(self._give(win), f"{stage.names[win.seats[0]]} wins the pile")

    def _announce(self, win: Win, needs: tuple[str, ...]) -> Flow[None]:
        headline = f"{needs_words(needs)}: {self.stage.names[win.seats[0]]}!"
        yield from self.show_award(self._give(win), headline, needs=needs)

    def _give(self, win: Win) -> tuple[Awarded, ...]:
        self.game = self.game.award(*win.seats)
        awards = self.award(win, dict.fromkeys(win.seats, 1), range(self.game.seats), self.faces)
        self.save(self.game)
        if self._worked_out:
            self._worked_out = replace(self._worked_out, faces=self.faces, number=win.number)
        return awards

    def take_back(self, seat: int | None) -> None:
        self.game = self.game.undo() if seat is None else self.game.undo().award(seat)
        self.save(self.game)

    def board(self) -> Board:
        seats = tuple(self.seat(seat, cards=count) for seat, count in enumerate(self.game.counts))
        return Board(seats, wilds=self.stage.settings.wilds, own=self.own_cards())
