"""Builds an engine with the real ear and eye."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from flipper.engine.engine import Engine
from flipper.events import ACTIONS, BLOW, WHISTLE
from flipper.profile import Profile

if TYPE_CHECKING:
    from flipper.sight.models import Models
    from flipper.sight.nets import Nets


def open_engine(
    profile: Profile,
    *,
    sound: bool,
    models: "Models | Nets | None",
    equal_columns: bool = False,
    listen_for: Collection[str] = ACTIONS,
    signals: bool = True,
) -> Engine:
    """With no `models` there is no sight. `equal_columns` fixes the seats, which otherwise follow the faces.

    Without `signals`, nobody looks for a held hand.
    """
    ear = eye = None
    # Imported here, since a table that lacks a sense should not wait for its libraries.
    if sound:
        from flipper.hearing.ear import Ear

        ear = Ear(profile, {*listen_for, BLOW} if WHISTLE in listen_for and models else listen_for)
    if models is not None:
        from flipper.sight.eye import Eye

        eye = Eye(profile, models, equal_columns=equal_columns, signals=signals)
    return Engine(profile, ear, eye, listen_for)
