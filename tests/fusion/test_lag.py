"""A table of three claps in every race, before a camera whose lag is anything but steady and small."""

from dataclasses import replace

import numpy as np
import pytest
from support.scripted_senses import ScriptedSense, engine_for, gesture, inputs, race, rulings, sound

from flipper.engine import Conditions, Engine, rulings_over
from flipper.events import Frame, Race, Unseen, Verdict
from flipper.flaws import Flaw
from flipper.profile import Profile, Room

RACE_S = 4.0


class RestingEye(ScriptedSense):
    """Like the real one, it sees no stroke while it rests."""

    racing = True

    def push(self, frame):
        seen = super().push(frame)
        if self.racing:
            self.last_awake_s = frame.t
        return seen if self.racing else [Unseen(frame.t - 0.04, frame.t, seat) for seat in range(3)]


def played(lag_at, races, *, measured_s=0.09, apart_s=(0.06, 0.25), frames=lambda frame: True):
    """The engine, and for each race its verdict and who truly won."""
    rng, heard, seen, winners = np.random.default_rng(1), [], [], []
    dealt = [Race(n, 2 + RACE_S * n, 4.5 + RACE_S * n, ("clap",), (0, 1, 2)) for n in range(races)]
    for one in dealt:
        order, t = rng.permutation(3).tolist(), one.reveal_s + 0.6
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


def outcomes(races):
    return "".join("?" if v.winner is None else "." if v.winner == winner else "W" for v, winner in races)


@pytest.mark.fault(41)
@pytest.mark.fault(43)
@pytest.mark.parametrize(("lag_s", "flaw"), [(1.5, Flaw.LATE_CAMERA), (-1.0, Flaw.LATE_MICROPHONE)])
def test_a_long_lag_that_the_warm_up_measured_costs_no_race(lag_s, flaw):
    _, races = played(lambda t: lag_s, 4, measured_s=lag_s)
    assert outcomes(races) == "...."
    assert races[-1][0].flaws == (flaw,) and not any(verdict.locked_out for verdict, _ in races)


@pytest.mark.fault(42)
@pytest.mark.parametrize(
    ("before_s", "after_s"), [(0.09, 0.68), (0.09, 1.5), (0.09, -1.0), (1.5, 0.05), (-1.0, 0.1), (0.09, -0.3)]
)
def test_after_a_jump_no_award_is_wrong_and_the_third_race_is_awarded(before_s, after_s):
    _, races = played(lambda t: before_s if t < 5.5 else after_s, 5, measured_s=before_s)
    assert outcomes(races).replace("?", ".") == "....." and outcomes(races)[3:] == ".."
    assert Flaw.CHANGING_LAG in races[-1][0].flaws and Flaw.CHANGING_LAG not in races[0][0].flaws


@pytest.mark.fault(42)
@pytest.mark.parametrize("measured_s", [None, 0.09])
def test_a_lag_that_the_warm_up_did_not_know_is_found_in_the_first_race(measured_s):
    assert outcomes(played(lambda t: 0.9, 3, measured_s=measured_s)[1]) == "..."


@pytest.mark.fault(42)
@pytest.mark.parametrize("pace", [0.003, -0.003, 0.01])
def test_a_creeping_lag_is_followed(pace):
    engine, races = played(lambda t: 0.09 + pace * t, 12, apart_s=(0.08, 0.25))
    assert "W" not in outcomes(races) and outcomes(races).count(".") >= 11
    assert engine.camera_lag_s == pytest.approx(0.09 + pace * races[-1][0].finish_s, abs=0.02)


@pytest.mark.fault(42)
def test_frames_that_were_held_up_warn_of_a_jump_that_would_pair_each_clap_with_the_next_players():
    def held_up(frame):
        return not 9.0 < frame.t < 9.14

    _, races = played(lambda t: 0.09 if t < 9 else 0.22, 4, apart_s=(0.125, 0.135), frames=held_up)
    assert outcomes(races) == "...."


@pytest.mark.fault(43)
def test_a_late_microphone_hears_the_dealers_own_speaker_late():
    engine = engine_for([sound(1.6, "whistle", seat=0)], [], lag_s=-0.8)
    engine.ignore(0.2, 0.9)
    assert [ruling.why for ruling in rulings(engine, race("whistle"))] == ["nobody"]


def test_with_a_steady_lag_the_eye_rests_at_the_verdict():
    engine, races = played(lambda t: 0.09, 3)
    assert races[-1][0].decided_at_s - races[-1][0].finish_s < 0.25
    assert engine.eye.last_awake_s == pytest.approx(races[-1][0].decided_at_s, abs=0.05)
