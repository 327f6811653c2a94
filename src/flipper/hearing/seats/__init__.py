"""Who made a sound: from each player's own voice, from direction, and from a microphone for each player."""

from flipper.hearing.seats.finder import SeatFinder
from flipper.hearing.seats.warm_up import learn, survey

__all__ = ["SeatFinder", "learn", "survey"]
