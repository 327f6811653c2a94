"""Nobody loses piles for being badly seen or heard."""

from dataclasses import replace

import numpy as np
import pytest
from support.scripted_senses import engine_for, gesture, inputs, lips, race, sound, verdict_on

from flipper.engine import rulings_over, verdict_from
from flipper.events import Deed, Race, Unseen, Verdict
from flipper.fusion.reliability import Record, Tally, record_from, record_of, with_record
from flipper.profile import Profile, Room

NEVER, ALWAYS = Tally(0, 12), Tally(12, 12)


def table(action, *records):
    players = Profile.plain(len(records)).players
    return Profile(tuple(map(with_record, players, [action] * len(records), records)), Room(camera_lag_s=0.0))


def test_a_clap_that_nobody_was_seen_to_make_goes_to_the_player_whose_claps_never_show():
    heard, good, poor = [sound(1.6, "clap")], Record(seen=ALWAYS), Record(seen=NEVER)
    assert verdict_on(race("clap"), heard, [], profile=table("clap", good, good, good)).winner is None
    assert verdict_on(race("clap"), heard, [], profile=table("clap", good, poor, good)).winner == 1


def test_a_blind_dealer_does_not_give_the_pile_to_the_one_seat_that_it_knows_it_cannot_see():
    heard, seen, blind = [sound(1.6, "clap")], [Unseen(0, 6, 0)], Record(seen=NEVER)
    verdict = verdict_on(race("clap"), heard, seen, profile=table("clap", blind, blind, blind))
    assert (verdict.why, verdict.unseen) == ("photo_finish", (0, 1, 2))


def test_still_lips_do_not_count_against_a_player_whose_whistles_never_show():
    seen, good = [*lips(0), *lips(1), *lips(2)], Record(seen=Tally(30, 30))
    profile = table("whistle", good, good, Record(seen=Tally(0, 30)))
    assert verdict_on(race("whistle"), [sound(1.6, "whistle")], seen, profile=profile).winner == 2


def test_a_voice_that_has_often_been_taken_for_anothers_is_not_ruled_out_by_ear():
    heard, good = [sound(1.6, "clap", seat=0)], Record(voice=ALWAYS)
    assert verdict_on(race("clap"), heard, profile=table("clap", good, good, good)).chances[1] < 0.03
    assert verdict_on(race("clap"), heard, profile=table("clap", good, Record(voice=NEVER), good)).chances[1] > 0.15


def test_a_player_whose_claps_are_never_heard_wins_by_being_seen():
    heard, seen = [sound(1.8, "clap")], [gesture(1.6, "clap", 0), gesture(1.8, "clap", 1)]
    good, quiet = Record(heard=ALWAYS), Record(heard=NEVER)
    assert verdict_on(race("clap"), heard, seen, profile=table("clap", quiet, good, good)).winner == 0
    assert verdict_on(race("clap"), heard, seen, profile=table("clap", good, good, good)).winner != 0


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
    """Claps within 12 ms are heard as one. Sight says that it cannot see seat 0, or else the rehearsal found that."""
    rng, good = np.random.default_rng(0), Record(seen=ALWAYS)
    profile, winners = table("clap", good if said else Record(seen=NEVER), good, good), []
    for _ in range(60):
        times_s = np.sort(1 + rng.normal(0.6, 0.09, 3) + rng.exponential(0.12, 3))
        heard = [sound(t, "clap") for t in times_s[np.diff(times_s, prepend=0) > 0.012]]
        seen = [gesture(times_s[seat] + rng.normal(0, 0.015), "clap", seat) for seat in (1, 2)]
        winners.append(verdict_from(race("clap"), heard + seen + [Unseen(0, 6, 0)] * said, profile).winner)
    assert winners.count(1) + winners.count(2) <= 2
    assert winners.count(0) >= 36


def test_a_cue_that_had_no_fair_chance_is_not_held_against_the_player():
    deed, profile = Deed(1.6, 0, "clap"), Profile.plain(3)
    assert record_from(deed, [], profile) == Record(heard=Tally(0, 1), seen=Tally(0, 1))
    assert record_from(deed, [sound(1.5, "whistle"), Unseen(1, 2, 0)], profile) == Record()


def test_a_lesson_can_be_taken_back():
    before, lesson = Record(seen=Tally(3, 3)), Record(seen=Tally(0, 1))
    taught = with_record(Profile.plain(1).players[0], "clap", before + lesson)
    assert record_of(replace(taught, name="Ivy"), "clap") - lesson == before
