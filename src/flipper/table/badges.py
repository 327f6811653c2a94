"""After a game everybody gets an award. Here it is a badge, since an award is a pile. What a badge says is true."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from statistics import median

from flipper.events import ACTIONS, FLIP_FLAP, FLIP_FLAP_FLOP
from flipper.table.game_log import GameLog
from flipper.table.view import Badge
from flipper.words import action_words

FEWEST_RACES = 3  # before "never" means anything
FEWEST_TIMES = 6  # before two halves of a game are compared
LEAST_GAIN_S = 0.03
CLOSE_S = 0.15
GOOD_SPORT = Badge("Good sport", "played to the very end", "star")


def badges(log: GameLog) -> tuple[Badge, ...]:
    """By seat. Whoever has earned the fewest chooses first, and no two share one while there are others."""
    earned: list[list[Badge]] = [[] for _ in range(log.seats)]
    for seat, badge in _earned(log):
        earned[seat].append(badge)
    given: dict[int, Badge] = {}
    for seat in sorted(range(log.seats), key=lambda seat: len(earned[seat])):
        taken = {badge.title for badge in given.values()}
        given[seat] = min(earned[seat], key=lambda badge: badge.title in taken, default=GOOD_SPORT)
    return tuple(given[seat] for seat in range(log.seats))


def _earned(log: GameLog) -> Iterator[tuple[int, Badge]]:
    """The best first."""
    seats = range(log.seats)
    tried = {seat: [results for results in log.races if results.tried(seat)] for seat in seats}
    for seat, gain_s in _leaders({seat: _gain_s(log, seat) for seat in seats}, LEAST_GAIN_S):
        yield seat, Badge("Most improved", f"{gain_s:.2f} s quicker by the end", "star")
    for seat in seats:
        beans = sum(results.has_trick for results in tried[seat])
        if beans and not any(results.was_fooled(seat) for results in tried[seat]):
            yield seat, Badge("Never fooled by a bean", f"saw through {_counted(beans, 'costume')}", "bean_cockroach")
        judged = Counter(call.result for call in log.calls if call.seat == seat)
        if judged["right"] > 1 and not judged["wrong"]:
            yield seat, Badge("Sharp eyes", f"{judged['right']} calls, and all were right", "face_0")
    times = [log.times(seat) for seat in seats]
    for action in ACTIONS[::-1]:  # a child would rather have the toot
        best_s = {seat: times[seat][action].best_s for seat in seats if action in times[seat]}
        for seat in (seat for seat, time_s in best_s.items() if time_s == min(best_s.values())):
            yield seat, Badge(f"Quickest {action_words(action)}", f"{best_s[seat]:.2f} s", action)
    for call, title, prize in ((FLIP_FLAP_FLOP, "Set hunter", "set"), (FLIP_FLAP, "Pair spotter", "pair")):
        found = Counter(judged.seat for judged in log.calls if judged.call == call and judged.result == "right")
        for seat, count in _leaders(found, 1):
            yield seat, Badge(title, f"found {_counted(round(count), prize)}", call)
    runs = sorted((len(list(run)), seat) for seat, run in groupby(award.seat for award in log.awards))
    for seat, length in _leaders({seat: length for length, seat in runs}, 3):
        yield seat, Badge("Unstoppable", f"{length} wins in a row", "trophy")
    piles = sorted((award.cards, award.seat) for award in log.awards if not log.calls)
    for seat, cards in _leaders({seat: cards for cards, seat in piles}, 4):
        yield seat, Badge("Biggest pile", f"{cards} cards at once", "crown")
    for seat, count in _leaders({seat: _near_misses(log, seat) for seat in seats}, 1):
        yield seat, Badge("So close!", f"only just lost {_counted(round(count), 'race')}", "clock")
    for seat in seats:
        if len(tried[seat]) >= FEWEST_RACES and not any(results.was_early(seat) for results in log.races):
            yield seat, Badge("Cool head", "never too early", "tick")
        if len(tried[seat]) >= FEWEST_RACES:
            yield seat, Badge("Never gave up", f"joined in {len(tried[seat])} races", "raised_hand")


def _leaders(figures: Mapping[int, float], least: float) -> list[tuple[int, float]]:
    return [(seat, figure) for seat, figure in figures.items() if figure == max(figures.values()) >= least]


def _gain_s(log: GameLog, seat: int) -> float:
    """Each time is taken against their usual for that action, so that a run of slaps is no improvement on toots."""
    usual = log.times(seat)
    late_s = [time_s - usual[action].usual_s for action, time_s in log.reactions(seat)]
    half = len(late_s) // 2
    return median(late_s[:half]) - median(late_s[-half:]) if len(late_s) >= FEWEST_TIMES else 0.0


def _near_misses(log: GameLog, seat: int) -> int:
    return sum((behind_s := results.behind_s(seat)) is not None and behind_s < CLOSE_S for results in log.races)


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"
