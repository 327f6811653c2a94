"""The warm-up as a game: a card turns over, one player answers, and the next card comes as soon as that is heard."""

from collections import deque
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal

from flipper.events import ACTIONS, RASPBERRY, WHISTLE
from flipper.formats.script import OWN_SOUND, Prompt
from flipper.warmup.plans import TAKES, Plan, Turn
from flipper.warmup.responses import Miss, Response
from flipper.warmup.takes import CapturedTake, TakeSet
from flipper.words import action_words

Phase = Literal["quiet", "meet_card", "get_ready", "go", "done"]

QUIET_S = 2.0
MEET_CARD_S = 2.2
NEXT_PLAYER_S = 0.7
NEXT_CARD_S = 0.15
REMARK_S = 1.2  # to read why a take did not count
REFUSAL_S = 3.0
PATIENCE_S = 4.0  # for an answer to begin
LAST_ANSWER_S = 1.5  # kept free at the end, for an answer that begins at the last moment
USUAL_TAKE_S = 1.4  # assumed until this family's own pace is known
ECHO_S = 0.25  # of the speaker, in the room
STALL_S = 1.0  # a longer jump of the clock means that a device was unplugged
AFTER_LOST_SOUND_S = 0.7  # a take needs some unbroken sound before it
MISSES_FOR_A_STAND_IN = 2
MOST_MISSES = 3
FEWEST_EXAMPLES = 3
TOO_FEW = "I need to hear it three times or more."


@dataclass(frozen=True)
class Answered:
    """An event: a prompt was answered, well or badly."""

    turn: Turn
    fault: Miss | Literal["refused"] | None
    turn_over: bool
    reason: str = ""  # why a new sound was refused


@dataclass(frozen=True)
class WarmUpView:
    phase: Phase = "quiet"
    turn: Turn | None = None
    takes: int = 0  # the good ones of this turn
    progress: float = 0.0
    last: Answered | None = None  # within this turn
    busy: bool = False  # the computer is behind or has lost sound, so nothing is asked


