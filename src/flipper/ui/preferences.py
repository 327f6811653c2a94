"""What the family chose in the options, kept between runs in `options.json`."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from flipper import storage
from flipper.errors import BadInput
from flipper.events import ACTIONS, MOST_SEATS
from flipper.profile import Profile
from flipper.table.saved import settings_as_json, settings_from_json
from flipper.table.settings import MOST_HANDICAP_S, Settings, known_wilds

VERSION = 1
WILD = "wild"
KEYED_ACTIONS = (*ACTIONS, WILD)
# Seat 0 is on the right of the screen, so it has keys on the right of the keyboard.
USUAL_KEYS = tuple(tuple(row) for row in ("YUIOP", "QWERT", "ZXCVB", "NM,./", "ASDFG", "HJKL;"))


@dataclass(frozen=True)
class Preferences:
    """Handicaps and the use of keys follow a player's name, so they survive a change of seats."""

    settings: Settings = field(default_factory=Settings)
    handicaps_s: Mapping[str, float] = field(default_factory=dict)
    key_players: frozenset[str] = frozenset()
    keys: tuple[tuple[str, ...], ...] = USUAL_KEYS  # by seat, in the order of KEYED_ACTIONS
    recording: bool = False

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

    def with_key(self, seat: int, index: int, key: str) -> "Preferences":
        """A key has one use, so whatever had this one takes the old one."""
        old = self.keys[seat][index]
        swap = {key: old, old: key}
        return replace(self, keys=tuple(tuple(swap.get(name, name) for name in row) for row in self.keys))


def preferences_path() -> Path:
    return storage.home() / "calibration" / "options.json"


def save_preferences(preferences: Preferences, path: Path) -> None:
    content = {
        "version": VERSION,
        "settings": settings_as_json(preferences.settings),
        "handicaps_s": dict(preferences.handicaps_s),
        "key_players": sorted(preferences.key_players),
        "keys": preferences.keys,
        "recording": preferences.recording,
    }
    storage.write_atomically(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def load_preferences(path: Path) -> Preferences:
    if not os.path.exists(path):
        return Preferences()
    damaged = BadInput(f"{path} is damaged. Delete it to start again from the usual options.")
    content = storage.parse_json(storage.read_text(path), path)
    if not isinstance(content, dict):
        raise damaged
    storage.check_version(content, VERSION, path)
    try:
        preferences = Preferences(
            settings_from_json(content["settings"], path),
            {name: float(delay_s) for name, delay_s in content["handicaps_s"].items()},
            frozenset(map(str, content["key_players"])),
            tuple(tuple(map(str, row)) for row in content["keys"]),
            content["recording"] is True,
        )
    except (KeyError, TypeError, ValueError, AttributeError):
        raise damaged from None
    whole = [len(row) for row in preferences.keys] == [len(KEYED_ACTIONS)] * MOST_SEATS
    if not whole or not all(0 <= delay_s <= MOST_HANDICAP_S for delay_s in preferences.handicaps_s.values()):
        raise damaged
    usual = Profile.plain(3)  # suits every game
    if problem := preferences.settings_for(usual).problem(usual):
        raise BadInput(f"{path} has an impossible option. {problem}")
    return preferences
