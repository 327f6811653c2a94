"""Turns answers and truths into figures."""

from collections.abc import Iterable, Sequence

import numpy as np

from bench.family.scripts import BLIND_SEAT, Json
from flipper.events import ACTIONS

# A whistle or a toot swells, so its true start is less sharp than a clap's.
TOLERANCE_S = {"slap": 0.05, "clap": 0.05, "whistle": 0.1, "raspberry": 0.1}
CLEAR_LEAD_S = 0.05
WHO = {  # `right`, among the races that such a player truly won
    "right_children": lambda player: player["age"] != "adult",
    "right_adults": lambda player: player["age"] == "adult",
    "right_dark": lambda player: player["dark"],
    "right_light": lambda player: not player["dark"],
}
TAKE_S = 1.0  # an action of the `sounds` track has died away by then


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return round(float(np.mean(listed)), 3) if listed else None


def _percentile_ms(values_s: Sequence[float], percent: int) -> float | None:
    return round(1000 * float(np.percentile(values_s, percent)), 1) if values_s else None


def _errors_s(found: list[Json], truths: list[Json], tolerance_s: float) -> list[float]:
    """Pairs each truth with at most one answer, and returns how far apart each pair is."""
    free, errors = [answer["t"] for answer in found], []
    for truth in truths:
        nearest = min(free, key=lambda t: abs(t - truth["t"]), default=None)
        if nearest is not None and abs(nearest - truth["t"]) <= tolerance_s:
            free.remove(nearest)
            errors.append(abs(nearest - truth["t"]))
    return errors


def detections(scenes: list[tuple[list[Json], list[Json]]], tolerance_s: float | None = None) -> Json:
    """F1 for each action that occurs, and timing errors, over (answers, truths) of each scene."""
    figures: Json = {"n": sum(len(truths) for _, truths in scenes)}
    for action in ACTIONS:
        errors: list[float] = []
        answered = expected = 0
        for answers, truths in scenes:
            found = [answer for answer in answers if answer["action"] == action]
            wanted = [truth for truth in truths if truth["action"] == action]
            errors += _errors_s(found, wanted, tolerance_s or TOLERANCE_S[action])
            answered, expected = answered + len(found), expected + len(wanted)
        if expected:
            figures[f"{action}_f1"] = round(2 * len(errors) / (answered + expected), 3)
            figures[f"{action}_error_ms"] = _percentile_ms(errors, 50)
    figures["mean_f1"] = _mean(value for name, value in figures.items() if name.endswith("_f1"))
    return figures


def counted_twice(scenes: list[tuple[list[Json], list[Json]]]) -> float | None:
    """The share of true actions that were reported, as that action, more than once."""

    def reports(answers: list[Json], truth: Json) -> int:
        start_s = truth["t"] - TOLERANCE_S[truth["action"]]
        return sum(a["action"] == truth["action"] and start_s <= a["t"] <= truth["t"] + TAKE_S for a in answers)

    return _mean(reports(answers, truth) > 1 for answers, truths in scenes for truth in truths)


def races(pairs: list[tuple[Json, Json]]) -> Json:
    """Figures over (verdict, truth) of each race."""

    def right(verdict: Json, truth: Json) -> bool:
        return bool(verdict["winner"] == truth["winner"] and verdict["why"] != "photo_finish")

    def by_hand(truth: Json) -> bool:
        return set(truth["needs"]) <= {"slap", "clap"}

    def robbed(parity: int) -> float | None:
        won = [(v, t) for v, t in pairs if t["winner"] is not None and t["winner"] % 2 == parity]
        return _mean(v["winner"] not in (None, t["winner"]) for v, t in won)

    clear = [(v, t) for v, t in pairs if t["winner"] is not None and (t["lead_s"] or 1) >= CLEAR_LEAD_S]
    drawn = [(v, t) for v, t in pairs if t["winner"] is not None and "players" in t]
    awards = [(v, t) for v, t in pairs if v["winner"] is not None]
    delays_s = [v["decided_at"] - t["finish"] for v, t in awards if right(v, t)]
    hands_delays_s = [v["decided_at"] - t["finish"] for v, t in awards if right(v, t) and by_hand(t)]
    unsettled = [(v, t) for v, t in pairs if v["why"] == "photo_finish" and t["finish"] is not None]
    return {
        "n": len(pairs),
        "right": _mean(right(v, t) for v, t in pairs),
        "wrong": _mean(v["winner"] not in (None, t["winner"]) for v, t in pairs),
        "photo_finish": _mean(v["why"] == "photo_finish" for v, _ in pairs),
        "missed": _mean(v["why"] == "nobody" and t["winner"] is not None for v, t in pairs),
        "robbed_even": robbed(0),
        "robbed_odd": robbed(1),
        "locked_out": _mean(bool(v.get("locked_out")) for v, _ in pairs),
        **{
            name: _mean(right(v, t) for v, t in drawn if own(t["players"][t["winner"]]))
            for name, own in WHO.items()
            if drawn
        },
        "clear_right": _mean(right(v, t) for v, t in clear),
        "clear_right_hands": _mean(right(v, t) for v, t in clear if by_hand(t)),
        "clear_right_mouth": _mean(right(v, t) for v, t in clear if not by_hand(t)),
        "overconfidence": _mean(v["confidence"] - right(v, t) for v, t in awards),
        "delay_p50_ms": _percentile_ms(delays_s, 50),
        "delay_p95_ms": _percentile_ms(delays_s, 95),
        "delay_p50_hands_ms": _percentile_ms(hands_delays_s, 50),
        "photo_finish_in_time": _mean(v["decided_at"] - t["finish"] <= 1 for v, t in unsettled),
        **(_readings(pairs) if any("needs" in verdict for verdict, _ in pairs) else {}),
    }


