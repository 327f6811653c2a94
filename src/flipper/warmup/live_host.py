"""The warm-up as a game: a card turns over, one player answers, and the next card comes as soon as that is heard."""

from dataclasses import dataclass, field, replace
from typing import Literal

from flipper.events import ACTIONS, CALLS, CLAP, WHISTLE
from flipper.formats.script import OWN_SOUND, Prompt
from flipper.warmup.agenda import Agenda
from flipper.warmup.plans import OWN_NOISE_TAKES, STAND_IN_ACTIONS, Plan, Turn
from flipper.warmup.responses import Miss, Response
from flipper.warmup.takes import CapturedTake, TakeSet
from flipper.warmup.vetting import MOST_REFUSALS, Blemish, BlemishKind, Vetting
from flipper.words import action_words

Phase = Literal["quiet", "meet_card", "get_ready", "go", "done"]

QUIET_S, CHECK_QUIET_S = 1.0, 0.4  # of the room's own noise is measured
FIRST_WAIT_S = 1.0
MEET_CARD_S = 2.0
NEXT_PLAYER_S = 0.4
NEXT_CARD_S = 0.15
REMARK_S = 1.2  # to read why a take did not count
EXPLANATION_S = 3.0  # to read what a stand-in is, or why one was refused
PATIENCE_S = 7.0  # for an answer to begin, before the player is reminded
ECHO_S = 0.25  # of the speaker, in the room
STALL_S = 1.0  # a longer jump of the clock means that a device was unplugged
AFTER_LOST_SOUND_S = 0.7  # a take needs some unbroken sound before it
MISSES_FOR_A_STAND_IN = 2  # more than there were good takes
MOST_MISSES = 6  # in a row. The turn is then put off to the end, so that an empty seat cannot hold the table up
MOST_MISSES_WHEN_AWAY = 2  # for a player whose last turn was put off without a sound from them, and in a check
TAKES_IN_DOUBT = 2  # of an action that hearing did not know for what it was, and learns from these
FEWEST_EXAMPLES = 3  # of a new sound
TOO_FEW = "I need to hear it three times or more."
NOBODY = "Nobody answered. If you did, choose another {device} under Players."


@dataclass(frozen=True)
class Answered:
    """An event: a prompt was answered, well or badly."""

    turn: Turn
    fault: Miss | BlemishKind | Literal["refused"] | None
    turn_over: bool
    reason: str = ""  # why a new sound was refused
    heard_as: str | None = None  # the action that a wrong answer surely was
    by: int | None = None  # the seat of somebody else, who answered


@dataclass(frozen=True)
class WarmUpView:
    phase: Phase = "quiet"
    turn: Turn | None = None
    takes: int = 0  # the good ones of this turn
    progress: float = 0.0
    last: Answered | None = None  # within this turn
    busy: bool = False  # the computer is behind or has lost sound, so nothing is asked


@dataclass
class _Tries:
    """How the current turn has gone."""

    takes: list[CapturedTake]
    misses_in_a_row: int = 0
    failures: int = 0  # the misses which suggest that the player cannot do the action
    blemished: list[tuple[CapturedTake, Blemish]] = field(default_factory=list)  # since the last good take
    refusals: int = 0  # of a new sound, with all its takes
    over: bool = False


