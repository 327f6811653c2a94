"""python -m bench.dials SCENE...: whether what Tuning's bars show is what a race counts, at each setting of the dials.

A scene is one of the `sounds` track, as `python -m bench sounds --build-only` leaves it. Each of its real actions is
taken by itself, as Tuning takes it, and is then the one deed of a race for one seat.
"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from bench.family.scripts import read_json
from flipper.devices.media import MediaFile
from flipper.engine import open_engine, rulings_over
from flipper.events import ACTIONS, Deed, Race, Verdict
from flipper.profile import Profile

SETTINGS = (0.01, 0.04, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99)
BEFORE_S, AFTER_S = 0.7, 0.6  # each race, round its action


def tally(scene: Path, setting: float) -> Counter[str]:
    truths = read_json(scene / "truth.json")
    races = [
        Race(number, truth["t"] - BEFORE_S, truth["t"] + AFTER_S, (truth["action"],), (0,), gentle=True)
        for number, truth in enumerate(truths)
    ]
    profile = replace(Profile.plain(1), sensitivity=dict.fromkeys(ACTIONS, setting))
    engine = open_engine(profile, sound=True, models=None)
    with MediaFile(scene / "sounds.wav") as media:
        rulings = [*rulings_over(engine, media, races), *engine.finish()]
    deeds, counts = [one for one in rulings if isinstance(one, Deed)], Counter(tries=len(races))
    for verdict in (one for one in rulings if isinstance(one, Verdict)):
        race = races[verdict.round]
        shown = any(deed.action in race.needs and race.reveal_s <= deed.t <= race.deadline_s for deed in deeds)
        won = verdict.winner is not None
        counts.update(past_the_line=shown, won=won, only_shown=shown and not won, only_won=won and not shown)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenes", nargs="+", type=Path)
    scenes = parser.parse_args().scenes
    for setting in SETTINGS:
        counts: Counter[str] = Counter()
        for scene in scenes:
            counts.update(tally(scene, setting))
        print(json.dumps({"dials": setting, **{name: int(count) for name, count in counts.items()}}), flush=True)


if __name__ == "__main__":
    main()
