"""The dealer does not believe in deeds that nobody heard or saw."""

import pytest
from support.scripted_senses import engine_for, gesture, lips, race, rulings, sound, verdict_on

from flipper.events import ACTIONS, BLOW, LockOut, Masked, Sound

DIN = Masked(1.0, 5.0, dict.fromkeys(ACTIONS, 0.9))


@pytest.mark.parametrize("need", ACTIONS)
@pytest.mark.parametrize("seen", [None, [*lips(0), *lips(1), *lips(2)]])
def test_a_din_with_doubtful_sounds_in_it_is_nobodys_race(need, seen):
    laughs = [sound(t, need, seat=0, chance=0.3) for t in (1.6, 1.9, 2.4)]
    (verdict,) = rulings(engine_for([DIN, *laughs], seen), race(need))
    assert (verdict.why, verdict.finish_s) == ("nobody", None)
    assert [seat.missing for seat in verdict.seats] == [(need,)] * 3


def test_a_sure_sound_in_the_same_din_takes_the_pile():
    assert verdict_on(race("whistle"), [DIN, sound(1.6, "whistle", seat=1)]).chances[1] > 0.5


def test_a_doubtful_sound_counts_where_the_lips_bear_it_out():
    seen = [*lips(0), *lips(1, [(1.43, 2.0)]), *lips(2)]
    assert verdict_on(race("raspberry"), [sound(1.6, "raspberry", chance=0.3)], seen).winner == 1


def test_two_claps_are_no_whistle():
    verdict = verdict_on(race("whistle", gentle=True), [sound(1.6, "clap"), sound(1.7, "clap")])
    assert (verdict.why, sum(verdict.chances)) == ("nobody", 0)


def test_applause_locks_nobody_out():
    applause = [sound(1.3 + 0.04 * n, "clap") for n in range(60)]
    found = rulings(engine_for(applause, seats=6), race("whistle", "clap", seats=6))
    assert not any(isinstance(ruling, LockOut) for ruling in found)
    assert found[-1].why == "nobody"


@pytest.mark.parametrize(("pursed", "winner"), [([(1.43, 2.0)], 1), ([], None)])
def test_a_blow_is_a_whistle_only_from_pursed_lips(pursed, winner):
    verdict = verdict_on(race("whistle"), [Sound(1.6, 0.02, {BLOW: 0.9})], [*lips(0), *lips(1, pursed), *lips(2)])
    assert (verdict.winner, verdict.why) == (winner, "first" if pursed else "nobody")


def test_a_blow_is_never_a_wrong_action():
    seen = [*lips(0), *lips(1, [(1.43, 2.0)]), *lips(2)]
    assert [ruling.why for ruling in rulings(engine_for([Sound(1.6, 0.02, {BLOW: 0.99})], seen), race("clap"))] == [
        "nobody"
    ]


def test_a_movement_whose_sound_is_still_to_come_does_not_claim_an_earlier_one():
    heard, seen = [sound(1.6, "clap"), sound(1.69, "clap")], [gesture(1.69, "clap", 1)]
    assert verdict_on(race("clap"), heard, seen).winner != 1


def test_a_win_that_is_plain_by_ear_does_not_wait_for_sight():
    engine = engine_for([sound(1.6, "clap", seat=1)], [], seats=3)
    push = engine.eye.push

    def slow_to_settle(frame):
        found = push(frame)
        engine.eye.watermark_s -= 0.3
        return found

    engine.eye.push = slow_to_settle
    (verdict,) = (ruling for ruling in rulings(engine, race("clap")) if hasattr(ruling, "why"))
    assert verdict.winner == 1
    assert verdict.decided_at_s <= 1.6 + engine.ear.behind_s + 0.04
