from dataclasses import replace

import numpy as np
import pytest
from support.scripted_senses import gesture, lips

from flipper.events import AudioBlock
from flipper.fusion.timing import contact_offset, learn_timing, lips_lead
from flipper.fusion.visibility import Noticing
from flipper.profile import Profile, Take

NO_CLIP = AudioBlock(0, np.zeros((0, 1), np.float32), 16_000)


def warmed_up(scatter_s=0.0):
    lag_s, late_s = 0.1, (0.0, 0.0, 0.03)
    takes = [Take(seat, "clap", 1.0 + 3 * seat + turn, NO_CLIP) for seat in range(3) for turn in range(3)]
    seen = [gesture(take.onset_s + lag_s + late_s[take.seat], "clap", take.seat) for take in takes]
    whistles_s = 11.0 + 1.5 * np.arange(6)
    formed_s = whistles_s + lag_s - 0.25 + scatter_s * np.resize([1, -1], 6)
    seen += lips(1, [(t, t + 0.6) for t in formed_s], length_s=21)
    return learn_timing(Profile.plain(3), takes + [Take(1, "whistle", t, NO_CLIP) for t in whistles_s], seen)


def test_the_warm_up_measures_the_lag_and_each_players_habits():
    profile = warmed_up()
    assert profile.room.camera_lag_s == pytest.approx(0.1)
    late, untried = (contact_offset(profile.players[2], action) for action in ("clap", "slap"))
    assert late.offset_s == pytest.approx(0.03, abs=0.005) and untried.offset_s == 0
    assert late.sigma_s < 0.6 * untried.sigma_s
    assert profile.players[1].lips_lead_s == pytest.approx(0.25, abs=0.01)
    assert profile.players[0].lips_lead_s is None


def test_lips_that_keep_no_time_are_trusted_less():
    assert lips_lead(warmed_up(0.1).players[1]).sigma_s > 2 * lips_lead(warmed_up().players[1]).sigma_s


def test_one_clap_each_finds_a_new_lag_and_keeps_the_habits():
    takes = [Take(seat, "clap", 1.0 + seat, NO_CLIP) for seat in range(3)]
    seen = [gesture(1.05, "clap", 0), gesture(2.05, "clap", 1), gesture(3.08, "clap", 2)]
    profile = learn_timing(warmed_up(), takes, seen)
    assert profile.room.camera_lag_s == pytest.approx(0.05, abs=0.003)
    assert profile.players[1].lips_lead_s == warmed_up().players[1].lips_lead_s


def test_lips_that_never_formed_in_the_warm_up_do_not_count_against_a_player():
    takes = [Take(seat, "raspberry", t, NO_CLIP) for seat in (0, 1) for t in (1.0, 3.0)]
    profile = learn_timing(Profile.plain(2), takes, [*lips(0), *lips(1, [(0.9, 1.5), (2.9, 3.5)])])
    never, always = Noticing(profile.players, "raspberry").by_seat
    assert never < 0.5 and always > 0.98


@pytest.mark.parametrize("junk", [np.full(3, 1e9, "f"), np.full(768, np.nan, "f"), np.zeros(0, "f")])
def test_damaged_measurements_are_left_unused(junk):
    player, plain = warmed_up().players[2], Profile.plain(1).players[0]
    damaged = replace(player, learned=dict.fromkeys(player.learned, junk))
    assert contact_offset(damaged, "clap") == contact_offset(plain, "clap")
    assert Noticing([damaged], "clap").by_seat == Noticing([plain], "clap").by_seat
