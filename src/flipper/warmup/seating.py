"""Changes to who sits where."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from flipper import profile as people
from flipper.errors import BadInput
from flipper.formats.profile_file import seated
from flipper.profile import ANIMALS, COLOURS, Player, Profile, same_name, usable_name


def is_unnamed(player: Player) -> bool:
    return people.is_unnamed(player.name)


def with_seats(profile: Profile, count: int) -> Profile:
    """Seats are added and removed at the end. A newcomer gets a name, a colour and an animal that are free."""
    players = list(profile.players[:count])
    while len(players) < count:
        names = (f"Seat {number}" for number in itertools.count(1))
        numbered = (f"Seat {len(players) + 1}", *itertools.islice(names, count))
        name = next(name for name in numbered if not any(same_name(name, player.name) for player in players))
        colour = _first_free(COLOURS, [player.colour for player in players])
        players.append(Player(name, colour, _first_free(ANIMALS, [player.animal for player in players])))
    return seated(profile, tuple(players))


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


def _first_free(choices: Sequence[str], taken: Sequence[str]) -> str:
    return next(choice for choice in choices if choice not in taken)
