"""What the warm-up knows about a room and the people in it."""

import itertools
import os
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from flipper.errors import BadInput
from flipper.events import AudioBlock, Samples

COLOURS = ("red", "blue", "yellow", "green", "purple", "orange")
ANIMALS = ("lion", "panda", "frog", "fox", "octopus", "elephant")  # each seat's, until its player picks one
Age = Literal["little", "big", "grown_up"]
AGES: tuple[Age, ...] = ("little", "big", "grown_up")
USUAL_SENSITIVITY = 0.5
USUAL_SURENESS = 0.8
LONGEST_NAME = 40
SPOKEN_NAME_HZ, LONGEST_SPOKEN_NAME_S = 16_000, 1.5
_SPOKEN_NAME = "warm_up.spoken_name.1"
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"  # Unicode files these as letters or symbols, but they have no ink

# Measurements by name, such as "voice.clap.1". A name begins with the stage that reads it, and ends with a
# version: a stage that changes what it measures takes a new name. Names that nobody reads are kept, not dropped.
Learned = Mapping[str, NDArray[np.float32]]


def usable_name(text: str) -> str:
    """The name without spaces round it or invisible marks before it. Raises BadInput if it cannot be shown."""
    name = "".join(itertools.dropwhile(_is_inkless, text.strip()))
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise BadInput(f"A name needs from 1 to {LONGEST_NAME} letters, on one line.")
    return name


def same_name(one: str, other: str) -> bool:
    """Whether they differ only in letter case, spacing or invisible marks."""
    return name_key(one) == name_key(other)


def is_unnamed(name: str) -> bool:
    return re.fullmatch(r"Seat \d+", name) is not None


def _is_inkless(letter: str) -> bool:
    """On its own, that is: an accent shows only on a letter."""
    return letter.isspace() or letter in _BLANK_LETTERS or unicodedata.category(letter) in ("Cf", "Mn", "Me")


def name_key(name: str) -> str:
    shown = (letter for letter in name if unicodedata.category(letter) != "Cf" and letter not in "\ufe0e\ufe0f")
    return " ".join(unicodedata.normalize("NFC", "".join(shown)).casefold().split())


@dataclass(frozen=True, eq=False)
class Player:
    """One person. Nothing here depends on where they sit."""

    name: str
    colour: str
    animal: str
    sensitivity: Mapping[str, float] = field(default_factory=dict)  # by action; goes before the table's
    stand_ins: Mapping[str, str] = field(default_factory=dict)  # by action: what they do instead, such as "tweet"
    lips_lead_s: float | None = None  # how long before a whistle or toot their lips are formed
    learned: Learned = field(default_factory=dict)
    age: Age | None = None  # as they told it when sitting down; None if they never did
    # Who they are while Flipper runs, whatever they are called: `replace` keeps it, and somebody new gets another.
    id: str = field(default_factory=lambda: os.urandom(8).hex(), repr=False)


def spoken_name(player: Player) -> Samples | None:
    """Their name as they said it when sitting down: one channel at SPOKEN_NAME_HZ."""
    samples = player.learned.get(_SPOKEN_NAME)
    if samples is None or samples.ndim != 1 or not samples.size or not (np.abs(samples) <= 1).all():
        return None
    return samples[: round(LONGEST_SPOKEN_NAME_S * SPOKEN_NAME_HZ)]


def with_spoken_name(player: Player, samples: Samples | None) -> Player:
    """With None, it is forgotten."""
    others = {name: array for name, array in player.learned.items() if name != _SPOKEN_NAME}
    return replace(player, learned=others if samples is None else {**others, _SPOKEN_NAME: samples})


@dataclass(frozen=True, eq=False)
class Room:
    """The devices, the table, and the seats as they were last laid out."""

    camera: str = ""
    microphones: tuple[str, ...] = ()
    camera_lag_s: float | None = None  # how much later than the microphone the camera reports a clap
    seats: tuple[tuple[float, float], ...] = ()  # left and right edges, as shares of the picture's width
    taught: tuple[str, ...] = ()  # the actions beyond the built-in ones that this table has taught
    learned: Learned = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Profile:
    players: tuple[Player, ...]  # in seat order
    room: Room = field(default_factory=Room)
    # By action, above 0 and below 1. An action counts when its chance is above 1 less the sensitivity.
    sensitivity: Mapping[str, float] = field(default_factory=dict)
    sureness: float = USUAL_SURENESS  # a winner less likely than this is a photo finish

    @classmethod
    def plain(cls, seats: int) -> "Profile":
        """A table that has had no warm-up."""
        return cls(tuple(Player(f"Seat {seat + 1}", COLOURS[seat], ANIMALS[seat]) for seat in range(seats)))

    @property
    def seats(self) -> int:
        return len(self.players)

    def sensitivity_of(self, action: str, seat: int | None = None) -> float:
        table = self.sensitivity.get(action, USUAL_SENSITIVITY)
        return table if seat is None else self.players[seat].sensitivity.get(action, table)


@dataclass(frozen=True, eq=False)
class Take:
    """One player doing one action alone, in the warm-up."""

    seat: int
    action: str
    onset_s: float
    clip: AudioBlock  # every channel at the source's rate, from up to 0.5 s before the onset to up to 1.2 s after
