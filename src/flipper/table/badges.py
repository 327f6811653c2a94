"""After a game everybody gets an award. Here it is a badge, since an award is a pile. What a badge says is true."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from statistics import median

from flipper.events import ACTIONS, FLIP_FLAP, FLIP_FLAP_FLOP
from flipper.journal.game_log import GameLog
from flipper.table.view import Badge
from flipper.words import action_words, counted

FEWEST_RACES = 3  # before "never" means anything
FEWEST_TIMES = 6  # before two halves of a game are compared
LEAST_GAIN_S = 0.03
CLOSE_S = 0.15
GOOD_SPORT = Badge("Good sport", "played to the very end", "star")


def badges(log: GameLog, places: Sequence[int]) -> tuple[Badge, ...]:
    """For those places. Whoever has earned the fewest chooses first, and no two share one while there are others."""
    earned: dict[int, list[Badge]] = {place: [] for place in range(len(log.names))}
    for place, badge in _earned(log):
        earned[place].append(badge)
    given: dict[int, Badge] = {}
    for place in sorted(places, key=lambda place: len(earned[place])):
        taken = {badge.title for badge in given.values()}
        given[place] = min(earned[place], key=lambda badge: badge.title in taken, default=GOOD_SPORT)
    return tuple(given[place] for place in places)


def _earned(log: GameLog) -> Iterator[tuple[int, Badge]]:
    """The best first."""
    places, standing = range(len(log.names)), log.standing
    tried = {place: log.races_of(place) for place in places}
    for place, gain_s in _leaders({place: _gain_s(log, place) for place in places}, LEAST_GAIN_S):
        yield place, Badge("Most improved", f"{gain_s:.2f} s quicker by the end", "star")
    for place in places:
        beans = sum(raced.trick for raced in tried[place])
        if beans and not any(raced.fooled for raced in tried[place]):
            yield place, Badge("Never fooled by a bean", f"saw through {counted(beans, 'costume')}", "bean_cockroach")
        judged = Counter(call.result for call in standing.calls if call.place == place)
        if judged["right"] > 1 and not judged["wrong"]:
            yield place, Badge("Sharp eyes", f"{judged['right']} calls, and all were right", "face_0")
    times = [log.times(place) for place in places]
    for action in ACTIONS[::-1]:  # a child would rather have the toot
        best_s = {place: times[place][action].best_s for place in places if action in times[place]}
        for place in (place for place, time_s in best_s.items() if time_s == min(best_s.values())):
            yield place, Badge(f"Quickest {action_words(action)}", f"{best_s[place]:.2f} s", action)
    for call, title, prize in ((FLIP_FLAP_FLOP, "Set hunter", "set"), (FLIP_FLAP, "Pair spotter", "pair")):
        found = Counter(judged.place for judged in standing.calls if judged.call == call and judged.result == "right")
        for place, count in _leaders(found, 1):
            yield place, Badge(title, f"found {counted(round(count), prize)}", call)
    runs = sorted((len(list(run)), place) for place, run in groupby(pile.place for pile in standing.piles))
    for place, length in _leaders({place: length for length, place in runs}, 3):
        yield place, Badge("Unstoppable", f"{length} wins in a row", "trophy")
    piles = sorted((pile.cards, pile.place) for pile in standing.piles if not standing.calls)
    for place, cards in _leaders({place: cards for cards, place in piles}, 4):
        yield place, Badge("Biggest pile", f"{cards} cards at once", "crown")
    for place, count in _leaders({place: _near_misses(log, place) for place in places}, 1):
        yield place, Badge("So close!", f"only just lost {counted(round(count), 'race')}", "clock")
    for place in places:
        guessed = any(call.place == place and call.result == "wrong" for call in log.standing.calls)
        if len(tried[place]) >= FEWEST_RACES and not (guessed or any(raced.early for raced in tried[place])):
            yield place, Badge("Cool head", "never too early", "tick")
        if len(tried[place]) >= FEWEST_RACES:
            yield place, Badge("Never gave up", f"joined in {len(tried[place])} races", "raised_hand")


def _leaders(figures: Mapping[int, float], least: float) -> list[tuple[int, float]]:
    return [(place, figure) for place, figure in figures.items() if figure == max(figures.values()) >= least]


def _gain_s(log: GameLog, place: int) -> float:
    """Each time is taken against their usual for that action, so that a run of slaps is no improvement on toots."""
    usual = log.times(place)
    late_s = [time_s - usual[action].usual_s for action, time_s in log.reactions(place)]
    half = len(late_s) // 2
    return median(late_s[:half]) - median(late_s[-half:]) if len(late_s) >= FEWEST_TIMES else 0.0


def _near_misses(log: GameLog, place: int) -> int:
    return sum(raced.behind_s is not None and raced.behind_s < CLOSE_S for raced in log.races_of(place))
