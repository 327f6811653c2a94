"""The warm-up: a host asks for actions, the good answers are kept, and a profile is learned from them.

It is synchronous and runs on media time, like the engine, so a live table and a recording go through the same code.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

from flipper.events import ACTIONS, HAND_ACTIONS, AudioBlock, Frame, Input
from flipper.formats.script import Prompt
from flipper.fusion.timing import learn_timing
from flipper.profile import Profile
from flipper.recent_sound import RecentSound
from flipper.sight.view import SightView
from flipper.warmup import notices
from flipper.warmup.attempts import Attempt, Listener, Spotter
from flipper.warmup.lesson import Kept, Lesson, heard
from flipper.warmup.report import ReportCard, report_card
from flipper.warmup.watcher import Watcher
from flipper.words import listed

if TYPE_CHECKING:
    from flipper.sight.models import Models

SHORTEST_QUIET_S, LONGEST_QUIET_S = 0.3, 2.0


class Host(Protocol):
    """Decides what is asked for next: a script, or the game that a family plays."""

    @property
    def recorded(self) -> bool:
        """Nobody can be asked again, and seats are equal columns."""

    @property
    def marked(self) -> bool:
        """It ends with a report card."""

    @property
    def done(self) -> bool: ...

    def prompt(self, now_s: float, lesson: Lesson) -> Prompt | None:
        """The prompt that is open now. It stays the same object until it is answered or withdrawn."""

    def answer(self, attempt: Attempt, take: Kept | None, lesson: Lesson) -> list[object]:
        """Keeps the take or not, and gives events for the screens. There is no take where nothing was heard."""

    def conclude(self, lesson: Lesson) -> list[str]:
        """Settles what is still open, and gives what the table should be told."""


@dataclass(frozen=True, eq=False)
class WarmUpResult:
    profile: Profile
    takes: int
    notices: tuple[str, ...]
    card: ReportCard | None  # None for a recording or a check, and where nothing was learned


class WarmUp:
    """`push` gives the host's events, and last of all one WarmUpResult."""

    def __init__(self, profile: Profile, host: Host, *, sound: bool, models: "Models | None") -> None:
        self.host = host
        self.outcome: WarmUpResult | None = None
        self._lesson = Lesson(profile)
        self._tape = RecentSound() if sound else None
        self._watcher: Watcher | None = None
        self._waiter: Listener | Spotter | None = None
        self._framing = notices.Framing()
        if models is not None:
            from flipper.sight.eye import Eye

            self._watcher = Watcher(Eye(profile, models, equal_columns=host.recorded))

    @property
    def now_s(self) -> float:
        """On the microphone's clock if there is one, so that nobody's turn runs out while it is unplugged."""
        return self._tape.end_s if self._tape else self._watcher.now_s if self._watcher else 0.0

    @property
    def sight(self) -> SightView:
        return self._watcher.eye.view if self._watcher else SightView()

    def push(self, item: Input) -> list[object]:
        if self.outcome is not None:
            return []
        if self.host.done:
            return self.finish()
        if isinstance(item, AudioBlock) and self._tape:
            self._tape.push(item)
        elif isinstance(item, Frame) and item.camera == "players" and self._watcher:
            self._watcher.push(item)
            self._framing.note(self.sight)
        else:
            return []
        return self._advance(last=False)

    def finish(self) -> list[object]:
        """Learns from what there is so far."""
        if self.outcome is not None:
            return []
        events = self._advance(last=True) if self.host.recorded else []
        lesson, watcher = self._lesson, self._watcher
        said = self.host.conclude(lesson)
        if watcher:
            watcher.finish()
        lesson.adopt_unheard()
        moved = [] if self.host.recorded else lesson.follow_players()
        profile = lesson.learn(lesson.kept)
        if watcher and lesson.kept:
            said += [f"I saw that {listed(moved)} have changed places, so I moved their names."] if moved else []
            said += self._framing.changes(profile.room)
            seen = learn_timing(watcher.eye.learn(profile), heard(lesson.kept), watcher.eye.taught_lips())
            # The eye studied the seats that were named, so of those who moved it has learned nothing true.
            profile = self._framing.remembered(replace(profile, room=seen.room) if moved else seen)
        said += notices.about_sound(profile, lesson)
        card = report_card(lesson, profile) if lesson.kept and self.host.marked else None
        self.outcome = WarmUpResult(profile, len(lesson.kept), tuple(said), card)
        return [*events, self.outcome]

    def close(self) -> None:
        if self._watcher:
            self._watcher.eye.close()

    def _advance(self, *, last: bool) -> list[object]:
        events: list[object] = []
        while (prompt := self.host.prompt(self.now_s, self._lesson)) is not None:
            if self._waiter is None or self._waiter.prompt is not prompt:
                self._waiter = self._waiter_for(prompt)
            if self._waiter is None or (attempt := self._waiter.poll(last=last)) is None:
                break
            events += self.host.answer(attempt, self._take_of(attempt), self._lesson)
        return events

    def _waiter_for(self, prompt: Prompt) -> Listener | Spotter | None:
        lesson, tape = self._lesson, self._tape
        if tape is None:
            return Spotter(prompt, self._watcher) if self._watcher else None
        if lesson.quiet is None:
            # A recording that opens with no quiet still has a calm moment somewhere in its first second.
            until_s = max(prompt.start_s, tape.start_s + 1.0)
            length_s = min(LONGEST_QUIET_S, max(SHORTEST_QUIET_S, prompt.start_s - tape.start_s))
            lesson.quiet = tape.calmest(length_s, tape.start_s, until_s) if tape.end_s >= until_s else None
        if lesson.quiet is None:
            return None
        return Listener(prompt, tape, lesson.quiet, lesson.before, patient=self.host.recorded)

    def _take_of(self, attempt: Attempt) -> Kept | None:
        if attempt.onset_s is None:
            return None
        prompt, watcher = attempt.prompt, self._watcher
        take = Kept.of(attempt, watcher.sighting(prompt.action, attempt.onset_s) if watcher else None)
        if watcher and attempt.fault is None and _shows(take):
            watcher.eye.teach(take.seat, take.action, take.onset_s)
        return take


def _shows(take: Kept) -> bool:
    """Whether the take has a movement that sight knows: a noise in place of a clap has none."""
    return take.action in ACTIONS and not (take.stand_in and take.action in HAND_ACTIONS)
