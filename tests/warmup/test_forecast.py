from dataclasses import replace

from flipper.fusion.measurements import shown_takes
from flipper.profile import Profile
from flipper.warmup.forecast import forecast


def foretold(*takes, picture=True):
    plain = Profile.plain(len(takes))
    profile = replace(plain, players=tuple(map(shown_takes("clap").stored, plain.players, takes)))
    return forecast(profile, sum(map(len, takes)), sound=True, picture=picture)


def test_more_seats_bring_more_near_ties():
    assert foretold([1], [1]).right_share > foretold(*[[1]] * 6).right_share + 0.1


def test_hidden_hands_cost_their_own_seat_most():
    seen, hidden, _ = foretold([1, 1], [0, 0], [1, 1]).seats
    assert hidden < seen - 0.15 and seen < foretold([1], [1], [1]).right_share


def test_one_microphone_and_no_camera_will_seldom_tell_who_won():
    assert foretold([], [], [], picture=False).right_share < 0.35
