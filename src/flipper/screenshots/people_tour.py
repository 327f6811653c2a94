"""The shots of mending a name, of forgetting, and of the recordings and films. No question is answered."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from flipper.people.home import Appearances
from flipper.recording import films, folders
from flipper.screenshots.director import Director
from flipper.screenshots.stepping import SteppedApp
from flipper.settings.settings import Settings
from flipper.ui.dialogs import people
from flipper.ui.menus.recordings import RecordingsScreen


def tour(app: SteppedApp, shoot: Callable[[str], None]) -> None:
    Director(app, 3, Settings())
    people.ask_who(app, 1, "Gill", app.pop)
    shoot("same-person-question")
    people.ask_to_forget(app, app.profile.players[1], app.pop)
    shoot("forget-question")
    found = Appearances((Path(),) * 3, (Path(),), (Path(),) * 2)
    people.ask_to_delete(app, found.words("Jill"), app.pop, app.pop)
    shoot("forget-recordings-question")
    with tempfile.TemporaryDirectory() as scratch:
        for day in (22, 23, 29, 30):
            (game := Path(scratch, f"2026-09-{day}_19-00-00")).mkdir()
            (game / folders.LOG).touch()
            Path(scratch, f"{films.PREFIX}2026-09-{day}_19-06-00.mp4").touch()
        app.push(RecordingsScreen(app, Path(scratch)))
    shoot("recordings-and-films")
