"""Whether a recording's takes were seen in the seats that its script names."""

from collections import Counter
from dataclasses import replace

from flipper.events import ACTIONS
from flipper.sight.measurements import mirrored
from flipper.warmup.takes import TakeSet

FEWEST_TAKES = 2
OUTNUMBER = 3  # times over, before takes that were seen elsewhere are believed
STRAYS = (
    "The takes were not seen where the script has them: {}. Races would go to the wrong seat."
    " Mend the script, in which seats count from 0, left to right in the picture."
)


def follow_script(take_set: TakeSet) -> list[str]:
    """Takes the picture for a mirror's if the seats come in reverse. Says so if they are otherwise not the script's."""
    last = take_set.before.seats - 1
    seen = _seats_seen(take_set)
    own, across = (
        sum(seen[seat, last - seat if reverse else seat] for seat in range(last + 1) if 2 * seat != last)
        for reverse in (False, True)
    )
    if _outnumber(across, own):
        take_set.before = replace(take_set.before, room=mirrored(take_set.before.room))
        for take in (take.seen for take in take_set.kept if take.seen):
            take.signs = [replace(sign, seat=last - sign.seat) for sign in take.signs]
        seen = _seats_seen(take_set)
    strays = [
        f"seat {asked}'s at seat {place}"
        for (asked, place), count in sorted(seen.items())
        if _outnumber(count, seen[asked, asked])
    ]
    return [STRAYS.format(", ".join(strays))] if strays else []


def _seats_seen(take_set: TakeSet) -> Counter[tuple[int, int]]:
    """By the seat that was asked, and the one in which the take was seen."""
    real = (take for take in take_set.kept if take.action in ACTIONS and not take.stand_in)
    return Counter((take.seat, seat) for take in real if take.seen and (seat := take.seen.seat_seen) is not None)


def _outnumber(these: int, those: int) -> bool:
    return these >= max(FEWEST_TAKES, OUTNUMBER * those)
