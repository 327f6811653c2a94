"""How long a flip takes, from one reveal to the next: `python -m bench.pace [--no-camera] SEED...`.

Each seed is one game of `flipper demo`, through the whole pipeline, at the usual pace. A slap-off is no flip of its
own: its time, and its photo finish's, count against the flip that was disputed.
"""

import argparse
import json
from itertools import pairwise
from statistics import fmean

from flipper.cli.common import load_models
from flipper.events import Verdict
from flipper.runtime import headless
from flipper.simulator.cast import Demo
from flipper.table.happenings import Flipped


def measure(demo: Demo) -> dict[str, object]:
    family, models = demo.family(), load_models() if demo.sight else None
    profile = headless.warm_up(demo.profile, demo.plan, family, models)
    events = list(headless.play(demo, family, profile, models))
    flips = [event for event in events if isinstance(event, Flipped) and not event.slap_off]
    verdicts = {event.round: event for event in events if isinstance(event, Verdict)}
    by_end: dict[str, list[float]] = {"plain": [], "first": [], "photo_finish": [], "nobody": []}
    for flip, following in pairwise(flips):
        by_end[verdicts[flip.number].why if flip.number in verdicts else "plain"].append(
            following.reveal_s - flip.reveal_s
        )
    raced_s = [verdicts[flip.number].decided_at_s - flip.reveal_s for flip in flips[:-1] if flip.number in verdicts]
    whole_s = flips[-1].reveal_s - flips[0].reveal_s
    return {
        "seed": demo.seed,
        "flips": len(flips) - 1,
        "mean_s": round(whole_s / (len(flips) - 1), 2),
        "longest_plain_s": round(max(by_end["plain"], default=0.0), 2),
        "racing_share": round(sum(raced_s) / whole_s, 2),
        **{end: {"flips": len(all_s), "mean_s": round(fmean(all_s), 2)} for end, all_s in by_end.items() if all_s},
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.pace", description=__doc__)
    parser.add_argument("seeds", nargs="+", type=int)
    parser.add_argument(
        "--no-camera", action="store_true", help="the demo as it is where the camera's models are missing"
    )
    options = parser.parse_args()
    for seed in options.seeds:
        print(json.dumps(measure(Demo(seed=seed, sight=not options.no_camera))), flush=True)


if __name__ == "__main__":
    main()
