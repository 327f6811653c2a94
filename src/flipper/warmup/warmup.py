"""The warm-up: a host asks for actions, the good answers are kept, and a profile is learned from them.

It is synchronous and runs on media time, like the engine, so a live table and a recording go through the same code.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

from flipper.events import ACTIONS, HAND_ACTIONS, AudioBlock, Effort, Frame, Gap, Input
from flipper.flaws import Flaw, worst_first
from flipper.formats.script import Prompt
from flipper.hearing.measurements import GainHabits
from flipper.hearing.mending import Mender
from flipper.orientation import UPRIGHT
from flipper.profile import Profile
from flipper.recent_sound import RecentSound
from flipper.sight.measurements import with_look
from flipper.sight.view import SightView
from flipper.warmup import notices
from flipper.warmup.forecast import Forecast, forecast
from flipper.warmup.report import ReportCard, report_card
from flipper.warmup.responses import EarResponses, EyeResponses, Response
from flipper.warmup.scripted_seats import follow_script
from flipper.warmup.seen_takes import TakeWatcher
from flipper.warmup.takes import CapturedTake, TakeSet
from flipper.words import listed

if TYPE_CHECKING:
    from flipper.sight.models import Models
    from flipper.sight.nets import Nets

SHORTEST_QUIET_S = 0.3
KEPT_S = 12.0  # of sound: the quiet, and all that the dealer says between it and the first prompt


class WarmUpHost(Protocol):
    """Decides what is asked for next: a script, or the game that a family plays."""

    @property
    def recorded(self) -> bool:
        """Whether the input is a file, where nobody can be asked again."""

    @property
    def card_actions(self) -> tuple[str, ...]:
        """The actions on the report card, or none for no card."""

    @property
    def clappers(self) -> Collection[int]:
        """The seats whose players will clap, and whose names then move to where they were seen."""

    @property
    def quiet_s(self) -> float:
        """How much of the room's own noise is measured, before the first prompt."""

    @property
    def done(self) -> bool: ...

    def prompt(self, now_s: float, take_set: TakeSet) -> Prompt | None:
        """The prompt that is open now. It stays the same object until it is answered or withdrawn."""

    def answer(self, response: Response, take: CapturedTake | None, take_set: TakeSet) -> list[object]:
        """Keeps the take or not, and gives events for the screens. There is no take where nothing was heard."""

    def hand_raised(self, seat: int) -> None: ...

    def sound_lost(self) -> None:
        """There is a hole in the sound, so the open prompt may have been answered unheard."""

    def conclude(self, take_set: TakeSet) -> list[str]:
        """Settles what is still open, and gives what the table should be told."""


@dataclass(frozen=True, eq=False)
class WarmUpResult:
    profile: Profile
    takes: int
    notices: tuple[str, ...]
    card: ReportCard | None  # only after a warm-up of the whole table, or from a recording
    forecast: Forecast | None = None  # None where there was no take
    flaws: tuple[Flaw, ...] = ()  # those that the notices or the card tell of


