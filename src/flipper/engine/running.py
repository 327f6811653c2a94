"""The one loop over recorded input."""

from collections import deque
from collections.abc import Iterable, Iterator

from flipper.dealer.timing import FALSE_START_BEFORE_S
from flipper.engine.engine import Engine
from flipper.events import Input, Press, Race, Ruling, end_of

AHEAD_S = 1.5  # the engine is told of a race, or of the speaker, this long ahead: the picture may be ahead of the sound


def rulings_over(
    engine: Engine,
    inputs: Iterable[Input],
    races: Iterable[Race] = (),
    presses: Iterable[Press] = (),
    ignored: Iterable[tuple[float, float]] = (),
) -> Iterator[Ruling]:
    """Opens each race as its time nears, so that a long file costs no more for each second than a short one.

    `ignored` are the stretches in which the dealer's own speaker sounded. When the inputs end, all races have been
    opened, and `engine.finish()` gives the verdicts that are still due.
    """
    coming = deque(sorted(races, key=lambda race: race.reveal_s))
    keys, stretches = deque(sorted(presses, key=lambda press: press.t)), deque(sorted(ignored))
    for item in inputs:
        t = end_of(item)
        while coming and coming[0].reveal_s - FALSE_START_BEFORE_S <= t + AHEAD_S:
            engine.open(coming.popleft())
        while stretches and stretches[0][0] <= t + AHEAD_S:
            engine.ignore(*stretches.popleft())
        while keys and keys[0].t <= t:
            yield from engine.push(keys.popleft())
        yield from engine.push(item)
    for race in coming:
        engine.open(race)
