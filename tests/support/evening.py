"""Drives a Table through time, with an engine that rules as it is told, or with the real one and keys."""

from dataclasses import replace
from functools import partial
from types import SimpleNamespace

from flipper.events import Deed, SeatResult, Tick, Verdict
from flipper.games.table import Table
from flipper.journal.journal import Visit, new_id
from flipper.profile import Profile
from flipper.settings.settings import Settings
from flipper.sight.view import SeatSight, SightView
from flipper.table.commands import Start

NAMES = ("Jack", "Jill", "Dad", "Zoë", "Gran", "Ηλίας")


def family(seats, names=NAMES, ages=(None,) * 6):
    people = zip(Profile.plain(seats).players, names, ages, strict=False)
    return Profile(tuple(replace(player, name=name, age=age) for player, name, age in people))


class ScriptedEngine:
    """Gives the rulings put in `due`, and "nobody" to a race that reaches its deadline."""

    camera_lag_s = recovery_s = 0.0
    eye = conditions = None

    def __init__(self, profile, listen_for):
        self.seats, self.listen_for = profile.seats, listen_for
        self.race, self.due, self.ignored, self.closed = None, [], [], False
        self.found = []

    def push(self, item):
        t = getattr(item, "end_s", None) or item.t
        rulings, self.due = self.due, []
        if any(isinstance(ruling, Verdict) for ruling in rulings):
            self.race = None
        if self.race and t >= self.race.deadline_s:
            rulings.append(Verdict(self.race.number, None, "nobody", 1.0, (0.0,) * self.seats, None, t))
            self.race = None
        return rulings

    def open(self, race):
        assert self.race is None or self.race.number == race.number
        self.race = race

    def cancel(self):
        self.race = None

    def ignore(self, start_s, end_s):
        self.ignored = [*self.ignored[-20:], (start_s, end_s)]

    def evidence(self, start_s, end_s):
        return [item for item in self.found if start_s <= item.t <= end_s]

    def new_cards(self):
        return []

    def finish(self):
        return []

    def close(self):
        self.closed = True


class Evening:
    def __init__(
        self, seats=3, *, real=False, seed=1, profile=None, step_s=0.1, after=None, visit=None, saved=None, **settings
    ):
        """`after` is an earlier table of the same evening."""
        self.visit = visit or (replace(after.visit, id=new_id()) if after else Visit())
        engine = ScriptedEngine
        if real:
            from flipper.engine import open_engine

            engine = partial(open_engine, sound=False, models=None)
        self.table = Table(
            profile or family(seats), Settings(**settings), engine, seed=seed, visit=self.visit, saved=saved
        )
        self.t, self.step_s, self.events = 0.0, step_s, []
        self.push(Tick(0.0))

    @property
    def view(self):
        return self.table.view

    @property
    def engine(self):
        return self.table.engine

    @property
    def cards(self):
        return [seat.cards for seat in self.view.seats]

    @property
    def journal(self):
        return self.visit.journal

    def resumed(self, profile=None, **more):
        """Another table takes up this one's game, as after a restart. By default it has that game's settings."""
        saved = self.journal.in_hand(self.visit.id, None)
        profile = profile or family(len(saved.names), saved.names)
        return Evening(profile=profile, after=self, saved=saved, step_s=self.step_s, **(more or vars(saved.settings)))

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def push(self, item):
        self.events += self.table.push(item)

    def do(self, *commands):
        for command in commands:
            self.events += self.table.command(command)
        return self

    def start(self):
        return self.do(Start())

    def tick(self):
        self.t += self.step_s
        self.push(Tick(self.t))

    def wait(self, span_s):
        end_s = self.t + span_s
        self.until(lambda: self.t >= end_s - 1e-9, span_s + 1)

    def until(self, done, within_s=120):
        """`done` is a phase, or a function."""
        end_s = self.t + within_s
        while not (self.view.phase == done if isinstance(done, str) else done()):
            assert self.t < end_s, f"still {self.view.phase}: {self.view.headline}"
            self.tick()

    @property
    def racing(self):
        flip = self.view.flip
        return self.view.phase == "flip" and bool(flip.needs and flip.racers)

    def next_race(self, after_s=0.6):
        """Waits until so long after the reveal of a race."""
        self.until(lambda: self.racing and self.t >= self.view.flip.reveal_s + after_s)
        return self.view.flip

    def rule(self, *rulings):
        self.engine.due += rulings
        self.tick()

    def verdict(self, winner, why, **details):
        seats = self.engine.seats
        results = tuple(details.get("seats", {}).get(seat, SeatResult()) for seat in range(seats))
        verdict = Verdict(self.engine.race.number, winner, why, 0.9, (0.0,) * seats, self.t, self.t + self.step_s)
        self.rule(replace(verdict, **{**details, "seats": results if "seats" in details else ()}))

    def win(self, seat, **details):
        flip = self.next_race()
        self.verdict(seat, "first", **details)
        return flip

    def photo_finish(self, *seats, **details):
        self.next_race()
        self.verdict(None, "photo_finish", in_doubt=seats, **details)

    def show(self, *seats):
        """From now on the camera sees this. Each seat is given as the fields of a SeatSight, or None if it is empty."""
        sights = (SeatSight((0, 1), **({} if seat is None else {"face": (0, 0, 1, 1), **seat})) for seat in seats)
        self.engine.eye = SimpleNamespace(view=SightView(seats=tuple(sights)))
        return self

    def deed(self, action, seat=0):
        self.rule(Deed(self.t, seat, action))
