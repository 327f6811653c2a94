"""Writes settings into TOML that a person may have edited, keeping their comments, order and spelling."""

import json
import re
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from flipper.formats.fields import plain_key
from flipper.formats.toml_text import parse, trails

Settings = Mapping[str, Any]  # text, numbers and lists; sections; and lists of sections, which have a "name"
Measurements = Mapping[str, Mapping[str, str]]  # packed arrays, by the header of their section and their name

HEADING = "# Flipper's {}. Edit it in any text editor while Flipper is closed. Your comments are kept."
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
    text = _fresh(title, settings)
    if old:
        kept = _without_measurements(old)
        text = _edited(kept, settings) or text
        # A comment whose line has gone, or whose layout could not be edited, moves to the end of the settings.
        present = {*_comments(text), MEASUREMENTS_NOTE, *_comments("\n".join(map(_note, NOTES)))}
        text = "\n".join([text.rstrip(), *(comment for comment in _comments(old) if comment not in present)])
    sections = [
        "\n".join([f"[{header}]", *(f"{_quoted(name)} = '{packed}'" for name, packed in sorted(arrays.items()))])
        for header, arrays in measurements.items()
        if arrays
    ]
    if sections:
        sections[0] = f"{MEASUREMENTS_NOTE}\n{sections[0]}"
    return "\n\n".join([text.rstrip(), *sections]) + "\n"


def _fresh(title: str, settings: Settings) -> str:
    lines = [HEADING.format(title)]
    explained: set[str] = set()

    def write(key: str, line: str, *, apart: bool) -> None:
        note = [_note(key)] if key in NOTES and key not in explained else []
        explained.add(key)
        lines.extend([*[""] * apart, *note, line])

    for key, value in settings.items():
        if not _is_section(key, value):
            write(key, f"{key} = {_literal(value)}", apart=key in NOTES)
            continue
        for section in value if isinstance(value, list) else [value]:
            write(key, f"[[{key}]]" if isinstance(value, list) else f"[{key}]", apart=True)
            for inner, setting in section.items():
                write(inner if key != "sensitivity" else "", f"{_bare(inner)} = {_literal(setting)}", apart=False)
    return "\n".join(lines)


def _edited(text: str, settings: Settings) -> str | None:
    """None where the file is laid out in a way that the editor would spoil."""
    try:
        document = tomlkit.parse(text)
        _update(document, settings)
        edited = tomlkit.dumps(document)
        return edited if _plain(parse(edited)) == _plain(settings) else None
    except (TOMLKitError, ValueError, LookupError, TypeError):
        return None


def _update(section: Any, settings: Settings) -> None:
    spelt = {plain_key(key): key for key in section}
    for key in spelt.keys() - settings.keys():
        del section[spelt[key]]
    for key, value in settings.items():
        old = section[spelt[key]] if key in spelt else None
        if old is not None and _plain(old) == _plain(value):
            continue
        if not _is_section(key, value):
            section[spelt.get(key, key)] = tomlkit.value(_literal(value))
        elif isinstance(value, list):
            section[spelt.get(key, key)] = _reseated(old or [], value)
        else:
            _update(section.setdefault(spelt.get(key, key), tomlkit.table()), value)


def _reseated(old: Any, players: list[Settings]) -> Any:
    """Comments stay with their player, wherever they now sit."""
    by_name = {_plain(section).get("name"): section for section in old}
    sections = tomlkit.aot()
    for player in players:
        section = by_name.pop(player["name"], tomlkit.table())
        _update(section, player)
        sections.append(section)
    return sections


def _without_measurements(text: str) -> str:
    """The editor is slow on long lines, and these are all written anew."""
    lines = zip(text.split("\n"), trails(text), strict=True)
    return "\n".join(line for line, trail in lines if trail[:1] != ("learned",) and line != MEASUREMENTS_NOTE)


def _is_section(key: str, value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, Mapping) and key not in _INLINE


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {plain_key(key): _plain(inner) for key, inner in value.items()}
    return [_plain(inner) for inner in value] if isinstance(value, list) else value


def _literal(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_bare(key)} = {_literal(inner)}" for key, inner in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return _quoted(value) if isinstance(value, str) else str(value)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _bare(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_]+", key) else _quoted(key)


def _note(key: str) -> str:
    return "\n".join(f"# {line}" for line in NOTES[key].split("\n"))


def _comments(text: str) -> list[str]:
    return [comment.rstrip() for comment in _STRING_OR_COMMENT.findall(text) if comment]
