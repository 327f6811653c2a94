"""What the sitting-down screen tells the table to mend."""

from collections.abc import Sequence

from flipper.events import MOST_SEATS
from flipper.profile import Player
from flipper.runtime.snapshot import Snapshot
from flipper.sight.view import SightView
from flipper.ui.warmup.arrangement import SeatingPlan
from flipper.words import counted, listed


def hidden_hands(sight: SightView, seats: int) -> list[int]:
    return [seat for seat, view in enumerate(sight.seats[:seats]) if view.face and view.hands_in_view is False]


def advice(
    snapshot: Snapshot, players: Sequence[Player], room: SeatingPlan, changed_devices: Sequence[str]
) -> tuple[str, bool]:
    """The most pressing thing to say, and whether it is that all is well."""
    sight, seats = snapshot.sight, len(players)
    if snapshot.devices_opening:
        return room.sitting, True
    if not (snapshot.has_sound or snapshot.sees):
        return "I can't see or hear you, so you will play with keys.", False
    if sight.faces > seats and seats < MOST_SEATS:
        return f"I can see {counted(sight.faces, 'face')} and {counted(seats, 'seat')}. Add a seat to join in.", False
    hidden = hidden_hands(sight, seats)
    for one in (one for one in sight.advice if one.problem != "hands_hidden" or not hidden):
        return one.words(players[one.seat].name if one.seat is not None and one.seat < seats else None), False
    if len(hidden) == seats > 1:
        return f"I can't see your hands. {room.low_hands}", False
    if hidden:
        return f"I can't see {players[hidden[-1]].name}'s hands. Sit on a cushion!", False
    if changed_devices:
        return f"This is not last time's {listed(changed_devices)}, so I will measure again.", False
    if not snapshot.has_sound:
        return "With no microphone I can judge slaps and claps, but not whistles and toots.", False
    if not snapshot.sees:
        return "With no camera I go by ear, and more races will be too close to call.", False
    if sight.faces == seats and all(view.hands_in_view for view in sight.seats):
        return "I can see everybody's face and hands!", True
    return room.sitting, True
