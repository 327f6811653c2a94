"""Checks the dealer against what the simulated family really did."""

from collections import Counter

from flipper.events import CallRace, Verdict
from flipper.table.happenings import RaceOpened


def true_winner(acts, race):
    """They never start early, and wait out their own lock-outs, so the first to do all that is needed has won."""
    acts = sorted((act for act in acts if race.reveal_s <= act.t <= race.deadline_s), key=lambda act: act.t)
    if isinstance(race, CallRace):
        calls = [act for act in acts if act.action in race.needs]
        long_calls = [act for act in calls if act.action == race.needs[1] and act.t < calls[0].t + 0.9]
        return next((act.seat for act in (*long_calls, *calls)), None)
    left = {seat: Counter(race.needs) for seat in race.racers}
    for act in acts:
        if act.seat in left:
            left[act.seat] -= Counter([act.action])
            if not left[act.seat]:
                return act.seat
    return None


def tally(acts, events):
    """How many of the races that somebody won were "right", "wrong", a "photo_finish" or given to "nobody"."""
    races = {event.race.number: event.race for event in events if isinstance(event, RaceOpened)}
    counts = Counter()
    for verdict in (event for event in events if isinstance(event, Verdict)):
        winner = true_winner(acts, races[verdict.round])
        if verdict.winner is not None:
            counts["right" if verdict.winner == winner else "wrong"] += 1
        elif winner is not None:
            counts[verdict.why] += 1
    return counts
