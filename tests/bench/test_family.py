"""The drawn family, and the dealer's eye on it. MakeHuman's data is not in the project: it lies beside the corpus."""

from itertools import product

import numpy as np
import pytest
from support.filming import watch
from support.needs import CORPUS

pytest.importorskip("moderngl", reason="needs the bench extra")

from bench.family.acting import LIVELY, UNTRAINED, Player
from bench.family.bodies import Body
from bench.family.makehuman import makehuman_in
from bench.family.rooms import ARRANGEMENTS, arranged
from bench.family.table_camera import TableCamera
from flipper.events import CLAP, RASPBERRY, SLAP, WHISTLE, Frame
from flipper.simulator.acts import GATHER, SQUARE, TOSS, Act

FOLDER = CORPUS and CORPUS.parent / "makehuman"
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not (FOLDER and FOLDER.is_dir()), reason="needs MakeHuman's data")]


@pytest.mark.parametrize(("arrangement", "age"), [*product(ARRANGEMENTS, ["little", "adult"])])
def test_a_slap_reaches_the_table_and_a_claps_palms_meet_when_they_sound(arrangement, age):
    rng = np.random.default_rng(len(arrangement))
    body = Body(rng, makehuman_in(FOLDER), age, "far")
    seat = arranged(rng, [body] * 3, arrangement).seats[0]
    player, reveals = Player(rng, body, seat, {**LIVELY, **UNTRAINED}), [3.0 + 4 * race for race in range(10)]
    acts = [Act(reveal + 0.7, 0, (SLAP, CLAP)[race % 2], 0.3) for race, reveal in enumerate(reveals)]
    player.rehearse(acts, reveals)
    palms = body.marks(body.skeleton.matrices(player.poses(np.array([act.t for act in acts]))))[:, 3:]
    assert np.abs(palms[::2, :, 1] - seat.table_m).min(axis=1).max() < 0.06
    assert np.linalg.norm(palms[1::2, 0] - palms[1::2, 1], axis=1).max() < 0.09


def test_a_slap_hard_upon_a_toss_still_reaches_the_table_and_squaring_hands_never_meet():
    rng = np.random.default_rng(5)
    body = Body(rng, makehuman_in(FOLDER), "adult", "far")
    seat = arranged(rng, [body] * 3, "row").seats[0]
    player, reveals = Player(rng, body, seat, LIVELY), 3.0 + 6 * np.arange(10)
    turn = [(0.1, TOSS, 0.2), (0.45, SLAP, 0.3), (2, GATHER, 0.7), (3.2, SQUARE, 0.7)]
    player.rehearse([Act(reveal + t, 0, *what) for reveal in reveals for t, *what in turn], list(reveals))
    slapping, squaring = (body.marks(body.skeleton.matrices(player.poses(reveals + t)))[:, 3:] for t in (0.45, 3.2))
    assert np.abs(slapping[..., 1] - seat.table_m).min(axis=1).max() < 0.06
    assert 0.05 < np.linalg.norm(squaring[:, 0] - squaring[:, 1], axis=1).min() < 0.15


@pytest.fixture(scope="module")
def lunging():
    habits = {"lunge": 1, "reach": 1, "poised": 0.5}
    camera = TableCamera(np.random.default_rng(2027), makehuman_in(FOLDER), 4, "round", habits)
    camera.lag_s = 0
    camera.rehearse(
        [Act(2.0, 0, SLAP, 0.3), Act(2.02, 1, CLAP, 0.3), Act(2, 2, WHISTLE, 0.3), Act(2, 3, RASPBERRY, 0.3)], [1.3]
    )
    stamps_s = np.arange(0, 2.3, 1 / 30)
    return watch(list(map(Frame, stamps_s.tolist(), camera.pictures(stamps_s))), 4)


def test_a_lunging_family_round_a_table_is_seen_each_in_their_own_seat(lunging):
    assert sorted(found[1:] for found in lunging.sure) == [(0, SLAP), (1, CLAP)]
    assert sorted(forming.seat for forming in lunging.formings if forming.pursing > 0.5) == [2, 3]
