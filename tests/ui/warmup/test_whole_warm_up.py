"""From sitting down to a game, through the real screens, with the simulated family."""

import re

import pytest
from support.window import written

from flipper.engine import open_engine
from flipper.errors import FlipperError
from flipper.events import Race, Verdict
from flipper.people.family_folder import FamilyFolder
from flipper.profile import spoken_name
from flipper.runtime.loading import ModelLoader
from flipper.screenshots.warm_up_tour import tour
from flipper.sight.models import fetch_models
from flipper.ui.menus.menu import MenuScreen


def winners(family, profile, models, *races):
    """Each race is an action and the order in which the seats do it."""
    engine = open_engine(profile, sound=True, models=models)
    found = []
    for number, (action, order) in enumerate(races):
        reveal_s = family.reached_s + 1
        engine.open(Race(number, reveal_s, reveal_s + 1.5, (action,), (0, 1)))
        for place, seat in enumerate(order):
            family.do(reveal_s + 0.5 + 0.45 * place, seat, action)
        rulings = [ruling for item in family.until(reveal_s + 1.9) for ruling in engine.push(item)]
        found += [ruling.winner for ruling in rulings if isinstance(ruling, Verdict)]
    engine.close()
    return found


@pytest.mark.slow
def test_a_family_warms_up_with_a_bad_take_and_a_stand_in_and_plays_with_the_saved_profile(app):
    try:
        app.runtime.inner.loader = ModelLoader(models := fetch_models())
    except FlipperError as error:
        pytest.skip(str(error))
    shown = {}

    def look(name):
        app.draw()
        shown[name] = next(filter(None, (getattr(app.screen, it, None) for it in ("view", "card"))), None)
        assert not re.search("sureness|handicap|channel", " ".join(text for text, _ in written(app)), re.IGNORECASE)

    family = tour(app, look, size=(480, 270))
    assert isinstance(app.screen, MenuScreen) and not app.notice
    bad = shown["warm-up-bad-take"].last
    assert (bad.turn.seat, bad.turn.action, bad.fault) == (1, "clap", "wrong_action")
    card = shown["report-card"]
    assert card.stars >= 2 and card.cure is None

    saved = FamilyFolder().load()
    jill, jack = saved.players
    assert (jill.name, jill.animal, jill.stand_ins, list(jack.stand_ins)) == ("Jill", "rabbit", {}, ["whistle"])
    assert (jill.age, jack.age) == ("little", "big") and all(spoken_name(one) is not None for one in saved.players)
    assert saved.room.camera_lag_s == pytest.approx(family.camera_lag_s, abs=0.04)
    assert family.stand_ins == {(1, "whistle"): "tweet"}
    races = [("clap", (1, 0)), ("whistle", (1, 0)), ("raspberry", (0, 1))]
    assert winners(family, saved, models, *races) == [1, 1, 0]
