"""The race in hand: opening it with the engine, collecting its results, and keeping its sound and pictures."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from flipper.events import Cards, Deed, Effort, Evidence, Frame, Gap, Input, Lips, LockOut, Race, Ruling, Sound, Verdict
from flipper.settings.ages import little_seats
from flipper.sight.view import SeatSight, SightView
from flipper.table.forgiveness import Forgiveness
from flipper.table.happenings import RaceCancelled, RaceOpened
from flipper.table.race_results import RaceResults
from flipper.table.replay import Replay
from flipper.table.replay_buffer import ReplayBuffer
from flipper.table.scorekeeper import Scorekeeper
from flipper.table.stage import Stage

if TYPE_CHECKING:
    from flipper.engine.conditions import Conditions
    from flipper.engine.engine import CardSense
    from flipper.sight.eye import Eye

FILM_ON_S = 0.4  # after the verdict, for the slower players and for the faces
TOOT_S = 0.4  # how long lips are watched from the start of a toot


class RaceEngine(Protocol):
    """The part of `engine.Engine` that the table uses."""

    conditions: "Conditions"
    card_watcher: "CardSense | None"
    eye: "Eye | None"

    @property
    def camera_lag_s(self) -> float | None: ...

    @property
    def recovery_s(self) -> float: ...

    def push(self, item: Input) -> list[Ruling]: ...

    def open(self, race: Race) -> None: ...

    def cancel(self) -> None: ...

    def ignore(self, start_s: float, end_s: float) -> None: ...

    def evidence(self, start_s: float, end_s: float) -> list[Evidence]: ...

    def new_cards(self) -> list[Cards]: ...

    def finish(self) -> list[Ruling]: ...

    def close(self) -> None: ...


class Races:
    def __init__(self, stage: Stage, scores: Scorekeeper, engine: RaceEngine) -> None:
        self._stage, self._scores, self._engine = stage, scores, engine
        self._next_number = scores.first_race
        self._current: RaceResults | None = None
        self._buffer = ReplayBuffer()
        self._busy = False
        self._forgiveness = Forgiveness()
        self._sound_lost_s = -math.inf  # the end of the latest gap

    @property
    def current(self) -> RaceResults | None:
        """The open race, or the one whose results the seats still show."""
        return self._current

    @property
    def busy(self) -> bool:
        """Whether the computer cannot keep up just now."""
        return self._busy

    @property
    def recovery_s(self) -> float:
        """How long a flip must wait for the microphone, after the speaker has sounded."""
        return self._engine.recovery_s

    @property
    def was_busy(self) -> bool:
        """Whether the computer may have missed something in the last race."""
        return self._current is not None and self._current.busy

    @property
    def _open(self) -> RaceResults | None:
        return self._current if self._current and self._current.verdict is None else None

    def use_engine(self, engine: RaceEngine) -> None:
        self._engine = engine

    def set_busy(self, busy: bool) -> None:
        self._busy = busy
        if busy and self._open:
            self._open.note_busy()

    def begin_flip(self) -> int:
        """Forgets the last race, and numbers the next flip."""
        self._current = None
        self._buffer.clear()
        self._next_number += 1
        return self._next_number - 1

    def open(self, race: Race, faces: tuple[str, ...], *, forgiving: bool = True) -> None:
        """Opens a race under the house rules and handicaps. Opening the same number again only moves its times."""
        if self._current and self._current.race.number == race.number:
            self._current.move(race.reveal_s, race.deadline_s)
        else:
            settings = self._stage.settings
            delays_s = {seat: self._scores.handicap_s(seat) for seat in race.racers}
            little = little_seats(settings, self._stage.profile) if forgiving else ()
            race = replace(
                race,
                gentle=settings.gentle,
                forgiven_seats=self._forgiveness.due(little, race.number),
                dealer_decides=settings.dealer_decides,
                lock_out_s=settings.durations.lock_out_s,
                handicaps_s={seat: delay_s for seat, delay_s in delays_s.items() if delay_s},
            )
            self._current = RaceResults(race, faces, busy=self._busy)
        self._engine.open(self._current.race)
        self._stage.emit(RaceOpened(self._current.race))

    def close(self, verdict: Verdict, buffer: ReplayBuffer | None = None) -> None:
        """`buffer` has the sound and pictures of a race that was run before it was opened."""
        self._buffer = buffer or self._buffer
        if self._current:
            self._forgiveness.note(self._current.race, verdict)
            self._current.close(verdict)
            if self._sound_lost_s > self._current.race.reveal_s:
                self._current.note_busy()
            self._scores.add_race(self._current)

    def clear(self) -> None:
        """Takes the results off the seats, and cancels the race if it is still open."""
        if self._open:
            self._engine.cancel()
            self._stage.emit(RaceCancelled(self._stage.now_s, self._open.race.number))
        self._current = None

    def show_again(self, results: RaceResults) -> None:
        """Puts a race's results back on the seats after a pause."""
        self._current = results

    def keep(self, item: Input) -> None:
        if isinstance(item, Gap):
            self._sound_lost_s = max(self._sound_lost_s, item.end_s)
        elif (race := self._current) and (
            not race.verdict or self._stage.now_s < race.verdict.decided_at_s + FILM_ON_S
        ):
            self._buffer.push(self.righted(item))

    def righted(self, item: Input) -> Input:
        """A frame of the players as the eye sees it."""
        eye = self._engine.eye
        if eye and isinstance(item, Frame) and item.camera == "players":
            return eye.view.orientation.righted_frame(item)
        return item

    @property
    def camera_lag_s(self) -> float:
        return self._engine.camera_lag_s or 0.0

    def lock_out(self, lock_out: LockOut) -> None:
        if self._open:
            self._open.lock_out(lock_out)

    def add_late(self, deed: Deed) -> None:
        """A finish that comes after the verdict gives the award on show its margin."""
        if self._current:
            self._current.add_late(deed)
            self._scores.add_finishes(self._current)
            if (award := self._stage.scene.award) and award.how == "first" and award.margin_s is None:
                self._stage.amend(award=replace(award, margin_s=self._current.margin_s))

    def replay(self, results: RaceResults, seats: Sequence[int]) -> Replay:
        """The moments around these seats' finishes."""
        marks = [deed for seat in seats for deed in results.by_seat[seat].deeds]
        finishes_s = [t for seat in seats if (t := results.finished_s(seat)) is not None] or [deed.t for deed in marks]
        return self.replay_around(finishes_s, marks)

    def replay_around(self, moments_s: Sequence[float], marks: Sequence[Deed]) -> Replay:
        return self._buffer.replay(moments_s, marks, self._stage.now_s, self.camera_lag_s)

    def pursed(self, seat: int, t: float) -> float:
        """How pursed this seat's lips were seen to be, on average, from then on. 0 if they were not seen."""
        looks = [item for item in self._engine.evidence(t, t + TOOT_S) if isinstance(item, Lips) and item.seat == seat]
        return sum(look.pursed for look in looks) / max(1, len(looks))

    def sounds(self, start_s: float, end_s: float) -> list[Sound]:
        return [item for item in self._engine.evidence(start_s, end_s) if isinstance(item, Sound)]

    @property
    def sight(self) -> SightView | None:
        """None unless the camera is watching these seats just now."""
        eye, conditions = self._engine.eye, self._engine.conditions
        if eye is None or not conditions.seeing or conditions.effort == Effort.NO_SIGHT:
            return None
        view = eye.view
        blind = any(advice.problem == "covered" for advice in view.advice)
        return None if blind or len(view.seats) != self._stage.profile.seats else view

    def sight_of(self, seat: int) -> SeatSight:
        seats, sight = self._stage.profile.seats, self.sight
        return sight.seats[seat] if sight else SeatSight((seat / seats, (seat + 1) / seats))

    def free_memory(self) -> None:
        self._buffer.clear()
