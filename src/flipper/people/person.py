"""Knows one person wherever they were written down: by name, or from before they had one by measurements."""

import json
import re
from dataclasses import dataclass, replace

import numpy as np

from flipper.people.seating import vacated, with_player
from flipper.profile import Player, Profile, is_unnamed, same_name
from flipper.recording.films import Filmed
from flipper.settings.options import Options

FEWEST_TELLING = 5  # different numbers in a measurement. Two people may share a short one, such as a row of flags


@dataclass(frozen=True)
class Person:
    name: str
    known_as: tuple[Player, ...] = ()  # what is known of them, from wherever

    def is_(self, player: Player) -> bool:
        """ "Seat 2" is somebody else on another evening, so there the name says nothing."""
        if not is_unnamed(player.name):
            return same_name(player.name, self.name)
        return any(player.id == own.id or _measured_alike(player, own) for own in self.known_as)

    def is_filmed_as(self, filmed: Filmed) -> bool:
        return self.is_(Player(filmed.name, "", "", id=filmed.id))

    def is_named_in(self, text: str) -> bool:
        """As a whole word, also as JSON escapes it."""
        spellings = "|".join(re.escape(name) for name in {self.name, json.dumps(self.name)[1:-1]})
        return not is_unnamed(self.name) and bool(
            re.search(rf"(?<![^\W_])({spellings})(?![^\W_])", text, re.IGNORECASE)
        )

    def seats_in(self, profile: Profile) -> list[int]:
        return [seat for seat, player in enumerate(profile.players) if self.is_(player)]

    def taken_out_of(self, profile: Profile) -> Profile:
        """Their seat is nobody's. A device that bears their name, such as their earphones, is not remembered."""
        for seat in self.seats_in(profile):
            profile = vacated(profile, seat)
        room = profile.room
        camera = "" if self.is_named_in(room.camera) else room.camera
        microphones = tuple(name for name in room.microphones if not self.is_named_in(name))
        if (camera, microphones) == (room.camera, room.microphones):
            return profile
        return replace(profile, room=replace(room, camera=camera, microphones=microphones))

    def renamed_in(self, profile: Profile, name: str) -> Profile:
        seats = self.seats_in(profile)
        if len(seats) != 1 or any(same_name(name, each.name) and not self.is_(each) for each in profile.players):
            return profile
        return with_player(profile, seats[0], replace(profile.players[seats[0]], name=name))

    def in_options(self, options: Options, name: str | None) -> dict[str, object]:
        """The fields that go by name, with theirs under a new one, or with None left out."""

        def now(old: str) -> str | None:
            return name if same_name(old, self.name) else old

        return {
            "handicaps_s": {new: delay_s for old, delay_s in options.handicaps_s.items() if (new := now(old))},
            "key_players": frozenset(filter(None, map(now, options.key_players))),
        }


def _measured_alike(one: Player, other: Player) -> bool:
    shared = (
        key for key in one.learned.keys() & other.learned.keys() if np.array_equal(one.learned[key], other.learned[key])
    )
    return any(len(np.unique(one.learned[key])) >= FEWEST_TELLING for key in shared)
