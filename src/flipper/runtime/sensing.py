"""Activities with no game: reporting what the players do, and which cards are in view."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from flipper.engine import Engine
from flipper.events import Frame, Input, Ruling, Try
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
        return SensingView()

    @property
    def sight(self) -> SightView:
        return sight_of(self._engine)

    def push(self, item: Input, circumstances: Circumstances) -> Sequence[Ruling | Try]:
        if self._equipment() != self._opened_with:
            self._engine.close()
            self._engine = self._open()
        self._engine.conditions = circumstances.conditions
        rulings = self._engine.push(item)
        return [*self._engine.listing.new_tries(), *rulings] if self._wanted.tries else rulings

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
        engine.listing.by_lips = self._wanted.tries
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
