"""R.json: the races of a file, for `flipper judge`."""

from pathlib import Path

from flipper.events import CALLS, CallRace, Race
from flipper.formats.fields import read_json, seat_count, stretch_s

VERSION = 2  # adds `delays`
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
        needs = tuple(need.action() for need in fields["needs"].items())
        if not 0 < len(needs) <= MOST_NEEDS:
            fields["needs"].expect(f'from 1 to {MOST_NEEDS} actions, such as ["clap", "whistle"]')
        kind, needs = (CallRace, CALLS) if sorted(needs) == sorted(CALLS) else (Race, needs)
        races.append(
            kind(number, reveal_s, deadline_s, needs, tuple(range(seats)), gentle=gentle, handicaps_s=delays_s)
        )
    return seats, races
