"""What lasts from one game to the next, and the table as the window holds it."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flipper.errors import BadInput, FlipperError
from flipper.events import ACTIONS, CALLS, Input
from flipper.profile import Profile
from flipper.recording.folders import recordings_folder
from flipper.sight.view import SightView
from flipper.table.commands import Command, Configure
from flipper.table.happenings import GameEvent
from flipper.table.saved import SavedGame, load_game, saved_game_path
from flipper.table.settings import Settings
from flipper.table.table import Table
from flipper.table.view import Score, TableView
from flipper.ui.preferences import Preferences, load_preferences, preferences_path, save_preferences

if TYPE_CHECKING:
    from flipper.engine import Engine
    from flipper.recording.table import RecordingTable
    from flipper.ui.app import App


class Evening:
    """It writes nothing to disk until `remember` is called, so a demo leaves the family's own files alone."""

    def __init__(self, app: "App") -> None:
        self.app = app
        self.preferences = Preferences()
        self.seed: int | None = None
        self.table: Table[Engine] | None = None  # the latest; only the worker may touch more than its view
        self.record_into: Path | None = None  # for a simulated family, whatever the options say
        self.save_path: Path | None = None
        self._preferences_path: Path | None = None

    def remember(self) -> None:
        self.save_path = saved_game_path()
        try:
            self.preferences = load_preferences(preferences_path())
            self._preferences_path = preferences_path()  # a file that cannot be read is not written over
        except BadInput as error:
            self.app.say(str(error))

    def keep(self) -> None:
        try:
            if self._preferences_path:
                save_preferences(self.preferences, self._preferences_path)
        except FlipperError as error:
            self.app.say(str(error))

    @property
    def settings(self) -> Settings:
        """What a game would be played under. Calls that the dealer could not hear are made with hands."""
        settings = self.preferences.settings_for(self.app.profile)
        return replace(settings, hand_calls=True) if any(self.senses) and not self.knows_calls else settings

    @property
    def knows_calls(self) -> bool:
        return self.app.feed.has_sound and set(CALLS) <= set(self.app.profile.room.taught)

    def choose(self, **changes: Any) -> None:
        """Changes these fields of the settings."""
        self.preferences = replace(self.preferences, settings=replace(self.preferences.settings, **changes))

    @property
    def senses(self) -> tuple[bool, bool]:
        """Whether the dealer can hear, and whether it can see."""
        return self.app.feed.has_sound, self.app.feed.has_picture and self.app.models is not None

    @property
    def key_seats(self) -> list[int]:
        wanted = self.preferences.key_players
        players = enumerate(self.app.profile.players)
        return [seat for seat, player in players if player.name in wanted or not any(self.senses)]

    @property
    def scores(self) -> tuple[Score, ...]:
        return self.table.view.scoreboard if self.table else ()

    def saved_game(self) -> SavedGame | None:
        """The game that these players left unfinished."""
        try:
            saved = load_game(self.save_path) if self.save_path else None
        except BadInput as error:
            self.app.say(str(error))
            return None
        return saved if saved and saved.fits(self.app.profile) else None

    def open_engine(self, profile: Profile, listen_for: Collection[str] = ACTIONS) -> "Engine":
        from flipper.engine import open_engine  # slow to import, and this runs on the worker

        hears, sees = self.senses
        return open_engine(profile, sound=hears, models=self.app.models if sees else None, listen_for=listen_for)


class Sitting:
    """One visit to the table: the feed's consumer for as long as the game's screen is open."""

    def __init__(self, evening: Evening, saved: SavedGame | None) -> None:
        self._evening, self._feed, self._saved = evening, evening.app.feed, saved
        self._table: RecordingTable | None = None
        self._resting = False
        self._settings: Settings | None = None  # as last given to the table

    @property
    def recording(self) -> bool:
        return self._table is not None and self._table.recording

    @property
    def view(self) -> TableView | None:
        return self._table.view if self._table else None

    @property
    def sight(self) -> SightView | None:
        eye = self._table.engine.eye if self._table else None
        return eye.view if eye else None

    def send(self, command: Command) -> None:
        self._feed.send(lambda _: self._table.command(command) if self._table else None)

    def rest(self) -> None:
        """Another screen lies over the game, so no hand or clap may start it."""
        self._resting = True

    def resume(self) -> None:
        """Lays the table the first time. After that, it takes up any change in the options."""
        before, self._settings = self._settings, self._evening.settings
        self._resting = False
        if before is None:
            self._feed.use(partial(self._lay, self._evening.app.profile, self._settings))
        elif before != self._settings:
            self.send(Configure(self._settings))
        self._feed.send(lambda _: self._record())

    def _lay(self, profile: Profile, settings: Settings) -> "Sitting":
        from flipper.recording.table import RecordingTable  # slow to import, and this runs on the worker

        evening = self._evening
        evening.table = self._table = RecordingTable(
            profile,
            settings,
            evening.open_engine,
            seed=evening.seed,
            save_path=evening.save_path,
            saved=self._saved,
            after=evening.table,
        )
        return self

    def _record(self) -> None:
        evening = self._evening
        if self._table and evening.record_into:
            self._table.record(evening.record_into, patient=True)
        elif self._table:
            self._table.record(recordings_folder() if evening.preferences.recording else None)

    def push(self, item: Input) -> list[GameEvent]:
        return self._table.push(item) if self._table and not self._resting else []

    def close(self) -> None:
        if self._table:
            self._table.close()
