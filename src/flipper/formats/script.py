"""S.json: who was asked for what, and when, in a recorded warm-up."""

from dataclasses import dataclass
from pathlib import Path

from flipper.events import ACTIONS
from flipper.formats.fields import Field, read_json, seat_count, stretch_s

VERSION = 1
OWN_SOUND = "own sound"  # the name of a stand-in that nobody has named


@dataclass(frozen=True)
class Prompt:
    seat: int
    action: str
    start_s: float
    end_s: float
    stand_in: str | None = None  # what the player does instead of the action, such as "tweet"


@dataclass(frozen=True)
class Script:
    seats: int
    prompts: tuple[Prompt, ...]  # in order of time


def read_script(path: Path) -> Script:
    top = read_json(path, ("seats", "prompts"), VERSION)
    seats = seat_count(top["seats"])
    prompts = sorted((_prompt(entry, seats) for entry in top["prompts"].items()), key=lambda prompt: prompt.start_s)
    if not prompts:
        top["prompts"].expect('at least one, such as {"seat": 0, "action": "clap", "start": 2.0, "end": 4.0}')
    return Script(seats, tuple(prompts))


def _prompt(entry: Field, seats: int) -> Prompt:
    fields = entry.section(("seat", "action", "start", "end", "stand_in"), others_allowed=True)
    seat, action = fields["seat"].whole(0, seats - 1, " (seats count from 0)"), fields["action"].action()
    start_s, end_s = stretch_s(fields["start"], fields["end"])
    said = fields["stand_in"]
    if said.value is None or said.value is False:
        return Prompt(seat, action, start_s, end_s)
    if action not in ACTIONS:
        said.refuse(f"only {', '.join(ACTIONS)} can have a stand-in. Remove 'stand_in': {action!r} is taught anyway.")
    return Prompt(seat, action, start_s, end_s, OWN_SOUND if said.value is True else said.name())
