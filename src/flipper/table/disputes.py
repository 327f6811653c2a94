"""From a verdict to a winner. A dispute is more play: one slap-off, and if that is too close as well, a shared pile."""

import math
from dataclasses import dataclass

from flipper.events import Verdict
from flipper.rules.cards import SPECIALS
from flipper.table.announcements import LEAD_S, Announcer
from flipper.table.commands import Pick
from flipper.table.flips import COMPUTER_WAS_BUSY, Flip, Flipping
from flipper.table.happenings import Awarded, How
from flipper.table.pause import PauseState
from flipper.table.race_results import RaceResults
from flipper.table.races import Races
from flipper.table.stage import Flow, Stage
from flipper.table.view import CardView, PhotoFinish
from flipper.table.waiting import Waiting

TOO_CLOSE = "Too close to call!"


@dataclass(frozen=True)
class Win:
    seats: tuple[int, ...]  # several if they share the pile, in the order of the race's racers
    how: How
    number: int  # of the race that decided it
    time_s: float | None = None
    margin_s: float | None = None

    def of(self, seat: int, cards: int, t: float) -> Awarded:
        return Awarded(t, self.number, seat, cards, self.how, self.time_s, self.margin_s)


class Disputes:
    def __init__(
        self, stage: Stage, announcer: Announcer, pause: PauseState, races: Races, waiting: Waiting, flipping: Flipping
    ) -> None:
        self._stage, self._announcer, self._pause = stage, announcer, pause
        self._races, self._waiting, self._flipping = races, waiting, flipping

    def settle(self, verdict: Verdict) -> Flow[Win]:
        """Finds the winner of the last race, which somebody finished. The pile never rides from here."""
        results = self._results
        if verdict.winner is not None:
            return self._won(verdict.winner, "close_call" if verdict.close_call else "first")
        seats = _in_doubt(results, verdict)
        photo = PhotoFinish(seats, self._races.replay(results, seats), results.reports(self._stage.now_s))
        headline = COMPUTER_WAS_BUSY if results.busy else TOO_CLOSE
        with self._stage.disputing(photo):
            if self._stage.settings.we_decide and (picked := (yield from self._pick(results, headline))) is not None:
                return Win((picked,), "picked", verdict.round)
            verdict = yield from self._slap_off(seats, headline)
        if verdict.winner is not None:
            return self._won(verdict.winner, "slap_off")
        return Win(_in_doubt(self._results, verdict), "shared", verdict.round)

    @property
    def _results(self) -> RaceResults:
        assert self._races.current is not None
        return self._races.current

    def _won(self, seat: int, how: How) -> Win:
        results = self._results
        margin_s = None if how == "close_call" else results.margin_s
        return Win((seat,), how, results.race.number, results.time_s(seat), margin_s)

    def _pick(self, results: RaceResults, headline: str) -> Flow[int | None]:
        """None if the table wants a slap-off after all."""
        flip = self._stage.scene.flip
        while True:
            self._races.show_again(results)
            self._stage.show("photo_finish", headline, hint="Who was first? You decide", flip=flip, picking=True)
            self._announcer.sound("photo_finish", line="you_decide")
            while self._pause.fault is None and self._pause.reason is None:
                message = yield math.inf
                if isinstance(message, Pick) and (message.seat is None or message.seat in results.race.racers):
                    return message.seat
            yield from self._waiting.pause_if_wanted()

    def _slap_off(self, seats: tuple[int, ...], headline: str) -> Flow[Verdict]:
        stage, line = self._stage, "too_close"
        while True:
            yield from self._waiting.pause_if_wanted()
            cue = self._announcer.sound("photo_finish", line=line)
            stage.show("photo_finish", headline, hint=f"Slap-off for {stage.named(seats[::-1])}", until_s=cue.end_s)
            while stage.now_s < cue.end_s - LEAD_S and not self._pause.wanted:
                yield cue.end_s - LEAD_S
            if self._pause.wanted:
                continue
            face = stage.luck.choice(("cockroach", "fly"))
            flip = Flip((CardView(face, fresh=True),), (SPECIALS[face],), seats, called=False, slap_off=True)
            verdict = yield from self._flipping.play_flip(flip)
            if verdict and verdict.why != "nobody":
                return verdict
            if verdict:
                self._flipping.count_unanswered()
            headline, line = "Once more!", "slap_off"


def _in_doubt(results: RaceResults, verdict: Verdict) -> tuple[int, ...]:
    return tuple(seat for seat in results.race.racers if seat in verdict.in_doubt) or results.race.racers
