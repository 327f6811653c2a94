"""The shots of what follows a game: the reel, the awards, the cup and the records. Also a beginner's hints."""

import random
from collections.abc import Callable
from datetime import date

from flipper.events import ACTIONS, RASPBERRY
from flipper.journal.migration import add_records
from flipper.journal.records import GamePlayed, PersonRecord, Records, Times
from flipper.screenshots.director import Director
from flipper.screenshots.stepping import SteppedApp
from flipper.settings.settings import Durations, Settings
from flipper.simulator.family import Family
from flipper.table.view import Moment
from flipper.ui.game import ending
from flipper.ui.menus.menu import CUP

Shoot = Callable[[str], None]


def toot(director: Director, family: Family) -> None:
    """One player toots, whatever the cards say, and another wins."""
    flip = director.next_race()
    family.do(family.reached_s + 0.4, 2, RASPBERRY)
    director.app.run_for(0.9)
    director.press(1, *flip.needs)
    director.wait(lambda view: view.award)


def show_ending(director: Director, shoot: Shoot, name: str = "awards") -> None:
    app, view = director.app, director.view

    def has_shown(wanted: ending.Showing) -> bool:
        shown, age_s = ending.showing(view, app.runtime.now_s - view.since_s)
        return shown is wanted and age_s > (2.6 if isinstance(wanted, Moment) else 3.2)

    for moment in view.reel:
        app.run_until(lambda moment=moment: has_shown(moment))  # type: ignore[misc]
        shoot(f"reel-{moment.kind}")
    app.run_until(lambda: has_shown(view.badges))
    shoot(name)


def cup_and_records(app: SteppedApp, shoot: Shoot) -> None:
    """Six play by keys, and one of them is little."""
    director = Director(app, 6, Settings(durations=Durations(party_s=40)))
    director.set_ages("grown_up", "grown_up", "little", "grown_up", "grown_up", "grown_up")
    app.click(CUP)
    app.click("Play")
    app.run_for(0.3)
    app.click("No, first is first")
    shoot("cup-ready")
    app.click("Start!")
    luck, hinted = random.Random(0), False
    while not director.view.over:
        director.wait(lambda view: view.over or (view.phase == "flip" and view.flip and view.flip.needs))
        if (flip := director.view.flip) and not director.view.over:
            app.run_for(max(0, flip.reveal_s - app.runtime.now_s) + luck.uniform(0.4, 0.8))
            if len(flip.needs) > 1 and not hinted:
                hinted = True
                app.run_for(0.9)
                shoot("birds-hints")
            director.press(luck.randrange(6), *flip.needs)
            director.wait(lambda view: view.phase != "flip")
    app.run_for(2)
    shoot("cup-standings")
    show_ending(director, shoot, "awards-six-players")
    app.click("Menu")
    games = []
    for game in range(12):  # a player who has been getting quicker
        usual_s = {
            action: 1.1 + 0.1 * slower - 0.03 * game + luck.uniform(0, 0.1) for slower, action in enumerate(ACTIONS)
        }
        times = {action: Times(time_s - 0.15, time_s, 5) for action, time_s in usual_s.items()}
        games.append(GamePlayed(str(game), date(2026, 1, 1), "birds", True, game % 3 == 0, 9, times))
    with app.evening.journal.database.writing() as db:
        add_records(db, Records((PersonRecord("Jack", tuple(games)),)))
    app.evening.read_again()
    app.click("Records")
    app.click("Jack")
    shoot("records")
