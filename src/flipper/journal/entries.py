"""What is written down of a game. Entries are only ever added: a correction is another entry.

A `place` is a person's number among all who have sat in that game, so it stays theirs when seats change.
The fields are stored by name. One may be added with a default, but renaming or removing one needs a new version.
"""

import msgspec


class _Entry(msgspec.Struct, frozen=True, tag=str.lower, tag_field="kind", omit_defaults=True):
    race: int


class Raced(_Entry, frozen=True):
    """How one player fared. It replaces an earlier one for the same race, since slower players finish late."""

    place: int
    trick: bool = False  # a bean in costume invited an action that no card asked for
    fooled: bool = False
    early: bool = False
    of_calls: bool = False
    action: str | None = None  # what they did first, if it was right and the dealer is sure of it
    reaction_s: float | None = None  # from the reveal to that
    finish_s: float | None = None  # from the reveal to their finish, without any handicap
    behind_s: float | None = None  # the winner


class Judged(_Entry, frozen=True):
    """The dealer's own view of a race that somebody finished. With no winner, it was a photo finish."""

    winner: int | None
    likeliest: tuple[int, ...] = ()


class Pile(_Entry, frozen=True):
    place: int
    cards: int
    how: str
    racers: tuple[int, ...]
    faces: tuple[str, ...] = ()
    handicapped: bool = False  # it moves the automatic handicaps


class Call(_Entry, frozen=True):
    place: int
    call: str
    result: str
    racers: tuple[int, ...]
    faces: tuple[str, ...] = ()
    numbers: tuple[int, ...] = ()  # of the cards that were shown


class Correction(_Entry, frozen=True):
    """Strikes the race's times, its last call, and the game's result. A new Pile follows if it goes `to` somebody."""

    struck: tuple[int, ...]  # who loses their pile from that race
    to: int | None


class Result(_Entry, frozen=True):
    champions: tuple[int, ...]
    cards: dict[int, int]  # by place: those who were seated at the end


class Carried(_Entry, frozen=True):
    """One player's evening so far, from a saved game of version 1, which kept no entries."""

    place: int
    games: int = 0
    piles: int = 0
    fastest_s: float | None = None
    lead_s: float = 0.0
    dry_run: int = 0
    cup_points: tuple[int, ...] = ()


Entry = Raced | Judged | Pile | Call | Correction | Result | Carried
