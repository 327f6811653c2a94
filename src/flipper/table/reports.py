"""How each seat fared in a race, in words that a child can read."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from flipper.events import FLIP_FLAP, FLIP_FLAP_FLOP, RASPBERRY, CallRace, Deed, LockOut, Race, SeatResult, Verdict
from flipper.rules.cards import COSTUMES
from flipper.table.view import Report

SURE = 0.8  # the confidence from which the table acts on a deed outside a verdict
SAME_DEED_S = 0.05
_WORDS = {RASPBERRY: "toot", FLIP_FLAP: "Flip Flap", FLIP_FLAP_FLOP: "Flip Flap Flop"}
_NUMBERS = ("one", "two", "three", "four", "five", "six")


def word_for(action: str) -> str:
    return _WORDS.get(action, action.replace("_", " "))


class RaceCard:
    """One race's results, from the first lock-out to the finishes that come after the verdict."""

    def __init__(self, race: Race, faces: Collection[str]) -> None:
        self.race = race
        self.verdict: Verdict | None = None
        self.results = dict.fromkeys(race.racers, SeatResult(missing=race.needs))
        self._keys: list[Deed] = []  # pressed before the verdict, though perhaps after all that it weighed
        self._tricks = {COSTUMES[face] for face in faces if face in COSTUMES} - set(race.needs)

    def lock_out(self, lock_out: LockOut) -> None:
        if lock_out.seat in self.results and self.verdict is None:
            self.results[lock_out.seat] = replace(self.results[lock_out.seat], lock_out=lock_out)

    def close(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.results |= {seat: result for seat, result in enumerate(verdict.seats) if seat in self.results}
        if verdict.winner is not None:
            self.results[verdict.winner] = replace(self.results[verdict.winner], missing=(), finish_s=verdict.finish_s)
        for deed in self._keys:
            self.add_late(deed)

    def add_late(self, deed: Deed) -> None:
        """The verdict does not wait for slower players, but they should still see their time."""
        if self.verdict is None and deed.confidence == 1:
            self._keys.append(deed)
        if self.verdict is None or self.verdict.finish_s is None or isinstance(self.race, CallRace):
            return
        if deed.seat is None or (result := self.results.get(deed.seat)) is None:
            return
        finish_s = deed.t + self.race.handicaps_s.get(deed.seat, 0.0)
        free_s = max((earlier.t + SAME_DEED_S for earlier in result.deeds), default=self.race.reveal_s)
        if result.lock_out:
            free_s = max(free_s, result.lock_out.until_s)
        in_time = free_s < deed.t <= self.race.deadline_s and finish_s > self.verdict.finish_s
        if in_time and deed.confidence >= SURE and deed.action in result.missing:
            missing = tuple((Counter(result.missing) - Counter([deed.action])).elements())
            self.results[deed.seat] = SeatResult(
                (*result.deeds, deed), missing, None if missing else finish_s, result.lock_out
            )

    @property
    def margin_s(self) -> float | None:
        finishes_s = sorted(result.finish_s for result in self.results.values() if result.finish_s is not None)
        return finishes_s[1] - finishes_s[0] if len(finishes_s) > 1 and not isinstance(self.race, CallRace) else None

    def finished_s(self, seat: int) -> float | None:
        """When they really finished, without their handicap."""
        finish_s = self.results[seat].finish_s
        return None if finish_s is None else finish_s - self.race.handicaps_s.get(seat, 0.0)

    def locked_until_s(self, seat: int, now_s: float) -> float | None:
        # Only a flip with a special is a race, so a lock-out shown before the reveal would give the flip away.
        lock_out = self.results[seat].lock_out if seat in self.results else None
        return lock_out.until_s if lock_out and self.race.reveal_s <= now_s < lock_out.until_s else None

    def report(self, seat: int, now_s: float) -> Report | None:
        if (result := self.results.get(seat)) is None:
            return None
        if self.verdict is None:
            locked = result.lock_out and self.locked_until_s(seat, now_s)
            return Report(reason=self._fault(result)) if locked else None
        time_s = None if result.finish_s is None or not self.race.reveal_known else result.finish_s - self.race.reveal_s
        contends = seat == self.verdict.winner or (self.verdict.winner is None and seat in self.verdict.in_doubt)
        return Report(self._ticks(result), time_s, "" if contends else self._reason(result, self.verdict))

    def _ticks(self, result: SeatResult) -> tuple[tuple[str, bool], ...]:
        needs = self.race.needs
        if isinstance(self.race, CallRace):
            return tuple((deed.action, True) for deed in result.deeds if deed.action in needs)[-1:]
        done = Counter(needs) - Counter(result.missing)
        return tuple((action, needs[:place].count(action) < done[action]) for place, action in enumerate(needs))

    def _fault(self, result: SeatResult) -> str:
        if result.lock_out and result.lock_out.fault == "too_early":
            return "too early"
        wrong = result.lock_out.action if result.lock_out else None
        if wrong in self._tricks or (wrong is None and any(deed.action in self._tricks for deed in result.deeds)):
            return "that was a bean"
        return f"no {word_for(wrong)} needed" if wrong else ""

    def _reason(self, result: SeatResult, verdict: Verdict) -> str:
        if fault := self._fault(result):
            return fault
        if isinstance(self.race, CallRace):
            called = [action for action, _ in self._ticks(result)]
            outranked = called and verdict.call and called != [verdict.call]
            return f"{word_for(self.race.needs[1])} goes first" if outranked else "called later" if called else ""
        if result.finish_s is not None and verdict.finish_s is not None:
            behind_s = result.finish_s - verdict.finish_s
            return f"{behind_s:.2f} s slower" if behind_s >= 0.005 else "only just slower"
        if not result.missing or (len(result.missing) == len(self.race.needs) and verdict.why != "nobody"):
            return "too late"
        return " and ".join(_counted(action, count) for action, count in Counter(result.missing).items()) + " missing"


def _counted(action: str, count: int) -> str:
    word = word_for(action)
    plural = "" if count == 1 else "es" if word.endswith("s") else "s"
    return f"{_NUMBERS[count - 1] if count <= len(_NUMBERS) else count} {word}{plural}"
