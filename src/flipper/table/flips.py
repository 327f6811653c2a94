"""One flip: the call, the random wait, the reveal, and the race if there is one."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from flipper.dealer.timing import FALSE_START_BEFORE_S, LOOK_S
from flipper.events import CallRace, Race, Verdict
from flipper.table.announcements import LEAD_S, WHY_ROOM_S, Announcer
from flipper.table.coach import Coach
from flipper.table.commands import Shown
from flipper.table.happenings import Flipped
from flipper.table.pause import PauseState
from flipper.table.races import Races
from flipper.table.replay_buffer import ReplayBuffer
from flipper.table.stage import Flow, Stage
from flipper.table.starter import Starter
from flipper.table.view import CardView, FlipView
from flipper.table.waiting import GLIMPSE_S, Waiting
from flipper.voice.timing import CALL_S, SPEAKER_LATE_S

COMPUTER_WAS_BUSY = "Sorry, the computer was busy"
SURELY_UNSEEN_S = 0.55  # this long before the reveal, even a window far ahead of the table has not drawn it
SHOWN_RANGE_S = (-0.1, 10.0)  # a reported reveal further than this from the scheduled one is not believed


@dataclass(frozen=True)
class Flip:
    """What a host wants turned over."""

    cards: tuple[CardView, ...]
    needs: tuple[str, ...]
    racers: tuple[int, ...]
    called: bool = True  # with "FLIPPER!"
    slap_off: bool = False
    calls: bool = False  # a race to call, with `cards` lying in the centre
    seen: bool = False  # the cards are in view already, so there is no wait and no false start


class Flipping:
    def __init__(
        self,
        stage: Stage,
        announcer: Announcer,
        pause: PauseState,
        races: Races,
        coach: Coach,
        waiting: Waiting,
    ) -> None:
        self._stage, self._announcer, self._pause = stage, announcer, pause
        self._races, self._coach, self._waiting = races, coach, waiting
        self._starter = Starter(stage, announcer, pause, races)

    def play_flip(self, flip: Flip, on_laid: Callable[[], object] = lambda: None) -> Flow[Verdict | None]:
        """Gives None where there was no race, or a device failed in it. A flip that nobody has seen waits out a pause.

        `on_laid` is called as these cards take the place of what was on show. A flip with no race returns while it is
        still on show, in time for the next to be called.
        """
        stage, may_withdraw = (
            self._stage,
            True,
        )  # for a rising hand, and only once, or half a signal could stall the game
        while True:
            yield from self._waiting.pause_if_wanted()
            if flip.called:
                yield from self._starter.hold_call(flip.racers)
            if self._pause.wanted:
                continue
            call_s, reveal_s = yield from self._call(flip)
            if self._pause.wanted:
                continue
            on_laid()
            view = self._lay(flip, call_s, reveal_s)
            is_race = bool(flip.needs and flip.racers)
            revealed = reported = False
            if is_race:
                self._open(flip, view)
            last_look_s = view.reveal_s - SURELY_UNSEEN_S
            while is_race or not revealed or stage.now_s < self._leave_s(view):
                unseen = not revealed and stage.now_s < last_look_s
                shown_s = math.inf if is_race else self._leave_s(view)
                message = yield shown_s if revealed else last_look_s if unseen else view.reveal_s
                if isinstance(message, Shown) and message.number == view.number and not reported:
                    late_s = message.t - view.reveal_s
                    if reported := SHOWN_RANGE_S[0] <= late_s <= SHOWN_RANGE_S[1]:
                        view = replace(view, reveal_s=message.t, deadline_s=view.deadline_s + late_s)
                        stage.amend(flip=view, until_s=view.deadline_s)
                        if is_race:
                            self._open(flip, view)
                if not revealed and (reported or stage.now_s >= view.reveal_s):
                    revealed = True
                    faces = tuple(card.face for card in flip.cards if card.face)
                    stage.emit(Flipped(view.number, view.reveal_s, faces, flip.slap_off))
                if isinstance(message, Verdict) and message.round == view.number:
                    return self.close_race(message)
                unseen &= not revealed and stage.now_s <= last_look_s
                if unseen and may_withdraw and stage.now_s == last_look_s and self._starter.hand_is_rising:
                    may_withdraw = False
                    self._races.clear()
                    stage.show("result", "Wait…")
                    yield from self._starter.wait_for_hand()
                    break
                if self._pause.fault is not None or (unseen and self._pause.wanted):
                    self._races.clear()
                    if unseen:
                        break
                    return None
            else:
                return None

    def close_race(self, verdict: Verdict, buffer: ReplayBuffer | None = None) -> Verdict:
        self._races.close(verdict, buffer)
        if verdict.why != "nobody":
            self._pause.reset_unanswered()
        return verdict

    def count_unanswered(self) -> None:
        self._pause.count_unanswered(busy=self._races.was_busy)

    def show_pile_rides(self) -> Flow[None]:
        self.count_unanswered()
        self._announcer.sound("nobody", room_s=WHY_ROOM_S if self._coach.explains(self._races.current) else None)
        headline = COMPUTER_WAS_BUSY if self._races.was_busy else "Nobody got it"
        yield from self._waiting.show_result(headline, hint="The pile stays for the next race")

    def _leave_s(self, view: FlipView) -> float:
        if self._pause.wanted:
            return min(view.deadline_s, view.reveal_s + GLIMPSE_S)
        return view.deadline_s - self._stage.settings.durations.overlap_s - LEAD_S

    def _call(self, flip: Flip) -> Flow[tuple[float | None, float]]:
        """Gives the times of the call and of the reveal, once what is on show has had its time or a pause is wanted."""
        stage, announcer, durations = self._stage, self._announcer, self._stage.settings.durations
        wait_s = stage.luck.uniform(durations.least_wait_s, durations.most_wait_s)
        recovery_s = self._races.recovery_s
        if flip.seen:
            return None, max(stage.now_s + LEAD_S, announcer.quiet_s)
        if not flip.called:
            return None, max(stage.now_s + LEAD_S, announcer.quiet_s + recovery_s) + wait_s
        call_s = announcer.free_s
        reveal_s = call_s + CALL_S + SPEAKER_LATE_S + recovery_s + wait_s
        announcer.call(call_s, silent_from_s=reveal_s - recovery_s - FALSE_START_BEFORE_S)
        clear_s = min(stage.scene.until_s or 0.0, call_s + durations.overlap_s)
        while stage.now_s < clear_s and not self._pause.wanted:
            yield clear_s
        return call_s, max(reveal_s, stage.now_s + LEAD_S)  # later only if the clock has leapt

    def _lay(self, flip: Flip, call_s: float | None, reveal_s: float) -> FlipView:
        durations = self._stage.settings.durations
        if not (flip.needs and flip.racers):
            length_s = durations.plain_flip_s
        elif flip.calls:
            length_s = durations.open_round_s
        else:
            length_s = durations.race_s + durations.extra_action_s * (len(flip.needs) - 1)
        view = FlipView(
            number=self._races.begin_flip(),
            call_s=call_s,
            reveal_s=reveal_s,
            cards=() if flip.calls else flip.cards,
            needs=flip.needs,
            racers=flip.racers,
            deadline_s=reveal_s + length_s,
            slap_off=flip.slap_off,
        )
        self._stage.show("flip", flip=view, until_s=view.deadline_s)
        return view

    def _open(self, flip: Flip, view: FlipView) -> None:
        race = (CallRace if flip.calls else Race)(
            view.number,
            view.reveal_s,
            view.deadline_s,
            flip.needs,
            flip.racers,
            reveal_known=not flip.seen,
            look_s=LOOK_S if flip.calls and not flip.seen else None,
        )
        self._races.open(race, tuple(card.face for card in flip.cards if card.face), forgiving=not flip.slap_off)