class LiveHost:
    """Keeps to the plan's time by asking a slow table for fewer takes, so that everybody has a turn."""

    recorded = False

    def __init__(self, plan: Plan) -> None:
        self.view = WarmUpView(phase="quiet" if plan.turns else "done")
        self.has_report_card = plan.kind != "check"
        self._plan = plan
        self._turns = deque(plan.turns)
        self._turns_over = 0
        self._prompt: Prompt | None = None
        self._now_s: float | None = None
        self._wait_until_s, self._hushed_until_s = QUIET_S, 0.0
        self._deadline_s = plan.most_s - LAST_ANSWER_S
        self._paces_s: list[float] = []
        self._takes: list[CapturedTake] = []
        self._misses = 0
        self._second_chance = True
        self._pitches_asked = False
        self._said: list[str] = []
        self._busy = self._lost_sound = False
        self._mended_s = 0.0  # when the sound is whole again, after a gap

    @property
    def done(self) -> bool:
        return self.view.phase == "done"

    @property
    def busy(self) -> bool:
        """Set while the computer is behind. The players are not to blame, so nothing is asked and nothing missed."""
        return self._busy

    @busy.setter
    def busy(self, busy: bool) -> None:
        self._busy = busy
        if busy:
            self._hold()

    def sound_lost(self) -> None:
        self._lost_sound = True
        self._hold()

    def hush(self, until_s: float) -> None:
        """The speaker sounds until then. Nothing is listened for before its echo has gone."""
        self._hushed_until_s = max(self._hushed_until_s, until_s + ECHO_S)
        self._withdraw()

    def skip(self) -> None:
        """Passes over the rest of this turn."""
        self._misses = MOST_MISSES
        self._withdraw()
        self._wait_until_s = 0.0

    def use_stand_in(self) -> None:
        """This turn's player cannot do the action, and will make some noise of their own instead."""
        if (turn := self.view.turn) and turn.action in ACTIONS and not self.done:
            self._withdraw()
            self._takes, self._misses = [], 0
            turn = Turn(turn.seat, turn.action, TAKES, stand_in=OWN_SOUND)
            self._show(REMARK_S * 2, "get_ready", turn=turn, takes=0, last=None)

    def stop(self) -> None:
        """Skips all the rest. What has been heard is still learned."""
        self._prompt = None
        self.view = replace(self.view, phase="done", progress=1.0)

    def prompt(self, now_s: float, take_set: TakeSet) -> Prompt | None:
        self._follow_clock(now_s)
        if self._prompt or self.done or self.view.busy or now_s < max(self._wait_until_s, self._hushed_until_s):
            return self._prompt
        turn = self.view.turn
        if now_s >= self._deadline_s:
            self.stop()
        elif turn is None or self._misses >= MOST_MISSES:
            self._next_turn(take_set)
        elif self.view.phase == "meet_card":
            self._show(NEXT_PLAYER_S, "get_ready")
        else:
            end_s = min(now_s + PATIENCE_S, self._deadline_s)
            self._prompt = Prompt(turn.seat, turn.action, now_s, end_s, turn.stand_in)
            self.view = replace(self.view, phase="go")
        return self._prompt

    def answer(self, response: Response, take: CapturedTake | None, take_set: TakeSet) -> list[object]:
        turn, self._prompt = self.view.turn, None
        assert turn is not None
        if take is None or response.fault:
            return [self._missed(turn, response.fault or "silence", can_hear=take_set.quiet is not None)]
        self._takes.append(take)
        self._paces_s.append(response.ended_s - response.prompt.start_s + NEXT_CARD_S)
        if len(self._takes) < turn.takes and self._has_time(turn):
            answered = Answered(turn, None, turn_over=False)
            self._show(NEXT_CARD_S, "get_ready", takes=len(self._takes), last=answered)
        elif turn.stand_in and len(self._takes) >= FEWEST_EXAMPLES and (reason := take_set.objection(self._takes)):
            answered = self._refused(turn, reason, take_set)
        else:
            answered = Answered(turn, None, turn_over=True)
            self._next_turn(take_set)
        return [answered]

    def conclude(self, take_set: TakeSet) -> list[str]:
        self._hand_in(take_set)
        for examples in take_set.new_sounds():
            if reason := TOO_FEW if len(examples) < FEWEST_EXAMPLES else take_set.objection(examples):
                take_set.drop(examples)
                self._give_up(examples[0], reason, take_set)
        self.stop()
        return self._said

    def _missed(self, turn: Turn, fault: Miss, *, can_hear: bool) -> Answered:
        self._misses += 1
        never = not self._takes and self._misses >= MISSES_FOR_A_STAND_IN
        if never and can_hear and turn.action in (WHISTLE, RASPBERRY) and not (turn.stand_in or turn.pitch):
            if fault != "two_at_once":
                self.use_stand_in()
                return Answered(turn, fault, turn_over=False)
        elif (never and fault == "silence") or not self._has_time(turn):
            self._misses = MOST_MISSES
        answered = Answered(turn, fault, turn_over=self._misses >= MOST_MISSES)
        self._show(REMARK_S, "get_ready", last=answered)
        return answered

    def _refused(self, turn: Turn, reason: str, take_set: TakeSet) -> Answered:
        again = self._second_chance
        self._takes, self._misses, self._second_chance = [], 0 if again else MOST_MISSES, False
        if not again:
            self._give_up(turn, reason, take_set)
        answered = Answered(turn, "refused", turn_over=not again, reason=reason)
        self._show(REFUSAL_S, "get_ready", takes=0, last=answered)
        return answered

    def _give_up(self, asked: Turn | CapturedTake, reason: str, take_set: TakeSet) -> None:
        whose = f"{take_set.before.players[asked.seat].name}'s own noise for the" if asked.stand_in else "the"
        self._said.append(f"I could not learn {whose} {action_words(asked.action)}. {reason}")

    def _hand_in(self, take_set: TakeSet) -> None:
        """This turn's takes replace the player's earlier ones, as when they were asked to whistle higher."""
        turn = self.view.turn
        if turn and self._takes and not (turn.stand_in and len(self._takes) < FEWEST_EXAMPLES):
            take_set.drop(take_set.of(turn.seat, turn.action))
            take_set.kept += self._takes
        self._takes = []

    def _next_turn(self, take_set: TakeSet) -> None:
        self._hand_in(take_set)
        last = self.view.turn
        self._turns_over += last is not None
        self._misses, self._second_chance = 0, True
        if last and last.action == WHISTLE and not any(turn.action == WHISTLE for turn in self._turns):
            self._part_whistlers(take_set)
        if not self._turns:
            self.stop()
            return
        turn = self._turns.popleft()
        new_card = self._plan.kind != "check" and (last is None or last.action != turn.action)
        progress = max(self.view.progress, self._turns_over / (self._turns_over + 1 + len(self._turns)))
        wait_s = MEET_CARD_S if new_card else REMARK_S if turn.pitch else NEXT_PLAYER_S
        self._show(wait_s, "meet_card" if new_card else "get_ready", turn=turn, takes=0, progress=progress, last=None)

    def _part_whistlers(self, take_set: TakeSet) -> None:
        if self._pitches_asked or self._plan.kind != "warm_up":
            return
        self._pitches_asked = True
        asked: set[int] = set()
        for high, low in take_set.whistle_alike():
            if asked.isdisjoint((high, low)) and self._spare_s(1.5) > 2 * (REMARK_S + 2 * self._pace_s):
                asked |= {high, low}
                self._turns.extendleft([Turn(low, WHISTLE, 2, "low"), Turn(high, WHISTLE, 2, "high")])

    @property
    def _pace_s(self) -> float:
        return fmean(self._paces_s or [USUAL_TAKE_S])

    def _has_time(self, turn: Turn) -> bool:
        """Whether one more take would leave each later turn as many as this one has. A new sound needs all of its."""
        return self._spare_s(1 if turn.stand_in else max(1, len(self._takes))) >= self._pace_s

    def _spare_s(self, takes_each: float) -> float:
        later_s = sum(NEXT_PLAYER_S + min(takes_each, turn.takes) * self._pace_s for turn in self._turns)
        cards = {turn.action for turn in self._turns} - {self.view.turn.action if self.view.turn else ""}
        return self._deadline_s - (self._now_s or 0) - later_s - MEET_CARD_S * len(cards)

    def _follow_clock(self, now_s: float) -> None:
        jump_s = now_s - (self._now_s or 0)
        if self._now_s is None or jump_s > STALL_S or self.view.busy:
            self._deadline_s += jump_s
            self._wait_until_s += jump_s
            self._withdraw()
        self._now_s = now_s
        if self._lost_sound:
            self._lost_sound, self._mended_s = False, now_s + AFTER_LOST_SOUND_S
        if self.view.busy and not self._busy and now_s >= self._mended_s:
            self.view = replace(self.view, busy=False)

    def _hold(self) -> None:
        """Withdraws the prompt and any complaint about the last take. The warm-up's clock stops meanwhile."""
        self._withdraw()
        last = self.view.last
        self.view = replace(self.view, busy=True, last=None if last and last.fault else last)

    def _withdraw(self) -> None:
        if self._prompt:
            self._prompt = None
            self.view = replace(self.view, phase="get_ready")

    def _show(self, for_s: float, phase: Phase, **changes: object) -> None:
        self._wait_until_s = (self._now_s or 0) + for_s
        self.view = replace(self.view, phase=phase, **changes)  # type: ignore[arg-type]
