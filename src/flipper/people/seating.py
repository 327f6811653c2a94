"""Changes to who sits where."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from flipper import profile as people
from flipper.errors import BadInput
from flipper.events import MOST_SEATS
from flipper.formats.profile_file import seated
from flipper.profile import ANIMALS, COLOURS, Player, Profile, same_name, usable_name


def is_unnamed(player: Player) -> bool:
    return people.is_unnamed(player.name)


def with_seats(profile: Profile, count: int) -> Profile:
    """Seats are added and removed at the end. A newcomer gets a name, a colour and an animal that are free."""
    players = list(profile.players[:count])
    while len(players) < count:
        players.append(_newcomer(players, len(players)))
    return seated(profile, tuple(players))


def with_faces(profile: Profile, faces: int) -> Profile:
    """A seat for each face, but nobody who has a name loses theirs."""
    if all(map(is_unnamed, profile.players)):
        return with_seats(profile, faces)
    while profile.seats > faces and (seat := next_to_name(profile)) is not None:
        profile = without(profile, seat)
    while profile.seats < faces:
        profile = _with_first_seat(profile)
    return profile


def next_to_name(profile: Profile) -> int | None:
    """Names are given from left to right on the screen. It is a mirror, so that is from the highest seat down."""
    return max((seat for seat, player in enumerate(profile.players) if is_unnamed(player)), default=None)


def with_name(profile: Profile, name: str, known: Sequence[Player]) -> Profile:
    """The next seat without a name gets this one. If all have names, a seat is added."""
    if (seat := next_to_name(profile)) is None:
        if profile.seats == MOST_SEATS:
            raise BadInput(f"The table is full, with {MOST_SEATS} players. Press a name to change it.")
        profile, seat = _with_first_seat(profile), 0
    return renamed(profile, seat, name, known)


def vacated(profile: Profile, seat: int) -> Profile:
    others = profile.players[:seat] + profile.players[seat + 1 :]
    return with_player(profile, seat, _newcomer(others, seat))


def without(profile: Profile, seat: int) -> Profile:
    return seated(profile, profile.players[:seat] + profile.players[seat + 1 :])


def swapped(profile: Profile, seat: int, other: int) -> Profile:
    players = list(profile.players)
    players[seat], players[other] = players[other], players[seat]
    return replace(profile, players=tuple(players))


def with_player(profile: Profile, seat: int, player: Player) -> Profile:
    """Whoever else had their colour gets the one that this seat had."""
    old = profile.players[seat]
    players = [
        replace(other, colour=old.colour) if other.colour == player.colour else other for other in profile.players
    ]
    players[seat] = player
    return replace(profile, players=tuple(players))


def with_person(profile: Profile, seat: int, person: Player) -> Profile:
    """Seats somebody who is known. If they are at the table already, the two change places."""
    for other, player in enumerate(profile.players):
        if same_name(player.name, person.name):
            return swapped(profile, seat, other)
    return with_player(profile, seat, person)


def renamed(profile: Profile, seat: int, name: str, known: Sequence[Player]) -> Profile:
    """A known name brings that person back. Any other is somebody new, who must not inherit the last one's sounds."""
    name, player = " ".join(name.split()), profile.players[seat]
    name = name and usable_name(name)
    if not name or same_name(name, player.name):
        return with_player(profile, seat, replace(player, name=name or player.name))
    if any(same_name(name, other.name) for other in profile.players):
        raise BadInput(f"{name} is at the table already. Add an initial, or choose another name.")
    person = next((person for person in known if same_name(name, person.name)), None)
    newcomer = replace(player, name=name) if is_unnamed(player) else Player(name, player.colour, player.animal)
    return with_player(profile, seat, person or newcomer)


def _with_first_seat(profile: Profile) -> Profile:
    return seated(profile, (_newcomer(profile.players, 0), *profile.players))


def _newcomer(others: Sequence[Player], seat: int) -> Player:
    names = (f"Seat {number}" for number in itertools.chain([seat + 1], itertools.count(1)))
    name = next(name for name in names if not any(same_name(name, player.name) for player in others))
    colour = _first_free(COLOURS, [player.colour for player in others])
    return Player(name, colour, _first_free(ANIMALS, [player.animal for player in others]))


def _first_free(choices: Sequence[str], taken: Sequence[str]) -> str:
    return next(choice for choice in choices if choice not in taken)