class WarmUp:
    """`push` gives the host's events, and last of all one WarmUpResult."""

    def __init__(
        self,
        profile: Profile,
        host: WarmUpHost,
        *,
        sound: bool,
        models: "Models | Nets | None",
        equal_columns: bool = False,
    ) -> None:
        self.host = host
        self.outcome: WarmUpResult | None = None
        self.effort = Effort.FULL  # of sight; may be set between any two inputs
        self.take_set = TakeSet(profile, sound=sound, picture=bool(models))
        self.flaws: set[Flaw] = set()  # found on the way
        self._recent = RecentSound(KEPT_S) if sound else None
        self._mender = Mender(GainHabits.read(profile.room.learned))
        self._watcher: TakeWatcher | None = None
        self._responses: EarResponses | EyeResponses | None = None
        self._answer: tuple[Response, CapturedTake | None] | None = None  # it waits for its picture
        self._framing = notices.Framing()
        if models is not None:
            from flipper.sight.eye import Eye

            # Where everybody claps and may have moved, the claps say who sits where, and not the room's old look.
            room = with_look(profile.room, None, UPRIGHT) if len(host.clappers) == profile.seats else profile.room
            eye = Eye(replace(profile, room=room), models, equal_columns=equal_columns, signals=not host.recorded)
            self._watcher = TakeWatcher(eye, room.camera_lag_s, sound=sound)

    @property
    def now_s(self) -> float:
        """On the microphone's clock if there is one, so that nobody's turn runs out while it is unplugged."""
        return self._recent.end_s if self._recent else self._watcher.now_s if self._watcher else 0.0

    @property
    def sight(self) -> SightView:
        return self._watcher.eye.view if self._watcher else SightView()

    def note_speaker(self, until_s: float) -> float:
        """The speaker sounds from now until then. Returns when the microphone will be back at its usual gain."""
        self._mender.habits.note_speaker(self.now_s, until_s)
        return until_s + self._mender.habits.found.recovery_s

    def watch_for(self, actions: Collection[str]) -> None:
        """Until this is called again, only these need be seen."""
        if self._watcher:
            by_hand = [action in HAND_ACTIONS for action in actions]
            self._watcher.eye.reads_hands, self._watcher.eye.reads_lips = any(by_hand), not all(by_hand)

    def push(self, item: Input) -> list[object]:
        if self.outcome is not None:
            return []
        if self.host.done:
            return self.finish()
        if isinstance(item, AudioBlock) and self._recent:
            for step in self._mender.push(item).blocks:
                self._recent.push(step)
        elif isinstance(item, Gap):
            self.host.sound_lost()
            return []
        elif isinstance(item, Frame) and item.camera == "players" and self._watcher:
            self._watcher.eye.effort = self.effort
            for seat in self._watcher.push(item):
                self.host.hand_raised(seat)
            self._framing.note(self.sight)
        else:
            return []
        return self._advance(last=False)

    def finish(self) -> list[object]:
        """Learns from what there is so far."""
        if self.outcome is not None:
            return []
        events = self._advance(last=True) if self.host.recorded else []
        take_set = self.take_set
        said = self.host.conclude(take_set)
        take_set.adopt_unheard()
        if self._watcher and take_set.kept:
            said += self._learn_by_sight(self._watcher)
        profile, foretold, card = take_set.learn(take_set.kept), None, None
        learned = self._mender.habits.found.write(profile.room.learned)
        profile = replace(profile, room=replace(profile.room, learned=learned))
        found = notices.of_sound(profile, take_set) | notices.of_picture(profile, take_set)
        flaws = worst_first(self.flaws | self._mender.flaws | found)
        if take_set.kept:
            foretold = forecast(profile, len(take_set.kept), sound=take_set.has_sound, picture=take_set.has_picture)
        if foretold and self.host.card_actions:
            card = report_card(self.host.card_actions, take_set, profile, foretold.right_share, flaws)
        elif foretold and self.host.recorded:
            card = report_card(ACTIONS, take_set, None, foretold.right_share, flaws)
        if not self.host.recorded:  # a family is given one cure at a time
            flaws = tuple(flaw for flaw in flaws[:1] if card is None or card.advice == flaw.words)
            profile = notices.having_told(profile, flaws)
        if self.host.recorded or card is None:
            said += [flaw.words for flaw in flaws]
        self.outcome = WarmUpResult(profile, len(take_set.kept), tuple(said), card, foretold, flaws)
        return [*events, self.outcome]

    def close(self) -> None:
        if self._watcher:
            self._watcher.eye.close()

    def _learn_by_sight(self, watcher: TakeWatcher) -> list[str]:
        """Puts what the eye found of the room into the profile that the takes are fitted on, and gives any notices."""
        take_set = self.take_set
        watcher.finish()
        moved = [] if self.host.recorded else take_set.follow_players()
        said = [f"I saw that {listed(moved)} have changed places, so I moved their names."] if moved else []
        said += self._framing.changes(take_set.before.room)
        take_set.before = self._framing.remembered(watcher.eye.with_seats(take_set.before))
        return said + follow_script(take_set) if self.host.recorded else said

    def _advance(self, *, last: bool) -> list[object]:
        events: list[object] = []
        while (prompt := self.host.prompt(self.now_s, self.take_set)) is not None:
            if self._responses is None or self._responses.prompt is not prompt:
                self._responses, self._answer = self._responses_to(prompt), None
            if self._answer is None and self._responses and (response := self._responses.poll(last=last)):
                self._answer = response, self._take_of(response)
            if self._answer is None or not self._has_been_seen(self._answer[1]):
                break
            (response, take), self._answer = self._answer, None
            events += self.host.answer(response, take, self.take_set)
        return events

    def _has_been_seen(self, take: CapturedTake | None) -> bool:
        """A family's take is vetted at once, so it waits for a late camera. A recording's is filled in afterwards."""
        if self.host.recorded or not (take and take.seen and self._watcher):
            return True
        shown = self._watcher.has_shown(take.seen, self.now_s)
        self.take_set.microphone_late_s = max(0.0, -self._watcher.lag_s)
        return shown

    def _responses_to(self, prompt: Prompt) -> EarResponses | EyeResponses | None:
        take_set, recent = self.take_set, self._recent
        if recent is None:
            return EyeResponses(prompt, self._watcher) if self._watcher else None
        if take_set.quiet is None:
            # A recording that opens with no quiet still has a calm moment somewhere in its first second.
            until_s = max(prompt.start_s, recent.start_s + 1.0)
            length_s = min(self.host.quiet_s, max(SHORTEST_QUIET_S, prompt.start_s - recent.start_s))
            take_set.quiet = recent.calmest(length_s, recent.start_s, until_s) if recent.end_s >= until_s else None
        if take_set.quiet is None:
            return None
        return EarResponses(prompt, recent, take_set.quiet, take_set.before, patient=self.host.recorded)

    def _take_of(self, response: Response) -> CapturedTake | None:
        if response.onset_s is None:
            return None
        prompt, watcher = response.prompt, self._watcher
        return CapturedTake.of(
            response, watcher.watch(prompt.seat, prompt.action, response.onset_s) if watcher else None
        )
