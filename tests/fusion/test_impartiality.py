"""Nobody loses piles for being badly seen or heard."""

import numpy as np
import pytest
from support.scripted_senses import engine_for, gesture, inputs, lips, race, sound, verdict_on

from flipper.engine import rulings_over
from flipper.events import Race, Unseen, Verdict
from flipper.fusion.measurements import shown_takes
from flipper.profile import Profile, Room

NEVER, ALWAYS = [0] * 6, [1] * 6  # which of a player's takes were seen


def table(action, *takes):
    players = Profile.plain(len(takes)).players
    return Profile(tuple(map(shown_takes(action).stored, players, takes)), Room(camera_lag_s=0.0))


def test_a_clap_that_nobody_was_seen_to_make_goes_to_the_player_whose_claps_never_show():
    heard, good, poor = [sound(1.6, "clap")], ALWAYS, NEVER
    assert verdict_on(race("clap"), heard, [], profile=table("clap", good, good, good)).winner is None
    assert verdict_on(race("clap"), heard, [], profile=table("clap", good, poor, good)).winner == 1


def test_a_blind_dealer_does_not_give_the_pile_to_the_one_seat_that_it_knows_it_cannot_see():
    heard, seen, blind = [sound(1.6, "clap")], [Unseen(0, 6, 0)], NEVER
    verdict = verdict_on(race("clap"), heard, seen, profile=table("clap", blind, blind, blind))
    assert (verdict.why, verdict.unseen) == ("photo_finish", (0, 1, 2))


def test_still_lips_do_not_count_against_a_player_whose_whistles_never_show():
    seen, good = [*lips(0), *lips(1), *lips(2)], ALWAYS
    profile = table("whistle", good, good, NEVER)
    assert verdict_on(race("whistle"), [sound(1.6, "whistle")], seen, profile=profile).winner == 2


def test_a_gesture_counts_even_where_sight_doubted_that_it_could_see():
    heard, seen = [sound(1.6, "clap")], [Unseen(0, 6, 0), Unseen(0, 6, 1), gesture(1.6, "clap", 1)]
    assert verdict_on(race("clap"), heard, seen).winner == 1


def test_a_player_whose_slaps_land_out_of_view_holds_up_no_race_of_claps():
    below = Unseen(0, 6, 0, {"slap": 1.0, "clap": 0.0})
    verdicts = [verdict_on(race(a), [sound(1.6, a)], [below, gesture(1.6, a, 1)]) for a in ("clap", "slap")]
    assert [verdict.unseen for verdict in verdicts] == [(), (0,)]
    assert verdicts[0].winner == 1 and verdicts[0].decided_at_s < verdicts[1].decided_at_s


def test_one_take_that_was_missed_in_the_warm_up_is_soon_forgiven():
    races = [Race(number, 1.0 + 3 * number, 3.5 + 3 * number, ("clap",), (0, 1, 2)) for number in range(4)]
    claps = [(one.reveal_s + 0.6 + 0.05 * ((seat + 1) % 3), seat) for one in races for seat in range(3)]
    seen, heard = [gesture(t, "clap", seat) for t, seat in claps], [sound(t, "clap") for t, _ in claps]
    found = rulings_over(engine_for(heard, seen, profile=table("clap", [0], [1], [1])), inputs(14.0), races)
    assert [(one.winner, one.unseen) for one in found if isinstance(one, Verdict)][1:] == [(2, ())] * 3


def test_a_doubt_that_would_always_fall_on_the_hidden_player_is_a_photo_finish():
    heard = [sound(1.6, "clap", seat=1, seats=2, sure=0.89)]
    assert verdict_on(race("clap", seats=2), heard, seats=2).winner == 1
    only_one_hidden = [Unseen(0, 6, 0), gesture(1.6, "clap", 1, chance=0.04)]
    verdict = verdict_on(race("clap", seats=2), heard, only_one_hidden, seats=2)
    assert verdict.chances[1] > 0.8
    assert (verdict.why, verdict.unseen) == ("photo_finish", (0,))


def test_the_dealer_notices_hands_that_have_gone_from_view_and_that_they_are_back():
    """Sight never says so. Seat 0 claps first in every race, and is seen only in the last two."""
    races = [Race(number, 1.0 + 3 * number, 3.5 + 3 * number, ("clap",), (0, 1, 2)) for number in range(8)]
    claps = [(one.reveal_s + 0.6 + 0.1 * seat, seat) for one in races for seat in range(3)]
    seen = [gesture(t, "clap", seat) for t, seat in claps if seat or t > races[6].reveal_s]
    found = rulings_over(engine_for([sound(t, "clap") for t, _ in claps], seen), inputs(26.0), races)
    verdicts = [ruling for ruling in found if isinstance(ruling, Verdict)]
    assert [verdict.unseen for verdict in verdicts[::5]] + [verdicts[7].unseen] == [(), (0,), ()]
    assert {verdict.winner for verdict in verdicts} <= {0, None}
    assert verdicts[5].winner == 0


@pytest.mark.slow
@pytest.mark.parametrize("said", [True, False])
def test_hidden_players_are_hardly_ever_robbed(said):
    """Claps within 12 ms are heard as one. Sight says that it cannot see seat 0, or else the warm-up found that."""
    rng, good = np.random.default_rng(0), ALWAYS
    profile, winners = table("clap", good if said else NEVER, good, good), []
    for _ in range(60):
        times_s = np.sort(1 + rng.normal(0.6, 0.09, 3) + rng.exponential(0.12, 3))
        heard = [sound(t, "clap") for t in times_s[np.diff(times_s, prepend=0) > 0.012]]
        seen = [gesture(times_s[seat] + rng.normal(0, 0.015), "clap", seat) for seat in (1, 2)]
        winners.append(verdict_on(race("clap"), heard, seen + [Unseen(0, 6, 0)] * said, profile=profile).winner)
    assert winners.count(1) + winners.count(2) <= 2
    assert winners.count(0) >= 36
