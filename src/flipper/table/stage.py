"""The table's clock, the scene on show, and the events that are waiting to go out.

A host is written as a generator, a Flow, so that a game reads from top to bottom. A flow yields the time until which
it will wait. It is woken then with None, or sooner with a verdict, a deed or a command.
"""

import random
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from flipper.events import Deed, Verdict
from flipper.profile import Profile
from flipper.settings.ages import paced
from flipper.settings.settings import Settings
from flipper.table.commands import Command
from flipper.table.happenings import GameEvent
from flipper.table.view import Phase, PhotoFinish, Scene
from flipper.words import listed

_T = TypeVar("_T")
Message = Verdict | Deed | Command | None
Flow = Generator[float, Message, _T]


class Stage:
    """Only the Table moves the clock and changes the settings. Hosts change the scene."""

    def __init__(self, profile: Profile, settings: Settings, luck: random.Random) -> None:
        self.profile, self.luck = profile, luck
        self.names = tuple(player.name for player in profile.players)
        # For views, which cross between processes many times a second.
        self.players = tuple(replace(player, learned={}) for player in profile.players)
        self._settings = paced(settings, profile)
        self._now_s = self._played_s = 0.0
        self._scene = Scene(phase="ready", since_s=0.0)
        self._dispute: PhotoFinish | None = None
        self._events: list[GameEvent] = []

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def now_s(self) -> float:
        return self._now_s

    @property
    def played_s(self) -> float:
        """How long this game has lasted, without its pauses and disputes."""
        return self._played_s

    @property
    def scene(self) -> Scene:
        return self._scene

    def named(self, seats: Sequence[int]) -> str:
        return listed([self.names[seat] for seat in seats])

    def adopt(self, settings: Settings) -> None:
        self._settings = paced(settings, self.profile)

    def begin_game(self, played_s: float) -> None:
        self._played_s = played_s

    def begin_clock(self, t: float) -> None:
        """A live clock has been running since before the table sat down."""
        self._now_s = t
        self.amend(since_s=t, until_s=None if self._scene.until_s is None else self._scene.until_s + t)

    def advance(self, t: float) -> None:
        if self._scene.phase not in ("ready", "dealing", "paused", "over") and self._dispute is None:
            self._played_s += max(0.0, t - self._now_s)
        self.skip_to(t)

    def skip_to(self, t: float) -> None:
        """Moves the clock, and does not count the time as played."""
        self._now_s = max(self._now_s, t)

    def show(self, phase: Phase, headline: str = "", **details: Any) -> None:
        photo = None if phase == "paused" else self._dispute
        self._scene = Scene(phase=phase, since_s=self._now_s, headline=headline, photo_finish=photo, **details)

    @contextmanager
    def disputing(self, photo: PhotoFinish) -> Iterator[None]:
        """Meanwhile the party's clock stops, and the photo finish runs beside every scene."""
        self._dispute = photo
        try:
            yield
        finally:
            self._dispute = None

    def amend(self, **details: Any) -> None:
        self._scene = replace(self._scene, **details)

    def emit(self, event: GameEvent) -> None:
        self._events.append(event)

    def take_events(self) -> list[GameEvent]:
        events, self._events = self._events, []
        return events
