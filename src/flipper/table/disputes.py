"""From a verdict to a winner: at once, by the table's pick at a photo finish, or by a slap-off."""

from dataclasses import dataclass, replace

from flipper.events import RAISE_HAND, Deed, Verdict
from flipper.rules.cards import SPECIALS
from flipper.table.announcements import Announcer
from flipper.table.commands import Pick
from flipper.table.flips import COMPUTER_WAS_BUSY, Flip, Flipping
from flipper.table.happenings import Awarded, How
from flipper.table.pause import PauseState
from flipper.table.race_results import SURE, RaceResults
from flipper.table.races import Races
from flipper.table.signals import HANDS_DOWN_S, Signals
from flipper.table.stage import Flow, Stage
from flipper.table.view import CardView, PhotoFinish
from flipper.table.waiting import Waiting

WATCH_FIRST_S = 1.5  # a hand that goes up before the replay has been seen can object, but cannot win
TIME_TO_OBJECT_S = 3.0
DISAGREED_S = 1.5  # once two hands are up, there is nothing more to wait for
_ASK = "Were you first? Hold up a hand!"


@dataclass(frozen=True)
class Win:
    seat: int
    how: How
    number: int  # of the race that decided it
    time_s: float | None = None
    margin_s: float | None = None

    def of(self, cards: int, t: float) -> Awarded:
        return Awarded(t, self.number, self.seat, cards, self.how, self.time_s, self.margin_s)


class Disputes:
    def __init__(
        self,
        stage: Stage,
        announcer: Announcer,
        pause: PauseState,
        signals: Signals,
        races: Races,
        waiting: Waiting,
        flipping: Flipping,
    ) -> None:
        self._stage, self._announcer, self._pause = stage, announcer, pause
        self._signals, self._races, self._waiting, self._flipping = signals, races, waiting, flipping

    def settle(self, verdict: Verdict) -> Flow[Win]:
        """Finds the winner of the last race, which somebody finished. The pile never rides from here."""
        slapped_off = False
        while True:
            results = self._races.current
            assert results is not None
            if verdict.winner is not None:
                how: How = "slap_off" if slapped_off else "close_call" if verdict.close_call else "first"
                known = verdict.finish_s is not None and results.race.reveal_known
                time_s = verdict.finish_s - results.race.reveal_s if verdict.finish_s is not None and known else None
                margin_s = results.margin_s if verdict.margin_s is None and not verdict.close_call else verdict.margin_s
                return Win(verdict.winner, how, verdict.round, time_s, margin_s)
            seats = tuple(seat for seat in results.race.racers if seat in verdict.in_doubt) or results.race.racers
            picked = yield from self._photo_finish(results, verdict, seats)
            if picked is not None:
                self._signals.ignore_for()
                return Win(picked, "picked", verdict.round)
            verdict = yield from self._slap_off(seats)
            slapped_off = True

    def _photo_finish(self, results: RaceResults, verdict: Verdict, seats: tuple[int, ...]) -> Flow[int | None]:
        stage, replay = self._stage, self._races.replay(results, seats)
        headline = COMPUTER_WAS_BUSY if results.busy else "Too close to call!"
        flip = stage.scene.flip
        while True:
            photo = PhotoFinish(seats, verdict.chances, replay, stage.now_s + WATCH_FIRST_S)
            until_s = stage.now_s + stage.settings.durations.pick_s
            self._races.show_again(results)
            stage.show("photo_finish", headline, hint=_ASK, until_s=until_s, flip=flip, photo_finish=photo)
            self._announcer.sound("photo_finish")
            already_asked = self._pause.reason is not None
            while not self._pause.interrupts(already_asked=already_asked):
                if stage.now_s >= until_s:
                    return photo.claimant
                message = yield until_s
                if isinstance(message, Pick) and message.seat in results.race.racers:
                    return message.seat
                if isinstance(message, Deed) and message.action == RAISE_HAND and message.confidence >= SURE:
                    claimed = photo.claimant is not None
                    photo = _with_hand(photo, message)
                    if photo.claimant is not None and not claimed:
                        until_s = max(until_s, stage.now_s + TIME_TO_OBJECT_S)
                    elif len(photo.hands) > 1:
                        until_s = min(until_s, stage.now_s + DISAGREED_S)
                    stage.amend(photo_finish=photo, until_s=until_s, hint=_hint(stage, photo))
            yield from self._waiting.pause_if_wanted()

    def _slap_off(self, seats: tuple[int, ...]) -> Flow[Verdict]:
        stage, headline = self._stage, "Slap-off!"
        while True:
            self._races.clear()
            self._signals.ignore_for(2 * HANDS_DOWN_S)  # hands may still be up from the photo finish
            self._announcer.sound("slap_off")
            yield from self._waiting.show_result(
                headline, hint=f"{stage.named(seats)}: slap the cockroach, or clap the fly", flip=None
            )
            face = stage.luck.choice(("cockroach", "fly"))
            flip = Flip((CardView(face, fresh=True),), (SPECIALS[face],), seats, called=False, slap_off=True)
            verdict = yield from self._flipping.play_flip(flip)
            if verdict and verdict.why != "nobody":
                return verdict
            if verdict:
                self._flipping.count_unanswered()
            yield from self._waiting.pause_if_wanted()
            headline = "Slap-off, once more!"


def _with_hand(photo: PhotoFinish, hand: Deed) -> PhotoFinish:
    """A claim stands only while no other hand has gone up, whoever's it is."""
    if hand.seat is None:
        return photo
    hands = tuple(sorted({*photo.hands, hand.seat}))
    claims = hands == (hand.seat,) and hand.seat in photo.seats and hand.t >= photo.hands_from_s
    return replace(photo, hands=hands, claimant=hand.seat if claims else None)


def _hint(stage: Stage, photo: PhotoFinish) -> str:
    if photo.claimant is not None:
        return f"{stage.names[photo.claimant]} claims it. If not, hands up!"
    if len(photo.hands) > 1 or not set(photo.hands) <= set(photo.seats):
        return "You don't agree, so it's a slap-off!"
    return "Watch first! Then hold up a hand" if photo.hands else _ASK
