"""How each seat fared in a race, in words that a child can read."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from flipper.dealer.timing import FALSE_START_AFTER_S
from flipper.events import CALLS, CallRace, Deed, LockOut, Race, SeatResult, Verdict
from flipper.journal.entries import Raced
from flipper.rules.cards import COSTUMES
from flipper.table.view import Cause, Report
from flipper.words import action_words, actions_counted

SURE = 0.8  # the confidence from which the table acts on a deed outside a verdict
SAME_DEED_S = 0.05
LEVEL_S = 0.005  # times that differ by less look the same on the screen
QUICKEST_S = 0.25  # nobody chooses an action this quickly, so a time under it was a lucky guess and is no record
_NO_REASON: tuple[str, Cause] = ("", "")


class RaceResults:
    """One race's results, from the first lock-out to the finishes that come after the verdict."""

    def __init__(self, race: Race, faces: Collection[str], *, busy: bool = False) -> None:
        self.race = race
        self.verdict: Verdict | None = None
        self.busy = busy  # the computer fell behind, or lost sound, at some time in this race
        self.by_seat = dict.fromkeys(race.racers, SeatResult(missing=race.needs))
        self._keys: list[Deed] = []  # pressed before the verdict came, which may not have counted them
        self._tricks = {COSTUMES[face] for face in faces if face in COSTUMES} - set(race.needs)

    def move(self, reveal_s: float, deadline_s: float) -> None:
        self.race = replace(self.race, reveal_s=reveal_s, deadline_s=deadline_s)

    def note_busy(self) -> None:
        self.busy = True

    def lock_out(self, lock_out: LockOut) -> None:
        if lock_out.seat in self.by_seat:
            self.by_seat[lock_out.seat] = replace(self.by_seat[lock_out.seat], lock_out=lock_out)

    def close(self, verdict: Verdict) -> None:
        self.verdict, self.race = verdict, replace(self.race, needs=verdict.needs or self.race.needs)
        self.by_seat |= {seat: result for seat, result in enumerate(verdict.seats) if seat in self.by_seat}
        if verdict.winner is not None:
            self.by_seat[verdict.winner] = replace(self.by_seat[verdict.winner], missing=(), finish_s=verdict.finish_s)
        for deed in self._keys:
            self.add_late(deed)

    def add_late(self, deed: Deed) -> None:
        """The verdict does not wait for slower players, but they should still see their time."""
        if self.verdict is None and deed.confidence == 1:
            self._keys.append(deed)
        if self.verdict is None or self.verdict.finish_s is None or isinstance(self.race, CallRace):
            return
        if deed.seat is None or (result := self.by_seat.get(deed.seat)) is None:
            return
        finish_s = deed.t + self.race.handicaps_s.get(deed.seat, 0.0)
        free_s = max((earlier.t + SAME_DEED_S for earlier in result.deeds), default=self.race.reveal_s)
        if result.lock_out:
            free_s = max(free_s, result.lock_out.until_s)
        in_time = free_s < deed.t <= self.race.deadline_s and finish_s > self.verdict.finish_s
        if in_time and deed.confidence >= SURE and deed.action in result.missing:
            missing = tuple((Counter(result.missing) - Counter([deed.action])).elements())
            self.by_seat[deed.seat] = SeatResult(
                (*result.deeds, deed), missing, None if missing else finish_s, result.lock_out
            )

    @property
    def margin_s(self) -> float | None:
        """The winner's lead as everybody heard it, if they had one."""
        second = None if self.of_calls or self.quicker is not None else self.runner_up
        return None if second is None else self.behind_s(second)

    @property
    def quicker(self) -> int | None:
        """Who finished first, where a head start gave the race to another."""
        winner, waits_s = self.verdict.winner if self.verdict else None, self.race.handicaps_s
        if winner is None:
            return None
        waited = (seat for seat in self.by_seat if waits_s.get(seat, 0.0) > waits_s.get(winner, 0.0))
        ahead = [(gap_s, seat) for seat in waited if (gap_s := self._gap_s(seat)) is not None and gap_s < 0]
        return min(ahead)[1] if ahead else None

    @property
    def of_calls(self) -> bool:
        return isinstance(self.race, CallRace)

    @property
    def has_trick(self) -> bool:
        """Whether a bean in costume invited an action that no card asked for."""
        return bool(self._tricks)

    @property
    def runner_up(self) -> int | None:
        behind = [(behind_s, seat) for seat in self.by_seat if (behind_s := self.behind_s(seat)) is not None]
        return min(behind)[1] if behind else None

    def behind_s(self, seat: int) -> float | None:
        """How long after the winner they finished, as everybody heard it."""
        gap_s = self._gap_s(seat)
        return None if gap_s is None or gap_s < -LEVEL_S else max(0.0, gap_s)

    def _gap_s(self, seat: int) -> float | None:
        winner = self.verdict.winner if self.verdict else None
        if winner is None or winner == seat or seat not in self.by_seat:
            return None
        own_s, winners_s = self.finished_s(seat), self.finished_s(winner)
        return None if own_s is None or winners_s is None else own_s - winners_s

    def tried(self, seat: int) -> bool:
        result = self.by_seat.get(seat, SeatResult())
        return bool(result.deeds or result.lock_out or result.finish_s is not None)

    def was_fooled(self, seat: int) -> bool:
        result = self.by_seat[seat]
        wrong = result.lock_out.action if result.lock_out else None
        return wrong in self._tricks or any(deed.action in self._tricks for deed in result.deeds)

    def was_early(self, seat: int) -> bool:
        result = self.by_seat.get(seat, SeatResult())
        early = any(deed.t < self.race.reveal_s + FALSE_START_AFTER_S for deed in result.deeds)
        return early or (result.lock_out is not None and result.lock_out.fault == "too_early")

    def first_deed(self, seat: int) -> Deed | None:
        """How they answered the reveal, if that was right and the dealer is sure of it and of its time."""
        race, result = self.race, self.by_seat.get(seat, SeatResult())
        if self.verdict is None or self.verdict.why == "photo_finish" or self.verdict.close_call or self.busy:
            return None
        if not race.reveal_known or not result.deeds or result.lock_out:
            return None
        deed = result.deeds[0]
        looked = deed.t >= race.reveal_s + (race.look_s or QUICKEST_S)
        return deed if looked and deed.action in race.needs and deed.confidence >= SURE else None

    def raced(self, seat: int, place: int) -> Raced | None:
        """What the journal keeps of them. None if they did not try."""
        if self.verdict is None or not self.tried(seat):
            return None
        race, deed, finished_s = self.race, self.first_deed(seat), self.finished_s(seat)
        sure = self.verdict.why == "first" and race.reveal_known
        return Raced(
            race.number,
            place,
            trick=self.has_trick,
            fooled=self.was_fooled(seat),
            early=bool(self.was_early(seat)),
            of_calls=self.of_calls,
            action=(CALLS[race.needs.index(deed.action)] if self.of_calls else deed.action) if deed else None,
            reaction_s=round(deed.t - race.reveal_s, 3) if deed else None,
            finish_s=finished_s - race.reveal_s if sure and finished_s is not None else None,
            behind_s=self.behind_s(seat),
        )

    def finished_s(self, seat: int) -> float | None:
        """When they really finished, without their handicap."""
        finish_s = self.by_seat[seat].finish_s
        return None if finish_s is None else finish_s - self.race.handicaps_s.get(seat, 0.0)

    def time_s(self, seat: int) -> float | None:
        finished_s = self.finished_s(seat)
        return None if finished_s is None or not self.race.reveal_known else finished_s - self.race.reveal_s

    def reports(self, now_s: float) -> tuple[Report | None, ...]:
        """By seat, up to the last that raced."""
        return tuple(self.report(seat, now_s) for seat in range(max(self.by_seat) + 1))

    def locked_until_s(self, seat: int, now_s: float) -> float | None:
        # Only a flip with a special is a race, so a lock-out shown before the reveal would give the flip away.
        lock_out = self.by_seat[seat].lock_out if seat in self.by_seat else None
        return lock_out.until_s if lock_out and self.race.reveal_s <= now_s < lock_out.until_s else None

    def report(self, seat: int, now_s: float) -> Report | None:
        if (result := self.by_seat.get(seat)) is None:
            return None
        if self.verdict is None:
            locked = result.lock_out and self.locked_until_s(seat, now_s)
            return Report((), None, *self._fault(result)) if locked else None
        waits_s = {racer: self.race.handicaps_s.get(racer, 0.0) for racer in self.by_seat}
        head_start_s = max(waits_s.values()) - waits_s[seat]
        contends = seat == self.verdict.winner or (self.verdict.winner is None and seat in self.verdict.in_doubt)
        if self.busy and result.finish_s is None and not contends:  # the dealer may have missed what they did
            done = tuple(tick for tick in self._ticks(result) if tick[1])
            return Report(done, None, *(self._fault(result) if result.lock_out else _NO_REASON), head_start_s)
        reason = _NO_REASON if contends else self._reason(seat, self.verdict)
        return Report(self._ticks(result), self.time_s(seat), *reason, head_start_s)

    def _ticks(self, result: SeatResult) -> tuple[tuple[str, bool], ...]:
        needs = self.race.needs
        if isinstance(self.race, CallRace):
            return tuple((deed.action, True) for deed in result.deeds if deed.action in needs)[-1:]
        done = Counter(needs) - Counter(result.missing)
        return tuple((action, needs[:place].count(action) < done[action]) for place, action in enumerate(needs))

    def _fault(self, result: SeatResult) -> tuple[str, Cause]:
        lock_out = result.lock_out
        if lock_out and lock_out.fault == "too_early":
            blind = self.of_calls and lock_out.t > self.race.reveal_s
            return ("too soon: look first", "too_soon") if blind else ("too early", "too_early")
        wrong = lock_out.action if lock_out else None
        if wrong in self._tricks or (wrong is None and any(deed.action in self._tricks for deed in result.deeds)):
            return "that was a bean", "bean"
        return (f"no {action_words(wrong)} needed", "wrong_action") if wrong else _NO_REASON

    def _reason(self, seat: int, verdict: Verdict) -> tuple[str, Cause]:
        result = self.by_seat[seat]
        if (fault := self._fault(result)) != _NO_REASON:
            return fault
        if self.quicker is not None and (self._gap_s(seat) or 0.0) < 0:
            return "was quicker", ""
        if self.of_calls:
            if not (called := [deed for deed in result.deeds if deed.action in self.race.needs]):
                return _NO_REASON
            if called[-1].t < self.race.reveal_s + (self.race.look_s or 0.0):  # a gentle seat is not locked out
                return "too soon: look first", "too_soon"
            outranked = verdict.call and called[-1].action != verdict.call
            return f"{action_words(self.race.needs[1])} goes first" if outranked else "called later", "slower"
        if result.finish_s is not None and verdict.finish_s is not None:
            behind_s = self.behind_s(seat) or 0.0
            return f"{behind_s:.2f} s slower" if behind_s >= LEVEL_S else "only just slower", "slower"
        if not result.missing or (len(result.missing) == len(self.race.needs) and verdict.why != "nobody"):
            return "too late", "too_late"
        missing = " and ".join(actions_counted(action, count) for action, count in Counter(result.missing).items())
        return f"{missing} missing", "missing"
