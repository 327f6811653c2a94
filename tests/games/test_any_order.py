"""Whatever a family presses, and whenever, the table keeps its cards and its word."""

import random

import pytest
from support.evening import Evening

from flipper.events import ACTIONS, RAISE_HAND, Verdict
from flipper.settings.settings import Durations, Settings
from flipper.table import commands
from flipper.table.happenings import RaceCancelled, RaceOpened

GAMES = ("birds", "flip-flap-flop", "practice")


def any_settings(luck):
    switches = ("gentle", "prove_it", "cup", "hand_calls", "hands_only", "auto_handicaps", "we_decide")
    return Settings(
        game=luck.choice(GAMES),
        ending=luck.choice(("party", "regular", "short_cut")),
        dealer_wilds=luck.randrange(3),
        durations=Durations(party_s=luck.choice((5, 60))),
        **{name: luck.random() < 0.5 for name in switches},
    )


def any_command(luck, evening):
    seat, flip = luck.randrange(-1, 5), evening.view.flip
    often = [
        commands.Start(),
        commands.Pick(seat),
        commands.Choose(luck.randrange(8)),
        commands.DeviceFault(None),
        commands.Shown(flip.number if flip else 0, evening.t),
    ]
    seldom = [
        commands.Pause(),
        commands.Undo(),
        commands.Overrule(seat),
        *(commands.Overrule(seat, pile.number) for pile in evening.view.disputables),
        commands.DeviceFault("Unplugged"),
        commands.Configure(any_settings(luck)),
        commands.Busy(luck.random() < 0.5),
    ]
    return luck.choice(often if luck.random() < 0.8 else seldom)


@pytest.mark.parametrize("seed", range(6))
def test_no_order_of_commands_and_verdicts_upsets_the_table(seed):
    luck = random.Random(seed)
    evening = Evening(game=GAMES[seed % 3], seed=seed, step_s=0.4)
    for step in range(4000):
        race, roll = evening.engine.race, luck.random()
        if roll < 0.3:
            evening.do(any_command(luck, evening))
        elif roll < 0.35:
            evening.deed(luck.choice((*ACTIONS, RAISE_HAND)), luck.choice((0, None)))
        elif roll < 0.6 and race and evening.t > race.reveal_s:
            winner = luck.choice((*race.racers, None))
            call = luck.choice(race.needs) if evening.view.centre and not evening.view.flip.slap_off else None
            evening.verdict(winner, "photo_finish" if winner is None else "first", call=call, in_doubt=race.racers[:2])
        else:
            evening.tick()
        view = evening.view
        if view.settings.game == "birds" and view.phase != "ready":
            flipped = view.flip.cards if view.flip and not view.flip.slap_off and not view.award else ()
            assert sum(evening.cards) + len(view.middle) + len(flipped) == 55, view
        if step % 50 == 0:
            evening.journal.in_hand(evening.visit.id, None)  # raises if it cannot be played
    opened = {event.race.number for event in evening.seen(RaceOpened)}
    ended = [event.round for event in evening.seen(Verdict)] + [event.number for event in evening.seen(RaceCancelled)]
    assert len(opened) > 50
    assert sorted(ended + [race.number for race in [evening.engine.race] if race]) == sorted(opened)
