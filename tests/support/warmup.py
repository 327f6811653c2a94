"""Runs a live warm-up with the simulated family, by ear and with no window."""

from dataclasses import dataclass, field

from flipper.profile import Profile
from flipper.simulator.family import Family
from flipper.warmup.live_host import Answered, LiveHost
from flipper.warmup.plans import warm_up_plan
from flipper.warmup.warmup import WarmUp, WarmUpResult

RATE_HZ = 16_000


def heard_family(seats=2, seed=0, **choices):
    return Family(seats, seed, size=None, rate=RATE_HZ, **choices)


@dataclass
class Played:
    outcome: WarmUpResult
    lasted_s: float
    asked: list = field(default_factory=list)  # the turn of each prompt
    answers: list = field(default_factory=list)

    def faults(self):
        return [(answer.turn.seat, answer.turn.action, answer.fault) for answer in self.answers if answer.fault]


def play(
    family,
    profile=None,
    plan=None,
    *,
    models=None,
    reaction_s=0.6,
    instead=None,
    on_event=None,
    through=lambda item: item,
):
    """`instead(turn, count)` may give the (seat, action) pairs that answer a turn's prompt of that count."""
    profile = profile or Profile.plain(family.seats)
    host = LiveHost(plan or warm_up_plan(profile))
    warm_up = WarmUp(profile, host, sound=True, models=models)
    start_s, asked, answers, was_open = family.reached_s, [], [], False
    while warm_up.outcome is None:
        assert family.reached_s < start_s + 200
        for item in family.read():
            for event in warm_up.push(through(item)):
                answers += [event] if isinstance(event, Answered) else []
                if on_event:
                    on_event(event, host)
        turn, is_open = host.view.turn, host.view.phase == "go"
        if is_open and not was_open:
            if turn.pitch and turn not in asked:
                family.change_whistle(turn.seat, higher=turn.pitch == "high")
            acts = instead(turn, asked.count(turn)) if instead else None
            asked.append(turn)
            for index, (seat, action) in enumerate([(turn.seat, turn.action)] if acts is None else acts):
                family.do(family.reached_s + reaction_s + 0.15 * index, seat, action)
        was_open = is_open
    return Played(warm_up.outcome, family.reached_s - start_s, asked, answers)
