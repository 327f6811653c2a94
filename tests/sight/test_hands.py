from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.filming import HEIGHT, SEAT_PX, assert_found, film, puppet, watch

from flipper.events import CLAP, RAISE_HAND, SLAP
from flipper.simulator.drawing import stamp
from flipper.simulator.puppets import SKINS

BOTH = [(0.81, 0, SLAP), (1.62, 0, CLAP)]


def changed(frames, change):
    return [replace(frame, pixels=np.ascontiguousarray(change(frame.pixels, frame.t))) for frame in frames]


@pytest.fixture(scope="module")
def both():
    return film([puppet(3)], BOTH, 2.1)


def banded(pixels, t):
    gains = 0.91 + 0.09 * np.sin(2 * np.pi * (3 * np.linspace(0, 1, len(pixels)) + 100 * t))
    return (pixels * gains[:, None, None]).astype(np.uint8)


def hunting(pixels, t):
    """Exposure and white balance jump just before each contact, and drift back."""
    since_s = (t - 0.7) % 0.81
    return cv2.transform(pixels, np.diag(1 + np.exp(-3 * since_s) * np.array([0.45, 0.3, 0.15])))


def grey(pixels, t):
    return cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(grey, marks=pytest.mark.fault(30)),
        pytest.param(banded, marks=pytest.mark.fault(31)),
        pytest.param(hunting, marks=pytest.mark.fault(32)),
    ],
)
def test_faults_of_light_hide_no_action_and_make_none(both, fault):
    assert_found(watch(changed(both, fault), 1), BOTH)


@pytest.mark.fault(33)
def test_hands_are_seen_before_a_top_of_their_own_colour():
    player = puppet(3)
    player.shirt = 0.9 * np.array(player.skin)
    assert_found(watch(film([player], BOTH, 2.1), 1), BOTH)


def test_hands_that_are_lowered_out_of_the_picture_make_no_slap():
    player = puppet(5, table_in_view=False)
    lap = (0.15, 0.7, 0.85, 0.9)
    keys = [(-1.0, player.rest, False), (0.6, player.rest, False), (1.05, lap, False), (np.inf, lap, False)]
    player.rehearse = lambda acts: player.keys.update({-1: keys, 1: keys})
    assert watch(film([player], [], 1.5), 1).sure == []


def test_a_plain_clap_is_reported_within_three_frames(both):
    watched = watch(both, 1)
    assert watched.told_s[watched.sure[1][0]] - BOTH[1][0] < 0.1


@pytest.mark.fault(18)
def test_claps_closer_than_a_frame_go_to_their_own_seats_in_order_once_each():
    acts = [(0.81, 1, CLAP), (0.835, 0, CLAP)]
    assert_found(watch(film([puppet(1), puppet(2)], acts, 1.5), 2), acts, within_s=0.012)


@pytest.mark.parametrize("skin", SKINS)
def test_every_skin_tone_slaps_and_claps(skin):
    assert_found(watch(film([puppet(3, skin)], BOTH, 2.1), 1), BOTH)


