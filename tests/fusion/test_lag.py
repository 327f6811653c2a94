"""A table of three claps in every race, before a camera whose lag is anything but steady and small."""

from dataclasses import replace

import numpy as np
import pytest
from support.scripted_senses import ScriptedSense, gesture, inputs, sound

from flipper.engine import Conditions, Engine, rulings_over
from flipper.events import Frame, Race, Unseen, Verdict
from flipper.profile import Profile, Room

RACE_S = 4.0


class RestingEye(ScriptedSense):
    """Like the real one, it sees no stroke while it rests."""

    racing = True

    def push(self, frame):
        seen = super().push(frame)
        return seen if self.racing else [Unseen(frame.t - 0.04, frame.t, seat) for seat in range(3)]


def played(lag_at, races, *, measured_s=0.09, apart_s=(0.06, 0.25), frames=lambda frame: True):
    """The engine, and for each race its verdict and who truly won."""
    rng, heard, seen, winners = np.random.default_rng(1), [], [], []
    dealt = [Race(n, 2 + RACE_S * n, 4.5 + RACE_S * n, ("clap",), (0, 1, 2)) for n in range(races)]
    for race in dealt:
        order, t = rng.permutation(3).tolist(), race.reveal_s + 0.6
        winners.append(order[0])
        for seat in order:
            heard.append(sound(t, "clap"))
            seen.append(gesture(t + lag_at(t) + rng.normal(0, 0.008), "clap", seat))
            t += rng.uniform(*apart_s)
    profile = replace(Profile.plain(3), room=Room(camera_lag_s=measured_s))
    engine = Engine(profile, ScriptedSense(heard, 0.16), RestingEye(seen, 0.05))
    engine.conditions = Conditions(rests_after_s=0.0)
    items = [item for item in inputs(3 + RACE_S * races) if not isinstance(item, Frame) or frames(item)]
    verdicts = [ruling for ruling in rulings_over(engine, items, dealt) if isinstance(ruling, Verdict)]
    return engine, list(zip(verdicts, winners, strict=True))


@pytest.mark.fault(6)
@pytest.mark.parametrize("measured_s", [None, 0.09])
def test_the_lag_is_followed_through_overlapping_claps(measured_s):
    engine, _ = played(lambda t: 0.12, 12, measured_s=measured_s, apart_s=(0.02, 0.12))
    assert engine.camera_lag_s == pytest.approx(0.12, abs=0.008)
    assert engine.flaws == ()
