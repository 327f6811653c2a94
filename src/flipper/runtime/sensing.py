"""Activities with no game: reporting what the players do, and which cards are in view."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from flipper.engine import Engine
from flipper.events import Frame, Input, Ruling
from flipper.runtime.activity import Activity, Circumstances, Equipment, sight_of
from flipper.runtime.commands import Command, Retune, Sense, TryRace
from flipper.runtime.snapshot import CardsView, SensingView
from flipper.sight.view import SightView


class Sensing(Activity):
    """It takes up a device that opens later, or that the family chooses."""

    def __init__(self, wanted: Sense, equipment: Callable[[], Equipment]) -> None:
        self._wanted, self._equipment = wanted, equipment
        self._engine = self._open()

    @property
    def view(self) -> SensingView:
        ear = self._engine.ear
        readings = [ear.meters] if ear else [seat.meters for seat in self.sight.seats]
        actions = self._wanted.listen_for
        return SensingView({action: max((each.get(action, 0.0) for each in readings), default=0) for action in actions})

    @property
    def sight(self) -> SightView:
        return sight_of(self._engine)

    def push(self, item: Input, circumstances: Circumstances) -> Sequence[Ruling]:
        if self._equipment() != self._opened_with:
            self._engine.close()
            self._engine = self._open()
        self._engine.conditions = circumstances.conditions
        return self._engine.push(item)

    def obey(self, command: Command) -> Sequence[Ruling]:
        match command:
            case Retune(profile):
                self._wanted = replace(self._wanted, profile=profile)
                self._engine.retune(profile)
            case TryRace(race):
                self._engine.open(race)
        return ()

    def close(self) -> None:
        self._engine.close()

    def _open(self) -> Engine:
        self._opened_with = self._equipment()
        engine = self._opened_with.open_engine(self._wanted.profile, self._wanted.listen_for)
        if engine.eye:
            engine.eye.show_hands = self._wanted.show_hands
        return engine


class CheckingCards(Activity):
    def __init__(self) -> None:
        from flipper.sight.cards import CardWatcher  # a table with no camera need not wait for OpenCV

        self._watcher = CardWatcher()

    @property
    def view(self) -> CardsView:
        return CardsView(tuple(self._watcher.in_view))

    def push(self, item: Input, circumstances: Circumstances) -> Sequence[Ruling]:
        if isinstance(item, Frame):
            self._watcher.push(item)
        return ()
