"""The warm-up, live and from a recording, before a camera that is late, early or mirrored."""

from collections import deque
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from support.filming import assert_found, models, watch
from support.warmup import play

from flipper.events import Frame, Gesture, inputs_of, start_of
from flipper.flaws import Flaw
from flipper.formats.script import Prompt, Script
from flipper.fusion.timing import contact_offset, learn_timing
from flipper.orientation import Orientation
from flipper.profile import Profile, Take
from flipper.simulator.family import Family
from flipper.warmup.plans import Plan, Turn
from flipper.warmup.script_host import calibrate_from

SIZE, MIRROR = (480, 270), Orientation(flip_sides=True)
PROMPTS = tuple(Prompt(seat, "clap", 1.5 + 1.4 * n, 2.9 + 1.4 * n) for n, seat in enumerate((0, 0, 1, 1)))
CLAPS = [
    (prompt.start_s + late_s, prompt.seat, "clap") for prompt, late_s in zip(PROMPTS, (0.5, 0.7, 0.4, 0.6), strict=True)
]


class Recorded:
    has_sound = has_picture = True

    def __init__(self, items):
        self._items = deque(sorted((item for item in items if start_of(item) >= 0), key=start_of))

    def read(self):
        return [self._items.popleft()] if self._items else None


@cache
def filmed():
    family = Family(2, size=SIZE, rate=16_000, length_s=8.5)
    for clap in CLAPS:
        family.do(*clap)
    return list(inputs_of(family)), family.camera_lag_s


def calibrated(change, prompts=PROMPTS):
    items = (change(item) if isinstance(item, Frame) else item for item in filmed()[0])
    return calibrate_from(Recorded(items), Script(2, prompts), models())


@pytest.mark.fault(41)
@pytest.mark.fault(43)
@pytest.mark.parametrize(("late_s", "flaws"), [(0.0, ()), (1.4, (Flaw.LATE_CAMERA,)), (-1.0, (Flaw.LATE_MICROPHONE,))])
def test_a_recording_gives_the_lag_wherever_it_is_and_warns_of_a_long_one(late_s, flaws):
    outcome = calibrated(lambda frame: replace(frame, t=frame.t + late_s))
    assert outcome.profile.room.camera_lag_s == pytest.approx(filmed()[1] + late_s, abs=0.04)
    assert outcome.forecast.right_share > 0.85
    assert outcome.notices == tuple(flaw.words for flaw in flaws)


@pytest.mark.fault(44)
def test_a_mirrored_recording_goes_by_whose_takes_they_are_whichever_way_the_game_is_filmed():
    outcome = calibrated(MIRROR.righted_frame)
    assert outcome.flaws == (Flaw.MIRRORED_PICTURE,) and outcome.forecast.right_share > 0.85
    items, lag_s = filmed()
    game = [item for item in items if isinstance(item, Frame) and 1.3 < item.t < 2.6]
    for frames in (game, map(MIRROR.righted_frame, game)):
        assert_found(watch(frames, outcome.profile), [(CLAPS[0][0] + lag_s, 0, "clap")], within_s=0.06)


@pytest.mark.fault(44)
def test_takes_that_are_seen_in_other_seats_than_the_scripts_are_named():
    family = Family(3, size=(720, 270), rate=16_000, length_s=7.0)
    for t, seat, action in CLAPS:
        family.do(t, seat + 1, action)
    (notice,) = calibrate_from(family, Script(3, PROMPTS), models()).notices[:1]
    assert "seat 0's at seat 1, seat 1's at seat 2" in notice and "left to right" in notice


@pytest.mark.fault(41)
@pytest.mark.parametrize("late_s", [0.0, 1.3])
def test_a_family_before_a_late_camera_is_asked_once_each_and_only_it_is_kept_waiting(late_s):
    family, held = Family(2, size=SIZE, rate=16_000), deque()
    lag_s, read = family.camera_lag_s + late_s, family.read

    def read_late():
        items = read()
        held.extend(replace(item, t=item.t + late_s) for item in items if isinstance(item, Frame))
        due = [held.popleft() for _ in range(sum(frame.t < family.reached_s for frame in held))]
        return [item for item in items if not isinstance(item, Frame)] + due

    family.read = read_late
    plan = Plan("warm_up", (Turn(1, "clap"), Turn(0, "clap")), ("clap",))
    played = play(family, plan=plan, models=models(), reaction_s=0.4)
    assert played.outcome.profile.room.camera_lag_s == pytest.approx(lag_s, abs=0.04)
    assert (played.faults(), played.outcome.notices, dict(played.outcome.card.parts)["hands"]) == ([], (), "good")
    assert played.outcome.flaws == ((Flaw.LATE_CAMERA,) if late_s else ())
    assert played.lasted_s < 5.2 + len(played.asked) * (1.1 * late_s + 0.5)


@pytest.mark.fault(42)
@pytest.mark.parametrize("lag_at", [lambda t: 0.1 + 0.004 * t, lambda t: 0.1 if t < 20 else 0.7])
def test_a_lag_that_moves_during_the_warm_up_is_kept_as_it_ended_and_is_nobodys_habit(lag_at):
    rng = np.random.default_rng(0)
    seats = [(action, seat) for action in ("slap", "clap") for seat in range(4) for _ in range(3)]
    takes = [Take(seat, action, 3 + 2 * n + rng.uniform(0, 0.4), None) for n, (action, seat) in enumerate(seats)]
    seen = [Gesture(take.onset_s + lag_at(take.onset_s), 0.01, take.seat, {take.action: 0.95}) for take in takes]
    profile = learn_timing(Profile.plain(4), takes, seen)
    assert profile.room.camera_lag_s == pytest.approx(lag_at(takes[-1].onset_s), abs=0.015)
    assert all(abs(contact_offset(profile.players[seat], action).offset_s) < 0.02 for action, seat in seats)
