"""The family plays from the screen. Here their acts reach the table as keys, so that no detector is in the way."""

from collections import Counter
from dataclasses import replace
from functools import partial

import pytest
from support.script import tally

from flipper.engine import open_engine
from flipper.events import LockOut, Press, Tick
from flipper.games.table import Table
from flipper.profile import Profile, Room
from flipper.settings.settings import Settings
from flipper.simulator.cast import BRISK
from flipper.simulator.family import Family
from flipper.simulator.players import play_along
from flipper.table.happenings import CallJudged, Flipped, GameOver
from flipper.warmup.live_host import WarmUpView
from flipper.warmup.plans import Turn


def game_by_keys(settings, seed=1):
    family = Family(3, seed, size=None, rig=None)
    profile = replace(Profile.plain(3), room=Room(taught=("flip_flap", "flip_flap_flop")))
    table = Table(profile, settings, partial(open_engine, sound=False, models=None), seed=seed)
    events = []
    play_along(family, lambda: table.view, lambda command: events.extend(table.command(command)))
    while table.view.phase != "over":
        assert family.reached_s < 900
        since_s = family.reached_s
        family.read()
        for act in family.acts:
            if since_s < act.t <= family.reached_s:
                events += table.push(Press(act.t, act.seat, act.action))
        events += table.push(Tick(family.reached_s))
    return family, events


def seen(events, kind):
    return [event for event in events if isinstance(event, kind)]


def test_they_start_the_game_race_and_sometimes_slip():
    family, events = game_by_keys(Settings(durations=replace(BRISK, party_s=200)))
    counts = tally(family.acts, events)
    assert counts["right"] >= 20 and not counts["wrong"]
    assert 0 < len(seen(events, LockOut)) < counts["right"] / 2
    assert {lock_out.fault for lock_out in seen(events, LockOut)} == {"wrong_action"}


def test_nobody_reacts_to_a_card_before_it_could_be_seen():
    family, events = game_by_keys(Settings(durations=BRISK))
    reveals_s = [flip.reveal_s for flip in seen(events, Flipped)]
    racing = [act for act in family.acts if act.t > reveals_s[0] - 1]
    assert racing and not [act for act in racing for reveal_s in reveals_s if -0.5 < act.t - reveal_s < 0.3]


@pytest.mark.parametrize("hand_calls", [False, True])
def test_they_call_real_matches_and_show_the_cards(hand_calls):
    _, events = game_by_keys(Settings("flip-flap-flop", durations=BRISK, hand_calls=hand_calls))
    results = Counter(call.result for call in seen(events, CallJudged))
    assert results["right"] >= 6 and not results["wrong"]
    assert seen(events, GameOver)


def test_each_prompt_of_the_warm_up_gets_one_answer_from_its_seat():
    family, views = Family(3, size=None, rig=None), [WarmUpView()]
    play_along(family, lambda: views[-1])
    for turn in (Turn(2, "clap", 2), Turn(2, "clap", 2), Turn(0, "whistle", 3, stand_in="own sound")):
        for phase in ("get_ready", "go"):
            views.append(WarmUpView(phase, turn))
            family.until(family.reached_s + 1)
    assert [(act.seat, act.action) for act in family.acts] == [(2, "clap"), (2, "clap"), (0, "tweet")]
