"""For a race whose needs nobody gave: decides when the table has shown enough, and joins the readings' verdicts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from flipper.dealer.doubt import seats_in_doubt
from flipper.events import HAND_ACTIONS, Race, Reading, Verdict, WeighedFlip

SURE = 0.95  # of a reading, from which the dealer waits only the least time
LEAST_WAIT_S, PATIENCE_S = 0.6, 0.85  # after the finish, for the losers' deeds and for one more action
MOUTH_S = 0.15  # more, where a whistle or a toot may have to end first
ASKS_AFTER_S = 1.3
LIKELY_WON = 0.6  # the chance that there was a race, and that somebody finished it
WORTH_JUDGING, MOST_JUDGED = 0.05, 3
RIVAL = 0.2  # the chance of the readings with another winner, from which the table is asked
WEIGH_AGAIN_S, WEIGH_IDLY_S = 0.12, 0.5
BEFORE_START_S = 0.2  # a race is judged from this long before its likely first deed


def worth_judging(race: Race, flips: Sequence[WeighedFlip], whole_s: float) -> list[WeighedFlip]:
    """The likeliest first. None while the race may be going on, or if there was none."""
    won = sorted(flips, key=lambda flip: -flip.won)
    best = won[0]
    wait_s = _least_wait_s(best) + (PATIENCE_S - LEAST_WAIT_S) * (best.won < SURE)
    wait_s += max(race.handicaps_s.values(), default=0.0)
    if sum(flip.won for flip in won) < LIKELY_WON or whole_s < min(best.finish_s + wait_s, race.deadline_s):
        return []
    return [flip for flip in won[:MOST_JUDGED] if flip is best or flip.won >= WORTH_JUDGING]


def _least_wait_s(flip: WeighedFlip) -> float:
    return LEAST_WAIT_S + MOUTH_S * any(need not in HAND_ACTIONS for need in flip.needs)


def weigh_again_s(flips: Sequence[WeighedFlip], until_s: float) -> float:
    """Often while a ruling may be due, and otherwise only so that no race is missed."""
    best = max(flips, key=lambda flip: flip.won)
    if sum(flip.won for flip in flips) < LIKELY_WON / 2 or until_s > best.finish_s + 2 * PATIENCE_S:
        return until_s + WEIGH_IDLY_S
    return max(best.finish_s + _least_wait_s(best), until_s + WEIGH_AGAIN_S)


def may_yet_clear(verdict: Verdict, whole_s: float) -> bool:
    """Before the table is asked: whoever slipped often puts it right, and so shows what was needed."""
    return bool(verdict.readings) and whole_s < (verdict.finish_s or 0.0) + ASKS_AFTER_S


def race_for(flip: WeighedFlip, race: Race, until_s: float) -> Race:
    """As it would have been opened, had somebody tapped these specials."""
    start_s = max(race.reveal_s, flip.start_s - BEFORE_START_S)
    return replace(race, reveal_s=start_s, deadline_s=until_s, needs=flip.needs, reveal_known=False)


def joined(race: Race, judged: Sequence[tuple[WeighedFlip, Verdict]], sureness: float) -> Verdict:
    """One verdict from those on the likely flips. The likeliest is first."""
    judged = sorted(judged, key=lambda one: any(_by_an_extra(one, other) for other in judged))
    (best, verdict), total = judged[0], sum(flip.won for flip, _ in judged)
    chances = np.sum([flip.won * np.array(own.chances) for flip, own in judged], axis=0)
    verdict = replace(verdict, needs=best.needs, chances=tuple(chances.tolist()), confidence=float(chances.max()))
    named = verdict.in_doubt if verdict.winner is None else (verdict.winner,)
    leaders = [(flip, int(np.argmax(own.chances))) for flip, own in judged if max(own.chances) > 0.5]
    rivals = [(flip, seat) for flip, seat in leaders if seat not in named]
    rivalled = bool(named) and sum(flip.won for flip, _ in rivals) >= RIVAL * total
    in_doubt = tuple(sorted({*named, rivals[0][1]})) if rivalled else seats_in_doubt(race, chances / total)
    if verdict.winner is None:
        return replace(verdict, in_doubt=in_doubt) if rivalled else verdict
    contested = chances[verdict.winner] < sureness and chances.sum() - chances[verdict.winner] >= RIVAL / 2
    if not rivalled and (verdict.close_call or len(in_doubt) < 2 or not contested):
        return verdict
    if race.dealer_decides:
        return replace(verdict, close_call=True, in_doubt=in_doubt)
    both = ((best, verdict.winner), rivals[0]) if rivalled else ()
    readings = tuple(Reading(flip.needs, seat, flip.won) for flip, seat in both)
    return replace(
        verdict, winner=None, why="photo_finish", in_doubt=in_doubt, close_call=False, margin_s=None, readings=readings
    )


def _by_an_extra(one: tuple[WeighedFlip, Verdict], rival: tuple[WeighedFlip, Verdict]) -> bool:
    """Whether only what its winner alone did would take the pile from another. Such a reading never goes first."""
    (flip, verdict), (fewer, other) = one, rival
    extra = Counter(flip.needs) - Counter(fewer.needs)
    if Counter(fewer.needs) - Counter(flip.needs) or verdict.winner is None or other.winner in (None, verdict.winner):
        return False
    return all(not extra - Counter(own.missing) for seat, own in enumerate(verdict.seats) if seat != verdict.winner)


def no_race(race: Race, flips: Sequence[WeighedFlip], seats: int, now_s: float) -> Verdict:
    """The flip had no special, or nobody finished."""
    likeliest, unwon = max(flips, key=lambda flip: flip.chance - flip.won), 1 - sum(flip.won for flip in flips)
    return Verdict(race.number, None, "nobody", max(0.0, unwon), (0.0,) * seats, None, now_s, needs=likeliest.needs)
