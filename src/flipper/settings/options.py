"""What the family chose in the options, kept between runs in `options.json`."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from flipper import storage
from flipper.errors import BadInput, FlipperError
from flipper.events import ACTIONS, MOST_SEATS
from flipper.formats.fields import likely_meant, plain_key
from flipper.profile import Profile
from flipper.settings.pace import upgraded
from flipper.settings.settings import MOST_HANDICAP_S, Settings, known_wilds

VERSION = 3
CURE = "Mend it there, or delete it to start again from the usual options."
WILD = "wild"
KEYED_ACTIONS = (*ACTIONS, WILD)
# Seat 0 is on the right of the screen, so it has keys on the right of the keyboard.
USUAL_KEYS = tuple(tuple(row) for row in ("YUIOP", "QWERT", "ZXCVB", "NM,./", "ASDFG", "HJKL;"))

Arrangement = Literal["table", "table_end", "sofa"]


@dataclass(frozen=True)
class SoundOptions:
    voice: bool = True
    music: bool = True
    volume: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.9
    mute: bool = False


@dataclass(frozen=True)
class Options:
    """Handicaps and the use of keys follow a player's name, so they survive a change of seats."""

    settings: Settings = field(default_factory=Settings)
    handicaps_s: Mapping[str, float] = field(default_factory=dict)
    key_players: frozenset[str] = frozenset()
    keys: tuple[tuple[str, ...], ...] = USUAL_KEYS  # by seat, in the order of KEYED_ACTIONS
    recording: bool = False
    sound: SoundOptions = field(default_factory=SoundOptions)
    full_screen: bool = True
    arrangement: Arrangement = "table"  # how the family sits, for the advice on their camera
    rules_heard: frozenset[str] = frozenset()  # the speeches that the dealer need not give before a game again
    offered_head_starts: bool = False  # the dealer asks only once

    def settings_for(self, profile: Profile) -> Settings:
        """The settings, less whatever these players cannot use."""
        settings, known = self.settings, known_wilds(profile)
        names = [player.name for player in profile.players]
        return replace(
            settings,
            ending="regular" if settings.ending == "short_cut" and profile.seats == 2 else settings.ending,
            wilds={animal: known[animal] for animal in settings.wilds if animal in known},
            handicaps_s={seat: self.handicaps_s[name] for seat, name in enumerate(names) if name in self.handicaps_s},
            practice_seat=min(settings.practice_seat, profile.seats - 1),
        )

    def with_key(self, seat: int, index: int, key: str) -> "Options":
        """A key has one use, so whatever had this one takes the old one."""
        old = self.keys[seat][index]
        swap = {key: old, old: key}
        return replace(self, keys=tuple(tuple(swap.get(name, name) for name in row) for row in self.keys))


class OptionsKeeper:
    """The one owner of the options. It keeps nothing on disk until `load` is called."""

    def __init__(self, say: Callable[[str], object]) -> None:
        self._say = say
        self._options = self._saved = Options()
        self._path: Path | None = None

    @property
    def now(self) -> Options:
        return self._options

    def load(self) -> None:
        try:
            self._options = self._saved = load_options(options_path())
            self._path = options_path()  # a file that cannot be read is not written over
        except BadInput as error:
            self._say(str(error))

    def change(self, **fields: Any) -> None:
        self._options = replace(self._options, **fields)

    def choose(self, **fields: Any) -> None:
        """Changes these fields of the settings."""
        self.change(settings=replace(self._options.settings, **fields))

    def save(self) -> None:
        """Writes only what was changed here, since another Flipper may have changed the rest."""
        if self._path is None or self._options == self._saved:
            return
        try:
            versions = (self._saved, self._options, load_options(self._path))
            content = {"version": VERSION, **_merged(*map(_as_json, versions))}
            storage.write_atomically(self._path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
            self._saved = self._options
        except FlipperError as error:
            self._say(str(error))


def options_path() -> Path:
    return storage.home() / "calibration" / "options.json"


def load_options(path: Path) -> Options:
    if not os.path.exists(path):
        return Options()
    options = storage.read_stored(path, Options, VERSION, CURE)
    written = storage.read_stored(path, dict[str, Any], VERSION, CURE)
    _check_spelling(written, _as_json(Options()), path)
    options = replace(options, settings=upgraded(options.settings, written.get("version", 1)))
    if [len(row) for row in options.keys] != [len(KEYED_ACTIONS)] * MOST_SEATS:
        raise BadInput(f"{path} is damaged: `keys` needs {MOST_SEATS} rows of {len(KEYED_ACTIONS)}. {CURE}")
    if not all(0 <= delay_s <= MOST_HANDICAP_S for delay_s in options.handicaps_s.values()):
        raise BadInput(f"{path} is damaged: a handicap is from 0 to {MOST_HANDICAP_S:g} s. {CURE}")
    usual = Profile.plain(3)  # suits every game
    if problem := options.settings_for(usual).problem(usual):
        raise BadInput(f"{path} has an impossible option. {problem}")
    return options


def _check_spelling(written: Mapping[str, Any], usual: Mapping[str, Any], path: Path) -> None:
    """Other keys are of options that are gone, and mean nothing. One that was meant for an option must not be lost."""
    for key, value in written.items():
        if key not in usual and (meant := likely_meant(plain_key(key), usual.keys() - written.keys())):
            raise BadInput(f"{path} has {key!r}, which is no option. Did you mean {meant!r}? {CURE}")
        if isinstance(value, dict) and isinstance(usual.get(key), dict):
            _check_spelling(value, usual[key], path)


def _as_json(options: Options) -> Any:
    return msgspec.to_builtins(options, str_keys=True, order="deterministic")


def _merged(before: Any, ours: Any, theirs: Any) -> Any:
    """Theirs, with what we changed since `before`. The wild cards' fields limit each other, so they go together."""
    if not (isinstance(ours, dict) and before.keys() == ours.keys() == theirs.keys()):
        return theirs if ours == before else ours
    merged = {key: _merged(before[key], ours[key], theirs[key]) for key in ours}
    wilds = [key for key in ("wilds", "dealer_wilds") if key in ours]
    return merged | {key: ours[key] for key in wilds} if any(before[key] != ours[key] for key in wilds) else merged
