import numpy as np
import pytest
from support.scripted_senses import gesture, race, sound, verdict_on

from flipper.dealer.counting import outcomes_of
from flipper.events import ACTIONS
from flipper.fusion.accounts import RaceFilter
from flipper.fusion.beam import Beam
from flipper.fusion.clues import Clues
from flipper.profile import Profile

HEARD = [sound(1.6, "clap"), sound(1.64, "clap"), sound(1.95, "slap"), sound(1.97, "slap"), sound(2.5, "clap")]
SEEN = [gesture(1.61, "clap", 0), gesture(1.63, "clap", 1), gesture(1.955, "slap", 1), gesture(1.965, "slap", 0)]


def chances(looks_s):
    both = race("clap", "slap")
    race_filter = RaceFilter(both, Profile.plain(3), ACTIONS, both.reveal_s)
    for t in looks_s:
        clues = Clues([s for s in HEARD if s.t <= t], gestures=[g for g in SEEN if g.t <= t], seen_until_s=t)
        accounts = race_filter.accounts(clues, t, heard_until_s=t)
    return outcomes_of(both, accounts, []).wins.mean(axis=0)


def test_weighing_step_by_step_agrees_with_weighing_at_once():
    at_once = chances([3.0])
    assert 0.55 < at_once[1] < 0.95
    assert chances([*np.arange(1.04, 3.0, 0.04), 3.0]) == pytest.approx(at_once, abs=0.04)


def test_a_race_twice_as_long_is_about_twice_the_work(monkeypatch):
    def extensions(claps):
        counted = []
        extend = Beam.extend
        with monkeypatch.context() as patch:
            patch.setattr(Beam, "extend", lambda beam, candidates: counted.append(extend(beam, candidates)))
            verdict_on(race("whistle"), [sound(1.3 + 0.2 * n, "clap") for n in range(claps)])
        return len(counted)

    assert extensions(16) < 2.2 * extensions(8)
