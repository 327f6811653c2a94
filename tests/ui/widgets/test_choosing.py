import pytest

from flipper.events import ACTIONS, CLAP, HAND_ACTIONS, RAISE_HAND, RASPBERRY, SLAP, WHISTLE, Deed
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.choosing import Choosing, Option


class Sofa:
    def __init__(self, labels="abc", *, sees=True, actions=ACTIONS, hands=1):
        self.choosing, self.taken, self.t, self._offer = Choosing(), [], 0.0, (actions, Box(0, 9, 1, 1))
        self._sees = sees
        self._options = [
            Option(label, Box(x, 0, 1, 1), lambda label=label: self.taken.append(label), x == 0, hands if x else 1)
            for x, label in enumerate(labels)
        ]
        self.wait(0.1)

    def wait(self, span_s):
        for _ in range(round(span_s * 10)):
            self.t += 0.1
            self.choosing.update(self.t)
            self.choosing.offer(self._options, *self._offer, self.t, sees=self._sees)
        return self

    def do(self, *actions, gap_s=2.0, seat=0):
        for action in actions:
            self.wait(gap_s).choosing.hear(Deed(self.t, seat, action), self.t)
        return self


def test_an_action_marks_an_option_and_a_held_hand_takes_it():
    assert Sofa().do(WHISTLE, RAISE_HAND, RAISE_HAND, WHISTLE, SLAP, RAISE_HAND).taken == ["c", "a", "b"]


@pytest.mark.parametrize("sees", [True, False])
@pytest.mark.parametrize("action", ACTIONS)
def test_one_noise_takes_nothing(action, sees):
    assert Sofa(sees=sees).do(action).wait(30).do(action).wait(30).taken == []


def test_a_hand_that_was_up_before_the_options_came_takes_nothing_and_many_hands_take_one():
    sofa = Sofa().do(RAISE_HAND, gap_s=1)
    assert sofa.taken == []
    assert sofa.do(RAISE_HAND).do(RAISE_HAND, gap_s=0.3, seat=1).taken == ["a"]


def test_drumming_and_an_old_mark_leave_the_usual_option_marked():
    assert Sofa().do(*[SLAP] * 6, gap_s=0.3).do(RAISE_HAND).do(SLAP).wait(15).do(RAISE_HAND).taken == ["a", "a"]


def test_a_longer_list_shows_three_and_more():
    sofa = Sofa("abcde")
    assert [option.label for option in sofa.choosing.shown.values()] == ["a", "b", "c", "More"]
    assert sofa.do(RASPBERRY, RAISE_HAND, SLAP, RAISE_HAND, RAISE_HAND).taken == ["e", "a"]


def test_with_no_microphone_claps_and_slaps_reach_every_option():
    assert Sofa(actions=HAND_ACTIONS).do(*[SLAP, RAISE_HAND] * 2, CLAP, RAISE_HAND).taken == ["c"]


def test_an_overrule_needs_hands_from_two_seats():
    sofa = Sofa(hands=2).do(SLAP, RAISE_HAND, RAISE_HAND)
    assert sofa.taken == []
    assert sofa.do(RAISE_HAND, seat=1).taken == ["b"]


def test_with_no_camera_another_action_takes_the_mark_after_a_second_of_quiet():
    assert Sofa(sees=False).do(CLAP, SLAP).wait(2).do(SLAP, CLAP).wait(2).taken == ["a", "b"]
    assert Sofa(sees=False).do(CLAP, SLAP, gap_s=0.5).wait(9).taken == []
    assert Sofa(sees=False).do(CLAP, SLAP).do(SLAP, SLAP, gap_s=0.3).wait(9).taken == []
