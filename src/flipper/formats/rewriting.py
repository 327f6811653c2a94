"""Writes settings into TOML that a person may have edited, keeping their comments, order and spelling."""

import re
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from flipper.formats.fields import plain_key
from flipper.formats.toml_text import parse, trails

Settings = Mapping[str, Any]  # text, numbers and lists; sections; and lists of sections, which have a "name"
Measurements = Mapping[str, Mapping[str, str]]  # packed arrays, by the header of their section and their name

HEADING = "Flipper's {}. Edit it in any text editor while Flipper is closed. Your comments are kept."
MEASUREMENTS_NOTE = "# What the warm-up measured. Do not edit these lines. Delete them to make Flipper forget."
# A key is explained where it first appears.
NOTES = {
    "sureness": "How sure the dealer must be of a winner, from 0.5 to 0.99. Below this it calls a photo finish.",
    "seating": "Who sat here last, from the camera's left to its right. Each has a file in people/.",
    "sensitivity": "How readily each action counts, from 0.01 to 0.99. Raise one that is missed.\n"
    "Lower one that counts when nobody did it.",
    "camera": "Devices are remembered by name.",
    "camera_lag_s": "How many seconds later than the microphone the camera reports a clap.",
    "seats": "The left and right edge of each seat, as shares of the width of the unmirrored picture.",
    "taught": "The sounds that this table has taught, such as a wild card's.",
    "player": "One [[player]] for each seat, from the camera's left to its right.",
    "colour": "red, blue, yellow, green, purple or orange",
    "lips_lead_s": "How many seconds before a whistle or a toot their lips are formed.",
    "own_sensitivity": "Goes before the table's sensitivity. For example: { whistle = 0.7, clap = 0.4 }",
    "stand_ins": 'What they do instead of an action, as taught in the warm-up. For example: { whistle = "tweet" }',
    "measurements": "Which section at the end of this file is theirs.",
}
_INLINE = ("own_sensitivity", "stand_ins")
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(#[^\n]*)""")


def rewritten(old: str, title: str, settings: Settings, measurements: Measurements) -> str:
    """`old` is the file as it stands, which has been checked, or empty."""
    text = (old and _edited(_without_measurements(old), settings)) or _new(title, settings)
    # A comment whose line has gone, or whose layout could not be edited, moves to the end of the settings.
    notes = {f"# {line}" for note in NOTES.values() for line in note.split("\n")}
    present = {*_comments(text), MEASUREMENTS_NOTE, *notes}
    text = "\n".join([text.rstrip(), *(comment for comment in _comments(old) if comment not in present)]) + "\n"
    learned: dict[str, Any] = {}
    for header, arrays in measurements.items():
        if arrays:
            section = learned
            for key in header.split("."):
                section = section.setdefault(key, {})
            section.update({name: tomlkit.string(packed, literal=True) for name, packed in sorted(arrays.items())})
    return f"{text}\n{MEASUREMENTS_NOTE}\n{tomlkit.dumps(learned)}" if learned else text


def _new(title: str, settings: Settings) -> str:
    document = tomlkit.document().add(tomlkit.comment(HEADING.format(title)))
    _update(document, settings, unexplained=set(NOTES))
    return tomlkit.dumps(document)


def _edited(text: str, settings: Settings) -> str | None:
    """None where the file is laid out in a way that tomlkit would spoil."""
    try:
        document = tomlkit.parse(text)
        _update(document, settings, unexplained=set())
        edited = tomlkit.dumps(document)
        return edited if _plain(parse(edited)) == _plain(settings) else None
    except (TOMLKitError, ValueError, LookupError, TypeError):
        return None


def _update(section: Any, settings: Settings, unexplained: set[str]) -> None:
    """A key in `unexplained` gets its note, and leaves the set."""
    spelt = {plain_key(key): key for key in section}
    for key in spelt.keys() - settings.keys():
        del section[spelt[key]]
    for key, value in settings.items():
        old = section[spelt[key]] if key in spelt else None
        if old is not None and _plain(old) == _plain(value):
            continue
        if explained := key in unexplained:
            unexplained.remove(key)
            if isinstance(section, tomlkit.TOMLDocument):
                section.add(tomlkit.nl())
            for line in NOTES[key].split("\n"):
                section.add(tomlkit.comment(line))
        key = spelt.get(key, key)
        if not _is_section(plain_key(key), value):
            section[key] = _inline(value) if isinstance(value, Mapping) else value
        elif isinstance(value, list):
            section[key] = _reseated(old or [], value, unexplained)
        else:
            _update(section.setdefault(key, tomlkit.table()), value, unexplained if key == "room" else set())
        if explained and _is_section(key, value):  # tomlkit would put an empty line between the note and its header
            (section[key][0] if isinstance(value, list) else section[key]).trivia.indent = ""


def _inline(pairs: Settings) -> Any:
    table = tomlkit.inline_table()
    table.update(pairs)
    return table


def _reseated(old: Any, players: list[Settings], unexplained: set[str]) -> Any:
    """Comments stay with their player, wherever they now sit."""
    by_name = {_plain(section).get("name"): section for section in old}
    sections = tomlkit.aot()
    for player in players:
        section = by_name.pop(player["name"], tomlkit.table())
        _update(section, player, unexplained)
        sections.append(section)
    return sections


def _without_measurements(text: str) -> str:
    """tomlkit is slow on long lines, and these are all written anew."""
    lines = zip(text.split("\n"), trails(text), strict=True)
    return "\n".join(line for line, trail in lines if trail[:1] != ("learned",) and line != MEASUREMENTS_NOTE)


def _is_section(key: str, value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, Mapping) and key not in _INLINE


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {plain_key(key): _plain(inner) for key, inner in value.items()}
    return [_plain(inner) for inner in value] if isinstance(value, list) else value


def _comments(text: str) -> list[str]:
    return [comment.rstrip() for comment in _STRING_OR_COMMENT.findall(text) if comment]
