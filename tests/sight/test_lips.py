from dataclasses import replace

import numpy as np
import pytest
from support.filming import film, puppet, watch

from flipper.events import CLAP, RASPBERRY, WHISTLE
from flipper.profile import Profile
from flipper.sight.measurements import lips_in, movements_in

TAKES = [(1.5, 0, WHISTLE), (2.8, 0, WHISTLE), (4.1, 0, RASPBERRY), (5.4, 0, RASPBERRY)]
PLAY = [(1.5, 0, RASPBERRY), (2.7, 0, WHISTLE), (3.9, 0, "talk", 0.9)]


@pytest.fixture(scope="module")
def taught():
    return watch(film([puppet(1)], TAKES, 6.2, fps=15), 1, takes=TAKES).profile


@pytest.fixture(scope="module")
def play():
    player = puppet(1)
    player.sway[..., 1] += 1  # another day, another pose
    return film([player], PLAY, 5), list(player.lips.values())


def during(watched, start_s, end_s, measure="pursed"):
    return np.array([getattr(lips, measure) for lips in watched.lips if start_s <= lips.t <= end_s])


@pytest.mark.parametrize("light", [1, 0.4])
def test_taught_lips_tell_a_toot_from_a_whistle_and_from_talk_in_any_light(taught, play, light):
    frames, spans_s = play
    watched = watch([replace(frame, pixels=(frame.pixels * light).astype(np.uint8)) for frame in frames], taught)
    toot, whistle, talk = spans_s
    assert len(watched.lips) >= 0.95 * len(frames)
    assert during(watched, 0.5, 1.0).max() < 0.2
    assert min(during(watched, *toot).min(), during(watched, *whistle).min()) > 0.7
    assert during(watched, *toot, "toot").min() > 0.8 and during(watched, *whistle, "toot").max() < 0.2
    assert during(watched, *talk).max() < 0.5
    assert during(watched, *talk, "gape").max() > 0.5
    half_formed_s = next(lips.t for lips in watched.lips if lips.t > whistle[0] - 0.3 and lips.pursed > 0.5)
    assert half_formed_s == pytest.approx(whistle[0] - 0.06, abs=0.04)


def test_with_no_warm_up_a_whistle_still_shows_but_its_kind_is_not_guessed(play):
    frames, (_, whistle, talk) = play
    watched = watch(frames, 1)
    assert np.median(during(watched, *whistle)) > 0.5 > np.median(during(watched, *talk))
    assert {lips.toot for lips in watched.lips} == {0.5}


def test_a_check_with_one_clap_keeps_all_that_was_taught(taught):
    takes = [(1.0, 0, CLAP)]
    before = replace(taught.players[0], learned={**taught.players[0].learned, "later.thing.9": np.ones(2, "f")})
    after = watch(film([puppet(1)], takes, 1.6), replace(taught, players=(before,)), takes=takes).profile.players[0]
    assert after.learned.keys() == before.learned.keys()
    assert all(np.array_equal(after.learned[name], value) for name, value in before.learned.items())


def test_a_player_whose_claps_look_late_is_timed_like_the_others():
    acts = [(0.8 + 0.8 * turn, seat, CLAP) for turn in range(2) for seat in range(2)]
    frames = film([puppet(1), puppet(2)], acts, 2.4)
    profile = watch(frames, 2, takes=[(t - 0.06 * seat, seat, action) for t, seat, action in acts]).profile
    first = {seat: t for t, seat, _ in watch(frames[:40], profile).sure}
    assert first[0] - first[1] == pytest.approx(0.04, abs=0.015)


@pytest.mark.parametrize("junk", [np.ones(3, "f"), np.full(768, np.nan, "f"), np.zeros(0, "f")])
def test_damaged_measurements_are_left_unused(taught, junk):
    damaged = dict.fromkeys([*taught.players[0].learned, "sight.leaning.slap.1", "sight.delay.clap.1"], junk)
    assert lips_in(damaged) is None
    assert movements_in(damaged) == movements_in(Profile.plain(1).players[0].learned)
