"""The parts of the table that a host works with. Each part alone changes its own state."""

from dataclasses import dataclass

from flipper.table.announcements import Announcer
from flipper.table.coach import Coach
from flipper.table.pause import PauseState
from flipper.table.races import Races
from flipper.table.scorekeeper import Scorekeeper
from flipper.table.signals import Signals
from flipper.table.stage import Stage


@dataclass(frozen=True)
class Parts:
    stage: Stage
    announcer: Announcer
    pause: PauseState
    signals: Signals
    races: Races
    scores: Scorekeeper
    coach: Coach
