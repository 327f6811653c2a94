"""Wires the table's parts together. Nobody keeps the bundle: each takes from it the parts that it works with."""

from flipper.table.announcements import Announcer
from flipper.table.coach import Coach
from flipper.table.disputes import Disputes
from flipper.table.flips import Flipping
from flipper.table.pause import PauseState
from flipper.table.races import Races
from flipper.table.scorekeeper import Scorekeeper
from flipper.table.stage import Stage
from flipper.table.waiting import Waiting


class Parts:
    def __init__(self, stage: Stage, scores: Scorekeeper, races: Races) -> None:
        self.stage, self.scores, self.races = stage, scores, races
        self.announcer = announcer = Announcer(stage)
        self.pause = pause = PauseState()
        self.coach = coach = Coach(stage)
        self.waiting = waiting = Waiting(stage, announcer, pause, races)
        self.flipping = flipping = Flipping(stage, announcer, pause, races, coach, waiting)
        self.disputes = Disputes(stage, announcer, pause, races, waiting, flipping)
