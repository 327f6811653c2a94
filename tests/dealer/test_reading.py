"""Races whose needs nobody gave. The dealer works them out from what the table did."""

import math

import pytest
from support.scripted_senses import gesture, race, sound, verdict_on

from flipper.events import ACTIONS, HISS
from flipper.rules.cards import flip_chances


def ruled(*deeds, seats=3, listen_for=ACTIONS, **rules):
    """Each deed is (time, seat, action), and its sound tells whose it is. The cards were flipped at about 1 s."""
    heard = [sound(t, action, seat, seats) for t, seat, action in deeds]
    return verdict_on(race(seats=seats, **rules), heard, seats=seats, listen_for=listen_for)


def said(verdict):
    return verdict.needs, verdict.winner


@pytest.mark.parametrize("cards", range(1, 7))
def test_the_chances_of_the_flips_are_the_decks_own(cards):
    chances = flip_chances(cards, ACTIONS)
    assert sum(chances.values()) == pytest.approx(1)
    assert chances[()] == pytest.approx(math.comb(39, cards) / math.comb(55, cards))
    assert max(needs.count("clap") for needs in chances) == min(cards, 4)


def test_the_first_to_clap_does_not_win_while_a_slap_is_wanted_too():
    verdict = ruled((1.6, 0, "clap"), (1.65, 1, "slap"), (1.7, 2, "clap"), (1.95, 1, "clap"), (2.1, 0, "slap"))
    assert said(verdict) == (("clap", "slap"), 1)
    assert verdict.finish_s == pytest.approx(1.95, abs=0.01)
    assert verdict.decided_at_s < 1.95 + 1.2


def test_two_beans_and_a_bird_are_worked_out():
    jack = [(1.6, 0, "raspberry"), (2.1, 0, "raspberry"), (2.75, 0, "whistle")]
    jill = [(1.65, 1, "whistle"), (2.15, 1, "raspberry"), (2.6, 1, "raspberry")]
    dad = [(1.8, 2, "raspberry"), (2.3, 2, "whistle")]
    assert said(ruled(*jack, *jill, *dad)) == (("raspberry", "raspberry", "whistle"), 1)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_player_wins_though_the_others_stop_before_they_have_begun(seats):
    heard, seen = [sound(1.6, "slap")], [gesture(1.6, "slap", 1)]
    assert said(verdict_on(race(seats=seats), heard, seen, seats=seats)) == (("slap",), 1)


def test_clapping_again_to_be_sure_is_no_second_fly():
    deeds = [(1.6, 0, "clap"), (1.7, 1, "clap"), (1.75, 2, "clap"), (1.92, 1, "clap"), (2.14, 1, "clap")]
    assert said(ruled(*deeds)) == (("clap",), 0)


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("extra_s", [1.45, 2.05], ids=["before", "after"])
def test_one_players_extra_action_takes_no_pile_from_the_others(seats, extra_s):
    claps = [(1.6 + 0.12 * seat, seat, "clap") for seat in range(seats)]
    verdict = ruled(*claps, (extra_s, 1, "slap"), seats=seats, gentle=True)
    standing = verdict.readings[0] if verdict.readings else verdict
    assert (standing.needs, standing.winner) == (("clap",), 0)


TWO_WAYS = [(1.6, 0, "clap"), (1.7, 1, "clap"), (2.05, 1, "slap")]


def test_where_two_players_cannot_be_told_from_one_mistake_both_readings_are_given():
    line = ruled(*TWO_WAYS, seats=2).as_json()
    assert (line["winner"], line["why"]) == (None, "photo_finish")
    assert [(one["needs"], one["winner"]) for one in line["readings"]] == [(["clap"], 0), (["clap", "slap"], 1)]


def test_even_where_the_extra_action_was_likely_needed_the_table_is_asked_before_it_takes_the_pile():
    verdict = ruled((1.6, 1, "slap"), (1.85, 0, "clap"), (1.9, 1, "clap"), seats=2, gentle=True)
    assert [(one.needs, one.winner) for one in verdict.readings] == [(("clap",), 0), (("clap", "slap"), 1)]


def test_where_the_dealer_decides_the_likelier_reading_is_a_close_call():
    verdict = ruled(*TWO_WAYS, seats=2, dealer_decides=True)
    assert (said(verdict), verdict.close_call, verdict.readings) == ((("clap",), 0), True, ())


def test_doing_all_four_blind_is_locked_out():
    blind = [(1.3 + 0.3 * nth, 1, action) for nth, action in enumerate(("slap", "clap", "whistle", "raspberry"))]
    verdict = ruled(*blind, (1.7, 0, "clap"), (1.8, 2, "clap"), (1.85, 3, "clap"), seats=4)
    assert (said(verdict), verdict.locked_out) == ((("clap",), 0), (1,))


def test_a_dead_heat_is_a_photo_finish_with_its_needs():
    verdict = ruled((1.6, 0, "whistle"), (1.6, 2, "whistle"))
    assert (verdict.why, verdict.needs, verdict.in_doubt, verdict.readings) == (
        "photo_finish",
        ("whistle",),
        (0, 2),
        (),
    )


def test_a_head_start_counts_as_in_any_race():
    assert said(ruled((1.6, 0, "clap"), (1.8, 1, "clap"), handicaps_s={0: 0.35, 2: 0.35})) == (("clap",), 1)


def test_a_wild_cards_noise_is_worked_out_too():
    assert said(ruled((1.6, 2, HISS), (1.75, 0, HISS), listen_for=(*ACTIONS, HISS))) == ((HISS,), 2)


def test_cards_that_sound_and_look_a_little_like_slaps_get_no_ruling():
    heard = [sound(1.2 + 0.1 * seat, "slap", chance=0.3) for seat in range(3)]
    verdict = verdict_on(race(), heard, [gesture(1.22, "slap", 0, chance=0.5)])
    assert (said(verdict), verdict.why) == (((), None), "nobody")


def test_a_card_that_passes_for_a_slap_does_not_win_the_race_after_it():
    heard = [sound(1.1, "slap", chance=0.69), sound(2.0, "slap"), sound(2.12, "slap"), sound(2.2, "slap")]
    seen = [gesture(t, "slap", seat, chance) for t, seat, chance in ((1.1, 0, 0.6), (2.0, 1, 0.95), (2.12, 0, 0.95))]
    assert said(verdict_on(race(), heard, [*seen, gesture(2.2, "slap", 2)])) == (("slap",), 1)


def test_applause_is_no_race():
    claps = [(1.6 + 0.07 * seat + 0.24 * nth, seat, "clap") for seat in range(3) for nth in range(8)]
    assert ruled(*claps).why == "nobody"