class LiveHost:
    """Waits for each player, says what went wrong, and asks again."""

    recorded = False

    def __init__(self, plan: Plan) -> None:
        self.view = WarmUpView(phase="quiet" if plan.turns else "done")
        self.card_actions = plan.card_actions
        self.clappers = {turn.seat for turn in plan.turns if turn.action == CLAP and not turn.stand_in}
        self.quiet_s = CHECK_QUIET_S if plan.kind == "check" else QUIET_S
        self._plan, self._agenda, self._tries = plan, Agenda(plan.turns), _Tries([])
        self._vetting = Vetting(seats_known=plan.kind != "check")
        self._prompt: Prompt | None = None
        self._now_s: float | None = None
        self._wait_until_s, self._hushed_until_s = FIRST_WAIT_S, 0.0
        self._quiet_until_s = 0.0  # the room is measured once the dealer has asked for quiet
        self._present: set[int] = set()  # the seats that have given a good take
        self._away: set[int] = set()
        self._can_hear = self._pitches_asked = self._seats_checked = False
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
        if self.view.phase == "quiet":
            self._quiet_until_s = self._hushed_until_s + self.quiet_s
        self._withdraw()

    def skip(self) -> None:
        """Passes over the rest of this turn."""
        self._tries.over = True
        self._withdraw()
        self._wait_until_s = 0.0

    def use_stand_in(self) -> None:
        """This turn's player cannot do the action, and will make some noise of their own instead."""
        if (turn := self.view.turn) and turn.action in STAND_IN_ACTIONS and self._can_hear and not self.done:
            self._withdraw()
            self._tries = _Tries([])
            turn = Turn(turn.seat, turn.action, OWN_NOISE_TAKES, stand_in=OWN_SOUND)
            self._show(EXPLANATION_S, "get_ready", turn=turn, takes=0, last=None)

    def hand_raised(self, seat: int) -> None:
        """From across the room, a hand says "I can't whistle"."""
        if (turn := self.view.turn) and turn.seat == seat and turn.offers_stand_in and self.view.phase != "meet_card":
            self.use_stand_in()

    def stop(self) -> None:
        """Skips all the rest. What has been heard is still learned."""
        self._prompt = None
        self.view = replace(self.view, phase="done", progress=1.0)

    def prompt(self, now_s: float, take_set: TakeSet) -> Prompt | None:
        self._follow_clock(now_s)
        self._can_hear = take_set.has_sound
        hushed_until_s = self._hushed_until_s + take_set.microphone_late_s
        waiting = now_s < max(self._wait_until_s, hushed_until_s, self._quiet_until_s)
        if self._prompt or self.done or self.view.busy or waiting:
            return self._prompt
        turn = self.view.turn
        if turn is None or self._tries.over:
            self._next_turn(take_set)
        elif self.view.phase == "meet_card":
            self._show(NEXT_PLAYER_S, "get_ready")
        else:
            self._prompt = Prompt(turn.seat, turn.action, now_s, now_s + PATIENCE_S, turn.stand_in)
            self.view = replace(self.view, phase="go")
        return self._prompt

    def answer(self, response: Response, take: CapturedTake | None, take_set: TakeSet) -> list[object]:
        turn, tries, self._prompt = self.view.turn, self._tries, None
        assert turn is not None
        if take is None or response.fault in ("silence", "wrong_action"):
            return [self._missed(turn, response.fault or "silence", response.heard_as)]
        tries.misses_in_a_row = 0
        self._present.add(turn.seat)
        self._away.discard(turn.seat)
        if blemish := Blemish("two_at_once") if response.fault else self._vetting.blemish_of(take, take_set):
            tries.blemished.append((take, blemish))
            if len(tries.blemished) < MOST_REFUSALS:
                answered = Answered(turn, blemish.kind, turn_over=False, by=blemish.by)
                self._show(REMARK_S, "get_ready", last=answered)
                return [answered]
            take = self._vetting.best_of(tries.blemished)
        tries.takes.append(take)
        tries.blemished = []
        in_doubt = (
            self._plan.kind == "warm_up" and turn.action in ACTIONS and take.clip and not (take.heard_as or blemish)
        )
        if len(tries.takes) < max(turn.takes, TAKES_IN_DOUBT if in_doubt else 1):
            answered = Answered(turn, None, turn_over=False)
            self._show(NEXT_CARD_S, "get_ready", takes=len(tries.takes), last=answered)
        elif turn.stand_in and (reason := take_set.objection(tries.takes)):
            answered = self._refused(turn, reason, take_set)
        else:
            answered = Answered(turn, None, turn_over=True)
            self._next_turn(take_set)
        return [answered]

    def conclude(self, take_set: TakeSet) -> list[str]:
        self._hand_in(take_set)
        take_set.afresh, take_set.noisy = bool(self.card_actions), self._vetting.noisy
        for examples in take_set.new_sounds():
            too_few = len(examples) < FEWEST_EXAMPLES and examples[0].action not in CALLS
            if reason := TOO_FEW if too_few else take_set.objection(examples):
                take_set.drop(examples)
                self._give_up(examples[0], reason, take_set)
        self.stop()
        return self._said

    def _missed(self, turn: Turn, fault: Miss, heard_as: str | None) -> Answered:
        tries = self._tries
        tries.misses_in_a_row += 1
        tries.failures += 1  # a failed whistle is often too faint to hear
        if turn.offers_stand_in and self._can_hear and tries.failures >= len(tries.takes) + MISSES_FOR_A_STAND_IN:
            self.use_stand_in()
            return Answered(turn, fault, turn_over=False, heard_as=heard_as)
        hasty = turn.seat in self._away or self._plan.kind == "check"
        tries.over = tries.misses_in_a_row >= (MOST_MISSES_WHEN_AWAY if hasty else MOST_MISSES)
        if tries.over and len(tries.takes) < turn.takes:
            self._agenda.put_off(turn)
            if fault == "silence" and not tries.takes:
                self._away.add(turn.seat)
        answered = Answered(turn, fault, tries.over, heard_as=heard_as)
        # After silence the next prompt opens at once, or a late answer would fall between the two.
        self._show(NEXT_CARD_S if fault == "silence" and not tries.over else REMARK_S, "get_ready", last=answered)
        return answered

    def _refused(self, turn: Turn, reason: str, take_set: TakeSet) -> Answered:
        refusals = self._tries.refusals + 1
        self._tries = _Tries([], refusals=refusals, over=refusals >= MOST_REFUSALS)
        if self._tries.over:
            self._give_up(turn, reason, take_set)
        answered = Answered(turn, "refused", self._tries.over, reason)
        self._show(EXPLANATION_S, "get_ready", takes=0, last=answered)
        return answered

    def _give_up(self, asked: Turn | CapturedTake, reason: str, take_set: TakeSet) -> None:
        whose = f"{take_set.before.players[asked.seat].name}'s own noise for the" if asked.stand_in else "the"
        self._said.append(f"I could not learn {whose} {action_words(asked.action)}. {reason}")

    def _hand_in(self, take_set: TakeSet) -> None:
        """This turn's takes replace the player's earlier ones, as when they were asked to whistle higher."""
        turn, takes, self._tries = self.view.turn, self._tries.takes, _Tries([])
        if turn is None or not takes:
            return
        if turn.stand_in and all(take.heard_as == turn.action for take in takes):
            takes = [replace(take, stand_in=None) for take in takes]  # they could do it after all
        if len(takes) >= FEWEST_EXAMPLES or not takes[0].stand_in:
            take_set.drop(take_set.of(turn.seat, turn.action))
            take_set.kept += takes

    def _next_turn(self, take_set: TakeSet) -> None:
        self._hand_in(take_set)
        last = self.view.turn
        if last and last.action == WHISTLE and not self._agenda.has_more(WHISTLE):
            self._part_whistlers(take_set)
        if last and last.action == CLAP and not self._agenda.has_more(CLAP):
            self._check_seats(take_set)
        if (turn := self._agenda.next_turn(self._present)) is None:
            if self._away and not self._present:
                self._said.append(NOBODY.format(device="microphone" if self._can_hear else "camera"))
            self.stop()
            return
        new_card = self._plan.kind != "check" and (last is None or last.action != turn.action)
        progress = max(self.view.progress, self._agenda.progress)
        wait_s = MEET_CARD_S if new_card else REMARK_S if turn.pitch else NEXT_PLAYER_S
        wait_s = NEXT_CARD_S if self._plan.kind == "check" else wait_s
        self._show(wait_s, "meet_card" if new_card else "get_ready", turn=turn, takes=0, progress=progress, last=None)

    def _part_whistlers(self, take_set: TakeSet) -> None:
        """Only where there is no camera to tell whose lips it is."""
        if self._pitches_asked or self._plan.kind != "warm_up" or take_set.has_picture:
            return
        self._pitches_asked = True
        asked: set[int] = set()
        for high, low in take_set.whistle_alike():
            # Only those who whistled just now: the others were promised a short check.
            if asked.isdisjoint((high, low)) and take_set.of(high, WHISTLE) and take_set.of(low, WHISTLE):
                asked |= {high, low}
                self._agenda.ask_next([Turn(high, WHISTLE, pitch="high"), Turn(low, WHISTLE, pitch="low")])

    def _check_seats(self, take_set: TakeSet) -> None:
        """Asks once more for a clap from those whom two answers have muddled, or whom a newcomer has moved along."""
        if self._seats_checked:
            return
        self._seats_checked = self._vetting.seats_known = True
        clappers = {seat for seat, player in enumerate(take_set.before.players) if CLAP not in player.stand_ins}
        unasked = clappers - {turn.seat for turn in self._plan.turns}
        again = unasked if unasked and take_set.crowded() - unasked else set()
        if self._plan.kind == "check" and take_set.places() is None:
            muddled = {asked for asked, seen in take_set.seats_seen().items() if asked != seen}
            take_set.drop([take for take in take_set.kept if take.seat in muddled])
            again |= muddled
        self._agenda.ask_next(Turn(seat, CLAP) for seat in sorted(again, reverse=True))

    def _follow_clock(self, now_s: float) -> None:
        step_s = now_s - (self._now_s or 0)
        if self._now_s is None or step_s > STALL_S or self.view.busy:
            self._wait_until_s += step_s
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
