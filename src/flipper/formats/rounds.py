"""R.json: the races of a file, for `flipper judge`."""

from pathlib import Path

from flipper.events import CALLS, CallRace, Race
from flipper.formats.fields import Field, read_json, seat_count, stretch_s

VERSION = 3  # 2 added `delays`, and 3 `"needs": null`
LONGEST_DELAY_S = 5.0
MOST_NEEDS = 12  # six cards ask for six at most; the rest is room for house rules


def read_rounds(path: Path) -> tuple[int, list[Race]]:
    """The number of seats, and the races in the file's order. A round that needs both calls is a race to call."""
    top = read_json(path, ("seats", "gentle", "delays", "rounds"), VERSION)
    seats = seat_count(top["seats"])
    gentle = top["gentle"].given and top["gentle"].flag()
    delays_s = {seat: one.number(0, LONGEST_DELAY_S) for seat, one in enumerate(top["delays"].optional_items())}
    if len(delays_s) not in (0, seats):
        top["delays"].expect(f"a number of seconds for each of the {seats} seats")
    races = []
    for number, entry in enumerate(top["rounds"].items()):
        fields = entry.section(("reveal", "deadline", "needs"), others_allowed=True)
        reveal_s, deadline_s = stretch_s(fields["reveal"], fields["deadline"])
        needs = _needs(entry, fields["needs"])
        kind, needs = (CallRace, CALLS) if sorted(needs) == sorted(CALLS) else (Race, needs)
        races.append(
            kind(number, reveal_s, deadline_s, needs, tuple(range(seats)), gentle=gentle, handicaps_s=delays_s)
        )
    return seats, races


def _needs(entry: Field, needs: Field) -> tuple[str, ...]:
    """None for a null, which asks the dealer to work them out. A key that was left out is more likely a slip."""
    if not needs.given and any(field.trail == needs.trail for _, field in entry.entries()):
        return ()
    if not (isinstance(needs.value, list) and 0 < len(needs.value) <= MOST_NEEDS):
        needs.expect(f'1 to {MOST_NEEDS} actions in square brackets, such as ["clap", "whistle"], or null if unknown')
    return tuple(need.action() for need in needs.items())
