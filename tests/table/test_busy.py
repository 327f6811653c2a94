"""A computer that cannot keep up says so, and blames no player."""

import pickle
from dataclasses import replace

import numpy as np
from support.evening import Evening, family

from flipper.events import Gap, SeatResult
from flipper.table.commands import Busy


def reasons(evening):
    return [seat.report.reason for seat in evening.view.seats]


def test_a_photo_finish_is_the_computers_fault_if_it_was_busy_at_any_time_in_the_race():
    evening = Evening().start()
    evening.next_race()
    assert evening.do(Busy(True)).view.busy and not evening.do(Busy(False)).view.busy
    evening.photo_finish(0, 1)
    assert "computer was busy" in evening.view.headline and reasons(evening) == ["", "", ""]
    evening.win(0)
    evening.photo_finish(0, 1)
    assert evening.view.headline == "Too close to call!" and reasons(evening) == ["", "", "too late"]


def test_lost_sound_is_the_computers_fault():
    evening = Evening().start()
    evening.next_race()
    evening.push(Gap(evening.t - 0.2, evening.t))
    evening.photo_finish(0, 1)
    assert "computer was busy" in evening.view.headline


def test_races_that_a_busy_computer_missed_blame_nobody_and_still_pause_the_game():
    evening = Evening().start().do(Busy(True))
    evening.until("result")
    assert "computer was busy" in evening.view.headline and reasons(evening) == ["", "", ""]
    evening.until("paused")
    assert "computer is busy" in evening.view.headline


def test_a_busy_computer_still_awards_a_race_that_it_is_sure_of():
    evening = Evening().start().do(Busy(True))
    evening.next_race()
    evening.verdict(0, "first", seats={1: SeatResult(finish_s=evening.t + 0.2)})
    assert evening.view.award.seat == 0 and reasons(evening) == ["", "0.20 s slower", ""]


def test_a_practice_race_that_a_busy_computer_missed_does_not_count():
    evening = Evening(1, game="practice").start().do(Busy(True))
    evening.until("result")
    assert evening.view.practice_s == ()


def test_a_view_is_small_however_much_has_been_learned_of_the_players():
    players = (replace(player, learned={"voice": np.zeros(50_000, np.float32)}) for player in family(4).players)
    evening = Evening(profile=replace(family(4), players=tuple(players))).start()
    evening.win(0)
    assert len(pickle.dumps(evening.view)) < 5000
