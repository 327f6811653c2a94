"""Whether calling blind beats looking in Flip Flap Flop: `python -m bench.blind_calls`.

Whole games go through the real table and dealer, by keys. Seat 0 never looks at a face, and the others do. By symmetry,
a player who looked would have one part in `seats` of the cards. How fast people look is assumed, so it is varied.
"""

import argparse
import json
import math
import random
from collections import Counter
from functools import partial
from itertools import product
from statistics import fmean

from flipper.dealer.timing import LOOK_S
from flipper.engine import open_engine
from flipper.events import CLAP, FLIP_FLAP, FLIP_FLAP_FLOP, Press, Tick
from flipper.games.table import Table
from flipper.profile import Profile
from flipper.settings.settings import Settings
from flipper.table.commands import Start
from flipper.table.view import TableView

STEP_S = 0.1
QUICKEST_LOOK_S = 0.6  # people take about 0.5 s to say whether two faces in full view are the same
SEARCH_SPREAD = 0.4  # of the logarithm of the time to find a match
MISSES, IMAGINES = 0.1, 0.04  # the chances of overlooking a match, and of calling a pair that is not there
# By strategy: how long after the turn the blind call comes, and which call it is.
STRATEGIES = {
    "at_once": (0.3, FLIP_FLAP_FLOP),
    "pairs": (LOOK_S + 0.05, FLIP_FLAP),
    "sets": (LOOK_S + 0.05, FLIP_FLAP_FLOP),
}


def seen_call(view: TableView, luck: random.Random) -> str | None:
    if luck.random() < MISSES:
        return None
    if max(Counter(card.face for card in view.centre).values()) >= 3:
        return FLIP_FLAP_FLOP
    paired = max(Counter(card.face for card in view.centre if card.seat is None).values(), default=0) >= 2
    return FLIP_FLAP if paired or luck.random() < IMAGINES else None


def play(seats: int, search_s: float, strategy: str, seed: int) -> tuple[int, ...]:
    """Each seat's cards at the end."""
    engine = partial(open_engine, sound=False, models=None)
    table, luck = Table(Profile.plain(seats), Settings("flip-flap-flop"), engine, seed=seed), random.Random(seed)
    t, planned = 0.0, -1
    presses: list[Press] = []
    while not (view := table.view).over:
        if view.phase in ("ready", "paused"):
            table.command(Start())
        elif view.phase != "flip":
            presses = []
        elif (flip := view.flip) and flip.number != planned and flip.slap_off:
            planned, call = flip.number, FLIP_FLAP if flip.needs == (CLAP,) else FLIP_FLAP_FLOP
            presses = [Press(flip.reveal_s + QUICKEST_LOOK_S, luck.choice(flip.racers), call)]
        elif flip and flip.number != planned and flip.racers:
            planned, (after_s, blind_call) = flip.number, STRATEGIES[strategy]
            presses = [Press(flip.reveal_s + after_s, 0, blind_call)]
            for seat in range(1, seats):
                found_s = max(QUICKEST_LOOK_S, search_s * math.exp(luck.gauss(0, SEARCH_SPREAD)))
                presses += [Press(flip.reveal_s + found_s, seat, call)] if (call := seen_call(view, luck)) else []
            presses.sort(key=lambda press: press.t)
        t += STEP_S
        while presses and presses[0].t <= t:
            table.push(presses.pop(0))
        table.push(Tick(t))
    table.close()
    return view.over.cards


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.blind_calls", description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--seats", type=int, nargs="+", default=[2, 4])
    parser.add_argument("--search", type=float, nargs="+", default=[1.2, 2, 3], help="median seconds to find a match")
    parser.add_argument("--strategy", nargs="+", choices=STRATEGIES, default=list(STRATEGIES))
    options = parser.parse_args()
    for seats, search_s, strategy in product(options.seats, options.search, options.strategy):
        games = [play(seats, search_s, strategy, seed) for seed in range(options.games)]
        figures = {
            "blind_share": round(fmean(cards[0] / max(1, sum(cards)) for cards in games), 2),
            "looking_share": round(1 / seats, 2),
            "blind_wins": round(fmean(cards[0] > max(cards[1:]) for cards in games), 2),
        }
        print(json.dumps({"seats": seats, "search_s": search_s, "strategy": strategy, **figures}), flush=True)


if __name__ == "__main__":
    main()