def _readings(pairs: list[tuple[Json, Json]]) -> Json:
    """For races whose needs the dealer had to work out."""
    standing = [(v["readings"][0] if "readings" in v else v, t) for v, t in pairs]
    return {
        "needs_right": _mean(sorted(v["needs"]) == sorted(t["needs"]) for v, t in pairs if v["winner"] is not None),
        "two_readings": _mean("readings" in verdict for verdict, _ in pairs),
        "wrong_if_unpicked": _mean(v["winner"] not in (None, t["winner"]) for v, t in standing),
    }


def own_cards(pairs: list[tuple[Json, Json]]) -> Json:
    """Figures over (verdict, truth) of each flip of real cards, whether or not it had a special."""
    plain = [verdict for verdict, truth in pairs if not truth["needs"]]
    ruled = {"plain_n": len(plain), "plain_ruled": _mean(verdict["why"] != "nobody" for verdict in plain)}
    return races([(verdict, truth) for verdict, truth in pairs if truth["needs"]]) | (ruled if plain else {})


def rehearsals(rehearsed: list[Json], tables: list[list[tuple[Json, Json]]]) -> Json:
    """How far each table's rehearsal was from the share of its races that were then judged rightly."""
    both = [(rehearsal["right"], races(table)["right"]) for rehearsal, table in zip(rehearsed, tables, strict=True)]
    return {
        "rehearsal_gap": _mean(abs(foretold - real) for foretold, real in both),
        "rehearsal_bias": _mean(foretold - real for foretold, real in both),
        "rehearsed_and_real": both,
    }


def empty_races(pairs: list[tuple[Json, Json]]) -> Json:
    """Figures over (verdict, truth) of each race in which nobody acted."""
    noises = sorted({truth["noise"] for _, truth in pairs})
    return {
        "n": len(pairs),
        "nobody": _mean(verdict["why"] == "nobody" for verdict, _ in pairs),
        "wrong": _mean(verdict["winner"] is not None for verdict, _ in pairs),
        "photo_finish": _mean(verdict["why"] == "photo_finish" for verdict, _ in pairs),
        "locked_out": _mean(bool(verdict.get("locked_out")) for verdict, _ in pairs),
        **{f"nobody_{noise}": _mean(v["why"] == "nobody" for v, t in pairs if t["noise"] == noise) for noise in noises},
    }


def lock_outs(pairs: list[tuple[Json, Json]]) -> Json:
    """Figures over (verdict, truth) of each race with a blind player. A player is honest who did no wrong action."""
    honest_locked_out = [
        seat in verdict.get("locked_out", ())
        for verdict, truth in pairs
        for seat in range(len(verdict["chances"]))
        if seat != BLIND_SEAT and all(d["action"] in truth["needs"] for d in truth["deeds"] if d["seat"] == seat)
    ]
    return {
        "n": len(pairs),
        "blind_wins": _mean(verdict["winner"] == BLIND_SEAT for verdict, _ in pairs),
        "blind_wins_if_gentle": _mean(truth["winner"] == BLIND_SEAT for _, truth in pairs),
        "fair_share": _mean(1 / len(verdict["chances"]) for verdict, _ in pairs),
        "photo_finish": _mean(verdict["why"] == "photo_finish" for verdict, _ in pairs),
        "honest_n": len(honest_locked_out),
        "honest_locked_out": _mean(honest_locked_out),
    }