@pytest.mark.fault(19)
@pytest.mark.parametrize(
    "change",
    [lambda pixels, t: pixels // 4, lambda pixels, t: cv2.resize(pixels, None, fx=0.6, fy=0.6)],
    ids=["dim", "far"],
)
def test_dark_hands_are_found_in_a_dim_room_and_far_off(change):
    assert_found(watch(changed(film([puppet(4, SKINS[-1])], BOTH, 2.1), change), 1), BOTH)


def test_a_hand_brought_gently_down_on_the_other_is_a_clap_and_no_slap():
    player = puppet(18)
    hand, player.sprite = np.ascontiguousarray(np.rot90(player.sprite[..., [2, 1, 0, 3]])), player.sprite * 0

    def clapping(pixels, t):
        gap_px = 55 * (1 - np.clip((t - 0.6) / 0.21, 0, 1) ** 2)
        stamp(pixels, hand, np.array([160, 280.0]), (-1, 0.7))
        stamp(pixels, hand, np.array([160, 258 - gap_px]), (1, 0.7))
        return pixels

    assert_found(watch(changed(film([player], [], 1.3), clapping), 1), [(0.81, 0, CLAP)], within_s=0.04)


def test_either_hand_may_slap():
    frames = changed(film([puppet(3)], BOTH[:1], 1.3), lambda pixels, t: pixels[:, ::-1])
    assert_found(watch(frames, 1), BOTH[:1])


def test_a_slap_may_leave_by_the_bottom_of_the_picture():
    assert_found(watch(film([puppet(5, table_in_view=False)], BOTH, 2.1), 1), BOTH, within_s=0.035)


def test_a_clap_may_follow_a_slap_and_another_clap_closely():
    acts = [(0.8, 0, SLAP), (1.1, 0, CLAP), (1.4, 0, CLAP)]
    assert_found(watch(film([puppet(6)], acts, 1.9), 1), acts)


@pytest.mark.parametrize("padded", [False, True])
def test_fifteen_frames_a_second_are_enough_even_if_each_is_sent_twice(padded):
    frames = film([puppet(7)], BOTH, 2.2, fps=15)
    if padded:
        frames = [replace(frame, t=frame.t + later_s) for frame in frames for later_s in (0, 1 / 30)]
    assert_found(watch(frames, 1), BOTH, within_s=0.04)


def test_a_shaking_camera_makes_no_action_hides_none_and_is_remarked_on():
    frames = film([puppet(8), puppet(9)], BOTH, 2.1)
    watched = watch(changed(frames, lambda pixels, t: np.roll(pixels, round(4 * np.sin(60 * t)), axis=0)), 2)
    assert_found(watched, BOTH)
    assert "shaking" in [advice.problem for advice in watched.views[-1].advice]


def test_a_feint_and_a_wave_are_nothing():
    assert watch(film([puppet(10)], [(0.8, 0, "feint"), (1.9, 0, RAISE_HAND, 0.05)], 3), 1).sure == []


def test_tossing_a_card_is_no_slap():
    assert watch(film([puppet(16), puppet(17)], [(0.8, 0, "toss"), (0.9, 1, "toss")], 1.5), 2).sure == []


def test_a_hand_held_up_is_reported_once_after_a_wait():
    watched = watch(film([puppet(11), puppet(12)], [(1.0, 1, RAISE_HAND, 2.2)], 4.6, fps=15), 2)
    ((t, seat, action),) = watched.sure
    assert (seat, action) == (1, RAISE_HAND)
    assert 2.4 < t < 3.0
    assert any(0 < view.seats[1].raised < 1 for view in watched.views)
    assert watched.views[-1].seats[1].raised == 0


@pytest.mark.parametrize("place", [(0.19, -0.02), (0.03, 0.14), (0.17, 0.22)], ids=["cheer", "chin", "poised"])
def test_two_hands_in_the_air_a_propped_chin_and_a_poised_hand_are_no_signal(place):
    player, pose = puppet(11), (*place, 1.0, 1.0)
    keys = [(-1.0, player.rest, False), (0.4, player.rest, False), (0.8, pose, False), (np.inf, pose, False)]
    player.rehearse = lambda acts: player.keys.update(dict.fromkeys((-1, 1) if place[1] < 0 else (1,), keys))
    watched = watch(film([player], [], 3.2, fps=15), 1, racing=lambda t: False)
    assert watched.sure == [] and not any(view.seats[0].raised for view in watched.views)


@pytest.mark.fault(25)
def test_hands_printed_on_a_shirt_do_nothing_while_their_wearer_sways():
    wearer = puppet(13)

    def printed(pixels, t):
        for x in (140, 180):
            stamp(pixels, wearer.sprite[..., [2, 1, 0, 3]], np.array([x, 230.0]), (0.7, 0.7))
        return np.roll(pixels, round(20 * np.sin(7 * t)), axis=1)

    assert watch(changed(film([wearer], [], 2), printed), 1).sure == []


@pytest.mark.fault(26)
def test_standing_up_and_dropping_back_is_no_slap():
    class Stander:
        rehearse = staticmethod(lambda acts: None)
        player, seated = puppet(14, table_in_view=False), puppet(14, table_in_view=False).origin_px

        def draw(self, column, t):
            self.player.origin_px = self.seated - [0, np.interp(t, [0.5, 1.0, 1.4, 1.6], [0, 120, 120, 0])]
            self.player.draw(column, t)

    assert watch(film([Stander()], [], 2.1), 1).sure == []


@pytest.mark.fault(26)
def test_a_passing_shadow_is_no_action():
    def shaded(pixels, t):
        light = np.ones((HEIGHT, SEAT_PX), np.float32)
        cv2.circle(light, (110, round(np.interp(t, [0.8, 1.0, 1.4, 1.6], [150, 320, 320, 150]))), 60, 0.55, -1)
        return (pixels * cv2.blur(light, (25, 25))[..., None]).astype(np.uint8)

    assert watch(changed(film([puppet(15)], [], 2), shaded), 1).sure == []
