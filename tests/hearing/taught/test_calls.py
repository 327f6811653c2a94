from copy import deepcopy
from itertools import permutations

import numpy as np
import pytest

from flipper.engine import open_engine
from flipper.events import CALLS, FLIP_FLAP, FLIP_FLAP_FLOP, AudioBlock, CallRace, Sound, Verdict
from flipper.hearing.ear import Ear


@pytest.fixture(scope="module")
def taught_table(parlour):
    table = parlour("stereo")
    table.teach_places()
    table.teach_everybody(*CALLS)
    return table


@pytest.fixture
def table(taught_table):
    """A copy, so that no test changes the takes that another gets."""
    return deepcopy(taught_table)


def steps(tape):
    return [
        AudioBlock(at / tape.rate, tape.samples[at : at + 640], tape.rate) for at in range(0, len(tape.samples), 640)
    ]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("seat", range(3))
def test_a_call_is_heard_once_with_its_start_and_its_seat(table, call, seat):
    [(t, action, seats)] = table.hear([(1.0, seat, call)], CALLS)
    assert (action, np.argmax(seats)) == (call, seat)
    assert t == pytest.approx(1.0, abs=0.05)


def test_flop_said_as_a_word_of_its_own_still_makes_the_long_call(table):
    assert [action for _, action, _ in table.hear([(1.0, 0, FLIP_FLAP), (1.6, 0, "flop")], CALLS)] == [FLIP_FLAP_FLOP]


def test_talk_and_other_words_are_not_calls(table):
    sounds = ["talk", "laugh", "flipper", "moo", "clap", "talk"]
    assert table.hear([(1 + 1.4 * turn, turn % 3, sound) for turn, sound in enumerate(sounds)], CALLS) == []


@pytest.mark.parametrize("call", CALLS)
def test_two_callers_together_each_have_their_own_start_and_seat(table, call):
    sounds = table.sounds(table.record([(1.0, 2, call), (1.15, 1, call)], 3.5), CALLS)
    heard = sorted((s.t, np.argmax(s.seat_chances[call])) for s in sounds if sum(s.chances.values()) > 0.5)
    assert heard == [(pytest.approx(1.0, abs=0.05), 2), (pytest.approx(1.15, abs=0.05), 1)]


def test_of_two_callers_together_the_first_wins_or_it_is_a_photo_finish(table):
    outcomes = []
    for first, second in permutations(range(3), 2):
        engine = open_engine(table.profile, sound=True, models=None, listen_for=CALLS)
        engine.open(CallRace(0, 0.3, 3.0, CALLS, (second, first)))
        tape = table.record([(1.0, first, FLIP_FLAP), (1.15, second, FLIP_FLAP)], 3.0)
        [verdict] = [ruling for ruling in (*engine.push(tape), *engine.finish()) if isinstance(ruling, Verdict)]
        outcomes.append("won" if verdict.winner == first else verdict.why)
    assert set(outcomes) <= {"won", "photo_finish"}
    assert outcomes.count("won") >= 4


def test_the_watermark_waits_only_for_what_may_be_a_call(table):
    ear, behind_s, calls = Ear(table.profile, CALLS), {}, 0
    for block in steps(table.record([(1.5, 0, FLIP_FLAP_FLOP)], 4.2)):
        promised_s = ear.watermark_of(FLIP_FLAP)
        for sound in (item for item in ear.push(block) if isinstance(item, Sound)):
            assert sound.t >= promised_s
            calls += 1
        behind_s[round(block.end_s, 2)] = block.end_s - ear.watermark_of(FLIP_FLAP)
    assert calls
    assert max(behind_s[1.2], behind_s[4.0]) < 0.3
    assert behind_s[2.0] > 0.45


def test_the_size_of_the_blocks_changes_nothing(table):
    tape = table.record([(0.8, 0, FLIP_FLAP), (0.95, 1, FLIP_FLAP_FLOP)], 2.8)
    small, large = (table.sounds(tape, CALLS, block_s) for block_s in (0.013, 3.0))
    assert small
    assert [(s.t, *s.chances.values()) for s in small] == [pytest.approx((s.t, *s.chances.values())) for s in large]


def test_a_call_at_the_very_end_is_heard(table):
    assert [action for _, action, _ in table.hear([(1.0, 1, FLIP_FLAP)], CALLS, length_s=1.65)] == [FLIP_FLAP]


def test_after_lost_sound_a_call_has_its_true_time(table):
    ear, tape = Ear(table.profile, CALLS), table.record([(1.0, 1, FLIP_FLAP)], 3.0)
    found = [*ear.push(table.quiet), *ear.push(AudioBlock(7.0, tape.samples, tape.rate))]
    assert [item.t for item in found if isinstance(item, Sound)] == [pytest.approx(8.0, abs=0.05)]


def test_calls_that_the_network_cannot_follow_are_heard_by_their_examples(parlour):
    table, own = parlour(), {FLIP_FLAP: "mee_moo", FLIP_FLAP_FLOP: "mee_moo_sar"}
    acts = [(1.0, 0, own[FLIP_FLAP_FLOP]), (3.5, 0, "talk"), (6.0, 0, own[FLIP_FLAP]), (8.5, 0, "meet")]
    assert table.hear(acts, CALLS) == []
    table.teach([take for call in CALLS for take in table.takes(0, call, sound=own[call])])
    heard = [(round(t, 1), action) for t, action, _ in table.hear(acts, CALLS)]
    assert heard == [(1.0, FLIP_FLAP_FLOP), (6.0, FLIP_FLAP)]


def test_calls_are_heard_with_no_warm_up_but_given_to_nobody(parlour):
    [(_, action, seats)] = parlour(seed=3).hear([(1.0, 1, FLIP_FLAP_FLOP)], CALLS)
    assert (action, seats) == (FLIP_FLAP_FLOP, None)
