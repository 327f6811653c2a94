"""A try counts when its chance is above 1 less the dial, in a race as in the list of deeds."""

from dataclasses import replace

import pytest
from support.scripted_senses import engine_for, gesture, lips, race, rulings, sound, verdict_on

from flipper.events import ACTIONS, CALLS, CallRace, Deed, LockOut, Sound, Unseen, Verdict
from flipper.profile import Profile, Room

PURSED = [*lips(0), *lips(1, [(1.45, 2.0)]), *lips(2)]
# What the ear and the eye report of a try by seat 1, and its action.
TRIES = {
    "heard": ([sound(1.6, "clap", seat=1, chance=1.0)], None, "clap"),
    "heard faintly": ([sound(1.6, "clap", seat=1, chance=0.05)], None, "clap"),
    "seen with no microphone": (None, [gesture(1.6, "clap", 1, chance=1.0)], "clap"),
    "seen between two moments": (None, [gesture(1.58, "slap", 1, chance=0.6)], "slap"),
    "seen faintly": (None, [gesture(1.6, "clap", 1, chance=0.15)], "clap"),
    "seen in silence": ([], [gesture(1.6, "clap", 1)], "clap"),
    "heard and seen": ([sound(1.6, "clap", chance=1.0)], [gesture(1.6, "clap", 1, chance=1.0)], "clap"),
    "a faint toot": ([sound(1.6, "raspberry", seat=1, chance=0.2)], None, "raspberry"),
    "a whistle from pursed lips": ([sound(1.6, "whistle", chance=0.7)], PURSED, "whistle"),
    "a breath from pursed lips": ([Sound(1.6, 0.02, {"blow": 0.6})], PURSED, "whistle"),
    "lips with no microphone": (None, [*lips(0), *lips(1, [(1.45, 2.0)], toot=0.02), *lips(2)], "whistle"),
}


def table(own=None, **sensitivity):
    """`own` is seat 1's."""
    first, second, third = Profile.plain(3).players
    return Profile((first, replace(second, sensitivity=own or {}), third), Room(camera_lag_s=0.0), sensitivity)


def tried(heard, seen, action, profile):
    """The try's chance, whether it is listed, and whether it wins a race."""
    engine = engine_for(heard, seen, profile=profile)
    engine.listing.by_lips = True
    found = rulings(engine, replace(race(action), deadline_s=2.6), length_s=3.0)
    (only,), (verdict,) = engine.listing.new_tries(), [one for one in found if isinstance(one, Verdict)]
    assert verdict.winner in (1, None)
    return only.chances[action], [one.action for one in found if isinstance(one, Deed)] == [action], verdict.winner == 1


@pytest.mark.parametrize("own", [False, True], ids=["the table's", "their own"])
@pytest.mark.parametrize("name", TRIES)
def test_a_try_counts_on_one_side_of_the_line_and_not_on_the_other(name, own):
    heard, seen, action = TRIES[name]
    chance, *_ = tried(heard, seen, action, table())
    assert 0.01 < chance < 0.99
    odds = (1 - chance) / chance
    near = [min(max(share / (1 + share), 0.01), 0.99) for share in (odds / 1.2, odds * 1.2)]
    for dial in (0.01, *near, 0.5, 0.99):
        profile = table({action: dial}) if own else table(**{action: dial})
        counts = chance > 1 - dial
        assert tried(heard, seen, action, profile) == (chance, counts, counts), dial


def test_each_strict_setting_shuts_out_more_than_the_next():
    seen = [gesture(1.6, "clap", 1, chance=1.0)]
    tries = [([sound(1.6, "clap", seat=1, chance=chance)], None) for chance in (0.8, 0.93, 0.97, 0.999)]
    tries += [([sound(1.6, "clap", chance=chance)], seen) for chance in (0.7, 0.999)]
    counted = [
        sum(tried(*one, "clap", table(clap=dial))[2] for one in tries) for dial in (0.01, 0.02, 0.03, 0.04, 0.05, 0.1)
    ]
    assert counted == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("seen", [None, [gesture(1.6, "clap", 1), gesture(1.8, "clap", 2)]])
def test_a_clap_that_its_players_dial_shuts_out_loses_to_a_later_one(seen):
    heard = [sound(1.6, "clap", seat=None if seen else 1), sound(1.8, "clap", seat=None if seen else 2)]
    winners = [verdict_on(race("clap"), heard, seen, profile=table({"clap": dial})).winner for dial in (0.5, 0.01)]
    assert winners == [1, 2]


def test_a_clap_that_is_shut_out_goes_to_nobody_else_and_is_no_fault():
    heard, seen = [sound(1.6, "clap")], [gesture(1.6, "clap", 1)]
    assert verdict_on(race("clap"), heard, seen, profile=table({"clap": 0.01})).why == "nobody"
    for dial, locked_out in ((0.5, True), (0.01, False)):
        found = rulings(engine_for(heard, seen, profile=table({"clap": dial})), race("slap"))
        assert any(isinstance(one, LockOut) for one in found) == locked_out


@pytest.mark.parametrize("chance", [0.1, 0.995])
def test_a_keen_dial_wins_no_sound_that_may_be_anybodys(chance):
    assert verdict_on(race("clap"), [sound(1.6, "clap", chance=chance)], profile=table({"clap": 0.99})).winner is None


def test_a_keen_dial_makes_no_deed_of_a_seat_that_cannot_be_seen():
    assert verdict_on(race("clap"), None, [Unseen(0.0, 6.0, 1)], profile=table(clap=0.99)).why == "nobody"


@pytest.mark.parametrize("dials", [{}, {"clap": 0.01}, {"slap": 0.99}])
def test_a_clap_that_sounds_a_little_like_a_slap_is_never_one(dials):
    heard = [Sound(1.6, 0.001, {"clap": 0.9, "slap": 0.09})]
    seen = [replace(gesture(1.6, "clap", 1), chances={"clap": 0.95, "slap": 0.04})]
    found = rulings(engine_for(heard, seen, profile=table(**dials)), race("slap", gentle=True))
    assert "slap" not in [one.action for one in found if isinstance(one, Deed)]
    assert found[-1].why == "nobody"


def test_a_keen_dial_mends_a_slap_that_is_taken_for_a_clap():
    heard = [Sound(1.6, 0.001, {"clap": 0.6, "slap": 0.39}, dict.fromkeys(ACTIONS, (0.001, 0.998, 0.001)))]
    for dial, action, winner in ((0.5, "clap", None), (0.85, "slap", 1)):
        deed, verdict = rulings(engine_for(heard, profile=table(slap=dial)), race("slap", gentle=True))
        assert (deed.action, verdict.winner) == (action, winner)


def test_a_call_that_counts_wins_though_it_may_have_been_the_other_call():
    heard = [Sound(1.6, 0.02, dict(zip(CALLS, (0.6, 0.39), strict=True)), dict.fromkeys(CALLS, (0.001, 0.998, 0.001)))]
    verdict = verdict_on(CallRace(0, 1.0, 5.0, CALLS, (0, 1, 2)), heard, listen_for=CALLS)
    assert (verdict.winner, verdict.close_call) == (1, False)


def test_the_ring_of_a_seen_clap_is_no_second_clap():
    found = rulings(engine_for([sound(1.6, "clap"), sound(1.63, "clap", chance=0.1)], [gesture(1.61, "clap", 1)]))
    assert [(deed.t, deed.seat) for deed in found] == [(1.6, 1)]
