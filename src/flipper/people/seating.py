"""Changes to who sits where."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from flipper import profile as people
from flipper.errors import BadInput
from flipper.events import MOST_SEATS
from flipper.formats.profile_file import seated
from flipper.hearing.measurements import reseated_places
from flipper.profile import ANIMALS, COLOURS, Player, Profile, same_name, usable_name
from flipper.rules import cards


def is_unnamed(player: Player) -> bool:
    return people.is_unnamed(player.name)


def reseated(profile: Profile, was: Sequence[int | None]) -> Profile:
    """`was` has each seat's former number, or None for a new seat, which gets a name, colour and animal that are free.

    What the microphones know of a seat goes with it.
    """
    taken = [profile.players[seat] for seat in was if seat is not None]
    players: list[Player] = []
    for seat, former in enumerate(was):
        players.append(_newcomer([*taken, *players], seat) if former is None else profile.players[former])
    room = replace(profile.room, learned=reseated_places(profile.room.learned, was))
    return seated(replace(profile, room=room), tuple(players))


def with_seats(profile: Profile, count: int) -> Profile:
    """Seats are added and removed at the end."""
    return reseated(profile, [seat if seat < profile.seats else None for seat in range(count)])


def with_new_seat(profile: Profile, seat: int) -> Profile:
    if profile.seats == MOST_SEATS:
        raise BadInput(f"The table is full, with {MOST_SEATS} players. Press a name to change it.")
    return reseated(profile, [*range(seat), None, *range(seat, profile.seats)])


def with_faces(profile: Profile, faces: int) -> Profile:
    """A seat for each face, but nobody who has a name loses theirs."""
    if all(map(is_unnamed, profile.players)):
        return with_seats(profile, faces)
    while profile.seats > faces and (seat := next_to_name(profile)) is not None:
        profile = without(profile, seat)
    while profile.seats < faces:
        profile = with_new_seat(profile, 0)
    return profile


def gap_among(before: Sequence[float], now: Sequence[float]) -> int:
    """Which of the faces `now` has come since `before`, which has one fewer. Both are places across the picture."""

    def moved(seat: int) -> float:
        return sum(abs(then - x) for then, x in zip(before, [*now[:seat], *now[seat + 1 :]], strict=True))

    return min(range(len(now)), key=moved)


def moved_to(profile: Profile, seat: int, place: int) -> Profile:
    """The others keep their order."""
    was = [other for other in range(profile.seats) if other != seat]
    return reseated(profile, [*was[:place], seat, *was[place:]])


def next_to_name(profile: Profile) -> int | None:
    """Names are given from left to right on the screen. It is a mirror, so that is from the highest seat down."""
    return max((seat for seat, player in enumerate(profile.players) if is_unnamed(player)), default=None)


def with_name(profile: Profile, name: str, known: Sequence[Player]) -> Profile:
    """The next seat without a name gets this one. If all have names, a seat is added."""
    if (seat := next_to_name(profile)) is None:
        profile, seat = with_new_seat(profile, 0), 0
    profile = renamed(profile, seat, name, known)
    player = profile.players[seat]
    if any(same_name(player.name, person.name) for person in known):
        return profile
    # Somebody new does not take the animal of anybody who is known, and may come back for it.
    others = [*known, *profile.players[:seat], *profile.players[seat + 1 :]]
    return with_player(profile, seat, replace(player, animal=_free_animal(others, player.animal)))


def vacated(profile: Profile, seat: int) -> Profile:
    others = profile.players[:seat] + profile.players[seat + 1 :]
    return with_player(profile, seat, _newcomer(others, seat))


def without(profile: Profile, seat: int) -> Profile:
    return reseated(profile, [other for other in range(profile.seats) if other != seat])


def swapped(profile: Profile, seat: int, other: int) -> Profile:
    players = list(profile.players)
    players[seat], players[other] = players[other], players[seat]
    return replace(profile, players=tuple(players))


def with_player(profile: Profile, seat: int, player: Player) -> Profile:
    """Whoever else had their colour or their animal gets the one that this seat had."""
    old = profile.players[seat]
    players = [
        replace(
            other,
            colour=old.colour if other.colour == player.colour else other.colour,
            animal=old.animal if other.animal == player.animal else other.animal,
        )
        for other in profile.players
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


def _newcomer(others: Sequence[Player], seat: int) -> Player:
    names = (f"Seat {number}" for number in itertools.chain([seat + 1], itertools.count(1)))
    name = next(name for name in names if not any(same_name(name, player.name) for player in others))
    colour = next(colour for colour in COLOURS if all(colour != player.colour for player in others))
    return Player(name, colour, _free_animal(others))


def _free_animal(others: Sequence[Player], wanted: str = ANIMALS[0]) -> str:
    taken = {player.animal for player in others}
    return next((animal for animal in (wanted, *ANIMALS, *cards.ANIMALS[1:]) if animal not in taken), wanted)
