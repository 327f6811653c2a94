from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.filming import film, puppet, watch

from flipper.events import RASPBERRY, WHISTLE

PLAY = [(1.5, 0, RASPBERRY), (2.7, 0, WHISTLE), (3.9, 0, "talk", 0.9)]


@pytest.fixture(scope="module")
def play():
    player = puppet(1)
    return film([player], PLAY, 5), list(player.lips.values())


def during(watched, start_s, end_s, measure="pursed"):
    return np.array([getattr(lips, measure) for lips in watched.lips if start_s <= lips.t <= end_s])


@pytest.mark.parametrize("light", [1, 0.4])
def test_with_no_warm_up_a_toot_is_told_from_a_whistle_and_from_talk_in_any_light(play, light):
    frames, (toot, whistle, talk) = play
    watched = watch([replace(frame, pixels=(frame.pixels * light).astype(np.uint8)) for frame in frames], 1)
    assert len(watched.lips) >= 0.95 * len(frames)
    assert during(watched, 0.5, 1.0).max() < 0.2
    assert min(during(watched, *toot).min(), during(watched, *whistle).min()) > 0.7
    assert during(watched, *toot, "toot").min() > 0.8 and during(watched, *whistle, "toot").max() < 0.2
    assert during(watched, *talk).max() < 0.5
    assert during(watched, *talk, "talking").max() > 0.5
    half_formed_s = [forming.t for forming in watched.formings if forming.pursing > 0.5]
    assert half_formed_s == pytest.approx([toot[0] - 0.06, whistle[0] - 0.06], abs=0.04)


def test_lips_are_timed_alike_whether_or_not_still_frames_were_passed_over(play, monkeypatch):
    def formed_s():
        return [forming.t for forming in watch(play[0], 1).formings if forming.pursing > 0.5]

    passing_over = formed_s()
    monkeypatch.setattr("flipper.sight.stillness.SETTLING_FRAMES", len(play[0]))
    assert len(passing_over) == 2 and passing_over == pytest.approx(formed_s(), abs=0.01)


def test_lips_behind_a_hand_are_said_to_be_out_of_view():
    player = puppet(1)
    player.sway[..., 0] = 0
    frames = film([player], [], 1)
    left, _, right, bottom = np.multiply(watch(frames[:3], 1).views[-1].seats[0].face, (320, 400) * 2)
    mouth, radius = (round((left + right) / 2), round(bottom)), round(0.42 * (right - left))
    covered = [
        replace(f, pixels=cv2.circle(f.pixels.copy(), mouth, radius * (f.t > 0.5), (165, 195, 230), -1)) for f in frames
    ]
    watched = watch(covered, 1)
    assert during(watched, 0.1, 0.4, "in_view").min() > 0.8
    assert during(watched, 0.7, 1.0, "in_view").max(initial=0) < 0.5
    assert watched.views[-1].seats[0].unready == "turned_away"


def test_a_resting_eye_tells_the_starter_whose_lips_are_already_pursed():
    frames = film([puppet(1), puppet(2)], [(1.5, 1, WHISTLE, 1.0)], 3.4)
    views = watch(frames, 2, racing=lambda t: False).views
    unready = [[seat.unready for seat in views[round(30 * t)].seats] for t in (1.0, 2.2, 3.3)]
    assert unready == [[None, None], [None, "pursed"], [None, None]]
