"""The one signal from the seats: an open hand, held still while a ring fills. In play it means "Wait!"."""

from flipper.events import RAISE_HAND, Deed
from flipper.table.race_results import SURE

HOLD_S = 1.5  # how long a hand has been up when sight reports it


def is_held_hand(deed: Deed) -> bool:
    return deed.action == RAISE_HAND and deed.confidence >= SURE
