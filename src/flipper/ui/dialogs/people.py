"""The questions before somebody is forgotten, or given another name."""

from collections.abc import Callable
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial

from flipper.people import seating
from flipper.profile import Player
from flipper.ui.app import App
from flipper.ui.dialogs.question import QuestionScreen

ALIKE = 0.6  # from this likeness of two names, Enter takes the second for a mended spelling


def ask_to_forget(app: App, player: Player, then: Callable[[], object]) -> None:
    """`then` is called just before, if the answer is yes."""
    name = player.name

    def forget(*, delete: bool) -> None:
        then()
        app.evening.forget(player, delete_appearances=delete)

    def ask_about_films() -> None:
        if (found := app.evening.appearances(player)).paths:
            ask_to_delete(app, found.words(name), partial(forget, delete=True), partial(forget, delete=False))
        else:
            forget(delete=False)

    about = "Their name, their sounds, their mouth's picture, their scores and their records will be deleted."
    app.push(QuestionScreen(app, f"Forget {name}?", about, yes="Yes, forget", no="No, keep", then=ask_about_films))


def ask_to_delete(app: App, about: str, delete: Callable[[], object], keep: Callable[[], object]) -> None:
    question = "Delete their recordings too?"
    app.push(
        QuestionScreen(
            app, question, about, yes="Delete them", no="Keep them", then=delete, otherwise=keep, yes_first=True
        )
    )


def ask_who(app: App, seat: int, typed: str, then: Callable[[], object]) -> None:
    """Gives the seat that name, and calls `then`. It first asks whether this is still the same person, if that is open.

    Raises BadInput if the name cannot be used.
    """
    players, player = app.evening.players, app.profile.players[seat]
    known = players.known()
    new = seating.renamed(app.profile, seat, typed, known).players[seat]

    def name_as(person: Player) -> None:
        players.change(seating.with_player(app.profile, seat, person))
        then()

    if new.id == player.id or any(new is person for person in known):
        name_as(new)
        return
    about = f"If the name was only misspelt, {new.name} keeps the warm-up and the records of {player.name}."
    answers = [
        ("The same person", partial(name_as, replace(player, name=new.name))),
        ("Somebody new", partial(name_as, new)),
    ]
    alike = SequenceMatcher(None, new.name.casefold(), player.name.casefold()).ratio() >= ALIKE
    (no, usual), (yes, other) = answers if alike else answers[::-1]
    app.push(QuestionScreen(app, f"Is {new.name} somebody new?", about, yes=yes, no=no, then=other, otherwise=usual))
