import pytest

pytest.importorskip("soundfile", reason="needs the bench extra")
pytest.importorskip("pyroomacoustics", reason="needs the bench extra")

from bench.family import scripts
from bench.tracks import score
from flipper.simulator.acts import Act


def race(won_by, given_to, needs=("clap",), delay_s=0.3):
    why = "photo_finish" if given_to is None else "first"
    verdict = {"winner": given_to, "why": why, "confidence": 1, "decided_at": 1 + delay_s}
    return verdict, {"needs": needs, "winner": won_by, "finish": 1.0, "lead_s": 0.2}


def test_the_winner_is_the_first_to_do_all_that_is_needed():
    acts = [Act(t, seat, "raspberry", 0.2) for t, seat in ((1.0, 0), (1.1, 1), (1.5, 1), (1.75, 0))]
    truth = scripts.truth_of(acts, ["raspberry", "raspberry"], deadline=3)
    assert (truth["winner"], truth["finish"], truth["lead_s"]) == (1, 1.5, 0.25)


def test_each_race_is_right_wrong_a_photo_finish_or_missed():
    truth = {"needs": ["clap"], "winner": 0, "finish": 1.0, "lead_s": 0.2}
    verdicts = [(0, "first"), (0, "first"), (1, "first"), (None, "photo_finish"), (None, "nobody")]
    figures = score.races(
        [({"winner": w, "why": why, "confidence": 1, "decided_at": 1.3}, truth) for w, why in verdicts]
    )
    assert [figures[name] for name in ("right", "wrong", "photo_finish", "missed")] == [0.4, 0.2, 0.2, 0.2]
    assert (figures["overconfidence"], figures["delay_p50_ms"]) == (0.333, 300)


def test_only_players_who_did_nothing_wrong_count_as_wrongly_locked_out():
    deeds = [{"seat": seat, "action": action} for seat, action in enumerate(("slap", "slap", "clap", "clap"))]
    verdict = {"winner": 3, "why": "first", "chances": [0, 0, 0, 1], "locked_out": [0, scripts.BLIND_SEAT, 2]}
    figures = score.lock_outs([(verdict, {"needs": ["clap"], "winner": 3, "deeds": deeds})])
    assert figures.items() >= {"blind_wins": 0, "fair_share": 0.25, "honest_n": 2, "honest_locked_out": 0.5}.items()


def test_a_seat_is_robbed_when_its_pile_goes_to_another_but_not_by_a_photo_finish():
    figures = score.races([race(0, 1), race(2, 0), race(2, 2), race(0, None), race(1, 1), race(3, None)])
    assert (figures["robbed_even"], figures["robbed_odd"]) == (0.5, 0)


def test_the_delay_for_hands_leaves_out_races_that_need_a_mouth():
    mouths = [race(0, 0, ["clap", "whistle"], 0.4)] * 2
    figures = score.races([race(0, 0, ["clap", "slap"], 0.1), *mouths])
    assert (figures["delay_p50_hands_ms"], figures["delay_p50_ms"]) == (100, 400)


def test_a_rehearsal_is_compared_with_its_own_table_so_that_errors_do_not_cancel():
    tables = [[race(0, 0), race(0, 1)], [race(0, 0)]]
    figures = score.rehearsals([{"right": 0.7}, {"right": 0.8}], tables)
    assert (figures["rehearsal_gap"], figures["rehearsal_bias"]) == (0.2, 0)


def test_an_action_is_counted_twice_only_when_it_is_reported_twice_as_itself():
    truths = [{"t": t, "action": "raspberry"} for t in (1, 3)]
    answers = [(1, "raspberry"), (1.3, "raspberry"), (3, "raspberry"), (3.3, "whistle")]
    assert score.counted_twice([([{"t": t, "action": action} for t, action in answers], truths)]) == 0.5


def test_a_race_of_noise_alone_should_end_with_nobody():
    verdicts = [(None, "nobody", []), (None, "nobody", [1]), (None, "photo_finish", []), (0, "first", [])]
    pairs = [
        ({"winner": winner, "why": why, "locked_out": out}, {"noise": "laugh" if why == "nobody" else "clatter"})
        for winner, why, out in verdicts
    ]
    expected = {"nobody": 0.5, "wrong": 0.25, "locked_out": 0.25, "nobody_laugh": 1, "nobody_clatter": 0}
    assert score.empty_races(pairs).items() >= expected.items()
