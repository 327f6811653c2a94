"""What every game's host works with: the scene on show, the speaker, pauses and scores.

A host is written as a generator, a Flow, so that a game reads from top to bottom. A flow yields the time until which
it will wait. It is woken then with None, or sooner with a verdict, a deed or a command.
"""

import math
import random
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from flipper.events import CLAP, RAISE_HAND, Deed, Input, Race, Ruling, Verdict
from flipper.profile import Profile
from flipper.table.commands import Command, Start
from flipper.table.happenings import Awarded, Cue, Effect, GameEvent, Notice, Paused, PauseReason, Resumed
from flipper.table.history import History
from flipper.table.ledger import Ledger
from flipper.table.reports import SURE, RaceCard
from flipper.table.settings import Settings
from flipper.table.view import Phase, Scene

_T = TypeVar("_T")
Message = Verdict | Deed | Command | None
Flow = Generator[float, Message, _T]

EFFECT_LENGTHS_S: dict[Effect, float] = {
    "flipper": 0.5,
    "deal": 0.6,
    "award": 0.7,
    "photo_finish": 0.8,
    "slap_off": 0.6,
    "nobody": 0.8,
    "wrong": 0.4,
    "champion": 2.0,
}
LEAD_S = 0.3  # the table runs a little behind the window's clock, so whatever must be on time is set this far ahead
LATE_CUE_S = 0.3  # how late an effect may still begin
ECHO_S = 0.15  # the speaker's own delay, and the room's ring
UNANSWERED_RACES = 3
GET_READY_S = 1.5
HANDS_DOWN_S = 2.5  # after a verdict, a pause or a start, a held-up hand is cheering, or is still coming down
QUIET_AROUND_CLAP_S = 1.5  # one clap is a signal only if it stands alone, as no clap of a race or of applause does
GO_ON = "Hold up a hand, or clap once"

_PAUSE_WORDS: dict[PauseReason, str] = {
    "asked": "Paused",
    "unanswered": "Is anybody there?",
    "saved_game": "Your game is just as you left it",
}


class Judge(Protocol):
    """The part of the engine that the table uses."""

    @property
    def camera_lag_s(self) -> float | None: ...

    def push(self, item: Input) -> list[Ruling]: ...

    def open(self, race: Race) -> None: ...

    def cancel(self) -> None: ...

    def ignore(self, start_s: float, end_s: float) -> None: ...

    def finish(self) -> list[Ruling]: ...

    def close(self) -> None: ...


