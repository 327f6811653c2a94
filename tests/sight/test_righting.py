"""A picture that is mirrored, turned or cropped still gives each clap to its own player."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from support.filming import assert_found, film, puppet, watch

from flipper.flaws import Flaw
from flipper.orientation import ORIENTATIONS, UPRIGHT, Orientation
from flipper.profile import Profile

ACTS = [(0.8, 0, "clap")]
MIRROR, UPSIDE_DOWN = Orientation(flip_sides=True), Orientation(flip_sides=True, flip_top=True)


@cache
def frames():
    return film([puppet(seed) for seed in (1, 2, 3)], ACTS, 1.2)


@cache
def warmed_up():
    return watch(frames()[:5], 3).profile


def flaws(watched):
    return {item for item in watched.seen if isinstance(item, Flaw)}


@pytest.mark.fault(44)
@pytest.mark.parametrize("way", ORIENTATIONS)
def test_however_the_picture_lies_after_the_warm_up_it_is_righted(way):
    watched = watch(map(way.righted_frame, frames()[:2]), warmed_up())
    shown = watched.views[-1].orientation.righted(way.righted(frames()[0].pixels))
    assert np.array_equal(shown, frames()[0].pixels)
    assert bool(flaws(watched)) == (way != UPRIGHT)


@pytest.mark.fault(44)
@pytest.mark.parametrize("from_s", [0.0, 0.5])
def test_a_picture_that_is_mirrored_after_the_warm_up_or_in_mid_game_keeps_its_seats(from_s):
    seen = [MIRROR.righted_frame(frame) if frame.t >= from_s else frame for frame in frames()]
    watched = watch(seen, 3 if from_s else warmed_up())
    assert_found(watched, ACTS)
    assert flaws(watched) == {Flaw.MIRRORED_PICTURE}


@pytest.mark.fault(44)
@pytest.mark.parametrize("way", [UPSIDE_DOWN, Orientation(transpose=True, flip_sides=True)])
def test_with_no_warm_up_the_faces_say_which_way_is_up(way):
    watched = watch(map(way.righted_frame, frames()), 3)
    assert_found(watched, ACTS)
    assert flaws(watched) == {Flaw.TURNED_PICTURE}


@pytest.mark.fault(44)
def test_other_people_in_another_light_are_no_mirror_image():
    others = film([puppet(seed) for seed in (3, 5, 4)], [], 0.1)
    dimmed = [replace(frame, pixels=frame.pixels // 2) for frame in frames()[:3]]
    assert not flaws(watch(others, warmed_up())) and not flaws(watch(dimmed, warmed_up()))


@pytest.mark.fault(44)
def test_a_damaged_look_is_left_unused():
    room = warmed_up().room
    junk = {key: np.full_like(array, np.nan) for key, array in room.learned.items()}
    assert not flaws(watch(frames()[:2], Profile(warmed_up().players, replace(room, learned=junk))))


@pytest.mark.fault(46)
@pytest.mark.parametrize("after_the_warm_up", [False, True])
def test_in_a_picture_that_is_cropped_to_4_3_the_seats_follow_the_faces(after_the_warm_up):
    wide = [replace(frame, pixels=np.pad(frame.pixels, ((320, 0), (160, 160), (0, 0)), "edge")) for frame in frames()]
    cropped = [replace(frame, pixels=cv2.resize(frame.pixels[:, 160:1120], (640, 480))) for frame in wide]
    watched = watch(cropped, watch(wide[:5], 3).profile if after_the_warm_up else 3)
    assert_found(watched, ACTS)
    assert np.ravel(watched.profile.room.seats)[1:-1] == pytest.approx([1 / 3, 1 / 3, 2 / 3, 2 / 3], abs=0.05)
    assert not flaws(watched)
