import numpy as np
import pytest
from support.filming import assert_found, film, puppet, watch

from flipper.events import CLAP, Frame
from flipper.sight.nets import Face
from flipper.sight.seating import Seating

WIDTH = 1000
CHILD, PARENT, AUNT = Face(150, 330, 60), Face(380, 300, 80), Face(800, 300, 80)


class Table:
    def __init__(self, *sitters, spans=()):
        self.seating, self.held, self.t = Seating(3, spans, equal_columns=False), [None] * 3, 0.0
        self.show(*sitters, for_s=3)

    def show(self, *faces, for_s=1):
        for _ in range(for_s):
            self.t += 1
            followed = [face if face in faces else None for face in self.held]
            self.held = self.seating.place(self.t, WIDTH, faces, followed)
        return self.held


def test_seats_are_as_wide_as_their_players_need_from_left_to_right():
    table = Table(AUNT, CHILD, PARENT)
    assert table.held == [CHILD, PARENT, AUNT]
    assert np.ravel(table.seating.spans) == pytest.approx([0, 0.249, 0.249, 0.59, 0.59, 1], abs=0.001)


def test_a_seat_waits_for_a_player_who_ducks_or_leaves():
    table = Table(CHILD, PARENT, AUNT)
    spans = table.seating.spans
    assert table.show(CHILD, AUNT, for_s=20) == [CHILD, None, AUNT]
    assert table.seating.spans == spans
    assert table.seating.people == 2
    assert table.show(CHILD, PARENT, AUNT) == [CHILD, PARENT, AUNT]


def test_a_player_who_leans_over_the_line_keeps_their_seat():
    table = Table(CHILD, PARENT, AUNT)
    leaning = Face(230, 320, 80)
    assert table.seating.place(4, WIDTH, [CHILD, leaning, AUNT], [CHILD, leaning, AUNT]) == [CHILD, leaning, AUNT]
    assert table.seating.spans[1][0] == pytest.approx(0.249, abs=0.001)


def test_players_who_swap_take_the_seats_that_they_sit_in():
    table = Table(CHILD, PARENT, AUNT)
    swapped = [Face(150, 300, 80), Face(380, 330, 60), AUNT]
    assert table.show(*swapped, for_s=3) == swapped


@pytest.mark.parametrize("size", [40, 70])
def test_a_passer_by_behind_does_not_take_an_empty_seat(size):
    table = Table(CHILD, PARENT, AUNT)
    for x in range(260, 600, 80):
        assert table.show(CHILD, AUNT, Face(x, 150, size)) == [CHILD, None, AUNT]


def test_last_weekends_seats_give_way_when_the_family_sits_otherwise():
    assert Table(CHILD, PARENT, AUNT, spans=[(0, 0.5), (0.5, 0.7), (0.7, 1)]).held == [CHILD, PARENT, AUNT]


def test_a_clap_goes_to_its_player_when_both_sit_in_one_half_of_the_picture():
    acts = [(0.9, 1, CLAP)]
    frames = film([puppet(1), puppet(2)], acts, 1.4)
    frames = [Frame(frame.t, np.pad(frame.pixels, ((0, 0), (0, 640), (0, 0)), "edge")) for frame in frames]
    watched = watch(frames, 2, equal_columns=False)
    assert_found(watched, acts)
    assert watched.views[-1].faces == 2
    assert watched.profile.room.seats[0][1] == pytest.approx(0.25, abs=0.03)
