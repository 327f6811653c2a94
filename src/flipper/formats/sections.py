"""The parts that every profile file is made of: the table's settings, a person, and measurements."""

from collections.abc import Collection, Mapping
from typing import Any

from flipper.events import ACTIONS, CALLS, HISS, MOST_SEATS
from flipper.formats.arrays import pack, unpack
from flipper.formats.fields import Field, likely_meant, plain_key
from flipper.profile import AGES, ANIMALS, COLOURS, USUAL_SURENESS, Learned, Player, Profile, Room

VERSION = 2  # version 1 has no `age`
BUILT_IN = (*ACTIONS, HISS, *CALLS)
SENSITIVITY_RANGE = (0.01, 0.99)
SURENESS_RANGE = (0.5, 0.99)
CAMERA_LAG_RANGE_S = (-2.0, 2.0)
LIPS_LEAD_RANGE_S = (-2.0, 2.0)

TABLE_KEYS = ("sureness", "sensitivity", "room")
PERSON_KEYS = ("name", "colour", "animal", "age", "lips_lead_s", "own_sensitivity", "stand_ins")


def read_table(top: Mapping[str, Field], learned: Field) -> Profile:
    """A profile with nobody seated."""
    fields = top["room"].section(("camera", "microphones", "camera_lag_s", "seats", "taught"))
    room = Room(
        camera=fields["camera"].text() if fields["camera"].given else "",
        microphones=tuple(name.text() for name in fields["microphones"].optional_items()),
        camera_lag_s=_optional(fields["camera_lag_s"], CAMERA_LAG_RANGE_S),
        seats=tuple(map(_edges, fields["seats"].optional_items())),
        taught=tuple(dict.fromkeys(name.action() for name in fields["taught"].optional_items())),
        learned=read_learned(learned),
    )
    if len(room.seats) > MOST_SEATS:
        fields["seats"].expect(f"at most {MOST_SEATS} seats")
    sureness = _optional(top["sureness"], SURENESS_RANGE) or USUAL_SURENESS
    return Profile((), room, _sensitivity(top["sensitivity"], room.taught), sureness)


def read_person(fields: Mapping[str, Field], learned: Field, taught: Collection[str] | None, seat: int = 0) -> Player:
    """`taught` is None for a person's own file, which must open whatever the room's file says."""
    if taught is None:
        taught = _own_sounds(fields["own_sensitivity"])
    stand_ins = fields["stand_ins"].section(ACTIONS)
    return Player(
        name=fields["name"].name(),
        colour=fields["colour"].choice(COLOURS) if fields["colour"].given else COLOURS[seat],
        animal=fields["animal"].action() if fields["animal"].given else ANIMALS[seat],
        sensitivity=_sensitivity(fields["own_sensitivity"], taught),
        stand_ins={action: sound.name() for action, sound in stand_ins.items() if sound.given},
        lips_lead_s=_optional(fields["lips_lead_s"], LIPS_LEAD_RANGE_S),
        learned=read_learned(learned),
        age=AGES[AGES.index(fields["age"].choice(AGES))] if fields["age"].given else None,
    )


def read_learned(section: Field) -> Learned:
    return {name: unpack(field) for name, field in section.entries()}


def table_settings(profile: Profile) -> dict[str, Any]:
    room = profile.room
    shown = (*ACTIONS, *profile.sensitivity)
    return {
        "sureness": _rounded(profile.sureness),
        "sensitivity": _rounded_by_action({action: profile.sensitivity_of(action) for action in shown}, room.taught),
        "room": _present(
            camera=room.camera,
            microphones=list(room.microphones),
            camera_lag_s=_rounded(room.camera_lag_s),
            seats=[[_rounded(min(max(edge, 0), 1)) for edge in edges] for edges in room.seats],
            taught=list(room.taught),
        ),
    }


def person_settings(player: Player, taught: Collection[str]) -> dict[str, Any]:
    return _present(
        name=player.name,
        colour=player.colour,
        animal=player.animal,
        age=player.age,
        lips_lead_s=_rounded(player.lips_lead_s),
        own_sensitivity=_rounded_by_action(player.sensitivity, taught),
        stand_ins=dict(player.stand_ins),
    )


def packed(learned: Learned) -> dict[str, str]:
    return {name: pack(array) for name, array in learned.items()}


def _sensitivity(section: Field, taught: Collection[str]) -> dict[str, float]:
    fields = section.section(dict.fromkeys((*BUILT_IN, *taught)))
    return {action: field.number(*SENSITIVITY_RANGE) for action, field in fields.items() if field.given}


def _own_sounds(section: Field) -> list[str]:
    """The keys that may name a taught sound: all but slips for a built-in action."""
    keys = (plain_key(key) for key, _ in section.entries())
    return [key for key in keys if key != "toot" and not likely_meant(key, ACTIONS)]


def _edges(field: Field) -> tuple[float, float]:
    edges = [edge.number(0, 1) for edge in field.items()]
    if len(edges) != 2 or edges[0] >= edges[1]:
        field.expect("each seat as [left, right] with the left edge smaller, such as [0.0, 0.5]")
    return edges[0], edges[1]


def _optional(field: Field, limits: tuple[float, float]) -> float | None:
    return field.number(*limits) if field.given else None


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(float(number), 4)


def _rounded_by_action(sensitivity: Mapping[str, float], taught: Collection[str]) -> dict[str, float | None]:
    return {action: _rounded(value) for action, value in sensitivity.items() if action in (*BUILT_IN, *taught)}


def _present(**settings: object) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if value is not None}
