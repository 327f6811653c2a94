from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.filming import HEIGHT, assert_found, film, puppet, watch

from flipper.events import CLAP, RAISE_HAND
from flipper.simulator.acts import Act

TABLE_EDGE_PX = 190


def unseen_share(watched, seat, start_s, end_s):
    stretches = [each for each in watched.unseen if each.seat == seat and each.miss_chances[CLAP] >= 0.5]
    overlaps_s = (min(end_s, each.end_s) - max(start_s, each.start_s) for each in stretches)
    return sum(max(0, overlap_s) for overlap_s in overlaps_s) / (end_s - start_s)


def behind_a_table(frames, sunk_px=lambda t: 0, edge_px=lambda t: TABLE_EDGE_PX):
    """Only the first seat."""
    for frame in frames:
        pixels = frame.pixels.copy()
        pixels[:, :320] = np.roll(pixels[:, :320], round(sunk_px(frame.t)), axis=0)
        pixels[edge_px(frame.t) :, :320] = (120, 80, 60)
        yield replace(frame, pixels=pixels)


@pytest.fixture(scope="module")
def pair():
    return film([puppet(1), puppet(2)], [], 3.6, fps=15)


def test_hidden_hands_are_unseen_and_said_to_be_while_a_neighbours_are_watched(pair):
    watched = watch(list(behind_a_table(pair[:27])), 2)
    assert unseen_share(watched, 0, 0, 1.7) == pytest.approx(1)
    assert unseen_share(watched, 1, 0.3, 1.7) == 0
    assert [seat.hands_in_view for seat in watched.views[0].seats] == [None, True]
    assert [seat.hands_in_view for seat in watched.views[-1].seats] == [False, True]


def test_hands_that_rest_out_of_view_are_seen_when_they_come_up_to_clap():
    player, acts, lap = puppet(1, table_in_view=False), [(1.2, 0, CLAP)], (0.15, 0.7, 0.85, 0.9)
    player.rehearse([Act(*acts[0], 0.3)])
    player.keys = {
        side: [(t, lap if pose == player.rest else pose, hit) for t, pose, hit in keys]
        for side, keys in player.keys.items()
    }
    player.rehearse = lambda acts: None
    watched = watch(film([player], acts, 1.4), 1)
    assert_found(watched, acts, within_s=0.04)


@pytest.mark.parametrize(
    "by_s", [2.0, pytest.param(1.8, marks=pytest.mark.xfail(reason="The hands' network takes 0.55 s to doubt it."))]
)
def test_a_child_who_slumps_is_soon_unseen(pair, by_s):
    slumping = behind_a_table(pair[:36], lambda t: np.interp(t, [0.8, 1.4], [0, 90]), lambda t: 340)
    watched = watch(list(slumping), 2)
    assert unseen_share(watched, 0, 0.3, 0.8) == 0
    assert unseen_share(watched, 0, by_s, 2.3) == pytest.approx(1)
    assert watched.sure == []


@pytest.mark.parametrize("hidden_first", [False, True])
def test_a_box_that_is_put_before_the_hands_or_taken_away_is_noticed(pair, hidden_first):
    boxed = behind_a_table(pair, edge_px=lambda t: TABLE_EDGE_PX if (t < 1) == hidden_first else HEIGHT)
    watched = watch(list(boxed), 2)
    assert unseen_share(watched, 0, 0.3, 0.9) == pytest.approx(float(hidden_first))
    assert unseen_share(watched, 0, 2.4, 3.5) == pytest.approx(float(not hidden_first))


def test_a_picture_that_is_mostly_grain_is_unseen():
    rng = np.random.default_rng(0)

    def grainy(frame):
        grain = cv2.resize(rng.normal(0, 16, (HEIGHT // 5, 64, 3)), frame.pixels.shape[1::-1])
        return replace(frame, pixels=(frame.pixels / 4 + grain * (frame.t > 0.5)).clip(0, 255).astype(np.uint8))

    watched = watch([grainy(frame) for frame in film([puppet(1)], [], 2.1, fps=15)], 1)
    assert (unseen_share(watched, 0, 0.2, 0.45), unseen_share(watched, 0, 1.5, 2)) == pytest.approx((0, 1))


def test_a_resting_eye_sees_only_a_raised_hand_and_wakes_in_time_for_a_clap():
    acts = [(0.6, 0, CLAP), (1.4, 0, RAISE_HAND, 2.3), (4.9, 0, CLAP)]
    watched = watch(film([puppet(11)], acts, 5.2), 1, racing=lambda t: t > 4.55)
    assert unseen_share(watched, 0, 0, 4.5) == pytest.approx(1)
    assert watched.sure.pop(0)[2] == RAISE_HAND
    assert_found(watched, acts[2:])


def test_a_resting_eye_sees_a_raised_hand_through_a_slow_camera():
    watched = watch(film([puppet(11)], [(1.4, 0, RAISE_HAND, 2.3)], 4.0, fps=10), 1, racing=lambda t: False)
    assert [action for _, _, action, *_ in watched.sure] == [RAISE_HAND]


@pytest.mark.parametrize(("pan_px", "zoom", "moves"), [(25, 0, True), (0, 0.06, True), (0, 0, False)])
def test_a_camera_that_frames_by_itself_is_named_and_judges_no_hands(pair, pan_px, zoom, moves):
    def framed(frame):
        move = cv2.getRotationMatrix2D((320, 200), 0, 1 + zoom * frame.t) + [[0, 0, pan_px * frame.t], [0, 0, 0]]
        return replace(frame, pixels=cv2.warpAffine(frame.pixels, move, (640, HEIGHT), borderMode=cv2.BORDER_REFLECT))

    watched = watch([framed(frame) for frame in pair[:24]], 2)
    assert any("Center Stage" in advice.words() for advice in watched.views[-1].advice) == moves
    assert unseen_share(watched, 1, 1.1, 1.5) == pytest.approx(float(moves))
    assert watched.sure == []
