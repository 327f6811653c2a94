"""What the warm-up itself keeps in a profile. The keys are stored in people's files, so they never change."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from flipper.events import ACTIONS
from flipper.profile import Player, Room

_SHOWN = "warm_up.shown.1"  # shape (4,): 1 for each of ACTIONS of which the player has given a good take
_SAME_SIDES = "warm_up.told_of_same_sides.1"  # shape (1,). It is there or it is not
_FACES = "framing.faces.1"  # shape (2,): the fields of FacePlacement


@dataclass(frozen=True)
class FacePlacement:
    """The mean over the table's faces, in shares of the picture's height."""

    centre_y: float
    size: float


def shown_actions(player: Player) -> frozenset[str]:
    """The built-in actions of which the player has ever given a good take."""
    flags = player.learned.get(_SHOWN)
    return frozenset(
        () if flags is None else (action for action, flag in zip(ACTIONS, flags.flat, strict=False) if flag)
    )


def with_shown(player: Player, actions: Collection[str]) -> Player:
    """Notes that the player has given good takes of these actions."""
    shown = shown_actions(player).union(actions)
    flags = np.array([action in shown for action in ACTIONS], np.float32)
    return replace(player, learned={**player.learned, _SHOWN: flags}) if flags.any() else player


def face_placement(room: Room) -> FacePlacement | None:
    stored = room.learned.get(_FACES)
    return FacePlacement(*map(float, stored)) if stored is not None and stored.shape == (2,) else None


def with_face_placement(room: Room, faces: FacePlacement) -> Room:
    return replace(room, learned={**room.learned, _FACES: np.array([faces.centre_y, faces.size], np.float32)})


def told_of_same_sides(room: Room) -> bool:
    return _SAME_SIDES in room.learned


def with_told_of_same_sides(room: Room, *, told: bool) -> Room:
    others = {key: array for key, array in room.learned.items() if key != _SAME_SIDES}
    return replace(room, learned=others | {_SAME_SIDES: np.ones(1, np.float32)} if told else others)