class Stage:
    def __init__(self, profile: Profile, settings: Settings, engine: Judge, luck: random.Random) -> None:
        self.profile, self.settings, self.engine, self.luck = profile, settings, engine, luck
        self.now_s = 0.0
        self.played_s = 0.0  # of this game, without its pauses
        self.scene = Scene(phase="ready", since_s=0.0)
        self.events: list[GameEvent] = []
        self.history = History()
        self.ledger = Ledger.new(self.names)
        self.flips = 0
        self.race_card: RaceCard | None = None
        self.last_cue: Cue | None = None
        self.last_notice: Notice | None = None
        self.pause: PauseReason | None = None  # wanted, or under way
        self.fault: str | None = None
        self.hands_from_s = 0.0
        self.unanswered = 0
        self._last_noise_s = -math.inf
        self._lone_clap_s = math.inf

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.profile.players)

    @property
    def must_pause(self) -> bool:
        return self.pause is not None or self.fault is not None

    def named(self, seats: Sequence[int]) -> str:
        *others, last = (self.names[seat] for seat in seats)
        return f"{', '.join(others)} and {last}" if others else last

    def handicap_s(self, seat: int) -> float:
        if self.settings.game == "practice":
            return 0.0
        automatic_s = self.ledger.handicap_s(seat) if self.settings.auto_handicaps else 0.0
        return self.settings.handicaps_s.get(seat, 0.0) + automatic_s

    def advance(self, t: float) -> None:
        if t > self.now_s:
            if self.scene.phase not in ("ready", "dealing", "paused", "over"):
                self.played_s += t - self.now_s
            self.now_s = t

    def show(self, phase: Phase, headline: str = "", **details: Any) -> None:
        self.scene = Scene(phase=phase, since_s=self.now_s, headline=headline, **details)

    def amend(self, **details: Any) -> None:
        self.scene = replace(self.scene, **details)

    def tell(self, words: str) -> None:
        self.last_notice = Notice(self.now_s, words)
        self.events.append(self.last_notice)

    @property
    def speaker_free_s(self) -> float:
        """The earliest time for which anything can be set."""
        return max(self.now_s + LEAD_S, self.last_cue.end_s - LATE_CUE_S if self.last_cue else 0.0)

    def sound(self, effect: Effect, silent_from_s: float = math.inf) -> None:
        at_s, length_s = self.speaker_free_s, EFFECT_LENGTHS_S[effect]
        latest_s = min(at_s + LATE_CUE_S, silent_from_s - length_s)
        self.last_cue = Cue(effect, at_s, latest_s, min(latest_s + length_s + ECHO_S, silent_from_s))
        self.engine.ignore(at_s, self.last_cue.end_s)
        self.events.append(self.last_cue)

    def score(self, award: Awarded, racers: Sequence[int]) -> None:
        self.ledger = self.ledger.with_pile(award.seat, racers, handicapped=self.settings.auto_handicaps)
        self.events.append(award)
        self.sound("award")

    def note_reactions(self) -> None:
        """Puts the last race's finishes on the scoreboard, if the dealer was sure of that race."""
        card = self.race_card
        if card and card.verdict and card.verdict.why == "first" and card.race.reveal_known:
            for seat in card.race.racers:
                if (finished_s := card.finished_s(seat)) is not None:
                    self.ledger = self.ledger.with_reaction(seat, finished_s - card.race.reveal_s)

    def count_unanswered(self) -> None:
        self.unanswered += 1
        if self.unanswered >= UNANSWERED_RACES:
            self.pause = self.pause or "unanswered"

    def hear(self, deed: Deed) -> None:
        """Sees every deed before the flow does."""
        if deed.action == RAISE_HAND:
            if self.scene.phase in ("flip", "result") and self._is_raised_hand(deed):
                self.pause = self.pause or "asked"
            return
        alone = deed.t - self._last_noise_s >= QUIET_AROUND_CLAP_S
        self._lone_clap_s = deed.t if alone and deed.action == CLAP and deed.confidence >= SURE else math.inf
        self._last_noise_s = max(self._last_noise_s, deed.t)
        if self.race_card and self.scene.phase in ("flip", "result"):
            self.race_card.add_late(deed)
            if (award := self.scene.award) and award.how == "first" and award.margin_s is None:
                self.amend(award=replace(award, margin_s=self.race_card.margin_s))

    def result(self, headline: str, span_s: float | None = None, **details: Any) -> Flow[None]:
        """Leaves the flip and the reports on show for a while, under these words."""
        until_s = self.now_s + (span_s or self.settings.durations.result_s)
        self.show("result", headline, until_s=until_s, **{"flip": self.scene.flip, **details})
        # A pause that was waiting for the race lets its result be seen first.
        waiting = self.pause
        while self.now_s < until_s and self.fault is None and (waiting or not self.pause):
            yield until_s

    def wait_for_go(self, deaf_s: float) -> Flow[None]:
        """Waits for Start, a held-up hand, or one clap. For the first `deaf_s`, only Start will do."""
        self.hands_from_s = self.now_s + deaf_s
        faulty = self.fault is not None and self.scene.phase == "paused"
        while not (faulty and self.fault is None):
            armed = self.now_s >= self.hands_from_s and not faulty
            self.amend(hands_free=armed)
            clap_s = self._lone_clap_s if armed and self._lone_clap_s >= self.hands_from_s else math.inf
            if self.now_s >= clap_s + QUIET_AROUND_CLAP_S:
                break
            message = yield clap_s + QUIET_AROUND_CLAP_S if armed or faulty else self.hands_from_s
            if isinstance(message, Start):
                self.pause = None
                self.fault = None if faulty else self.fault  # the table would rather play on without the device
                break
            if isinstance(message, Deed) and not faulty and self._is_raised_hand(message):
                break
        if not faulty:
            self.pause = None
        self.hands_from_s = self.now_s + HANDS_DOWN_S

    def pause_if_wanted(self) -> Flow[None]:
        if not self.must_pause:
            return
        self.race_card = None
        self.events.append(Paused(self.now_s, self.pause or "device"))
        while self.must_pause:
            if self.fault is not None:
                self.show("paused", self.fault, hint="The game is safe, and goes on when the device is back")
            elif self.pause is not None:
                self.show("paused", _PAUSE_WORDS[self.pause], hint=f"{GO_ON}, to play on")
            yield from self.wait_for_go(HANDS_DOWN_S)
        self.unanswered = 0
        self.events.append(Resumed(self.now_s))
        yield from self.result("Get ready!", GET_READY_S)
        yield from self.pause_if_wanted()

    def _is_raised_hand(self, deed: Deed) -> bool:
        return deed.action == RAISE_HAND and deed.confidence >= SURE and deed.t >= self.hands_from_s
