"""Whether the second evening is better than the first, and how much one mischievous overrule harms it.

python -m bench.learning SCENE...

A SCENE is a numbered folder of a race track, best of `long` or `long_stereo`. The first half of its races is the first
evening. The second half is judged with the warm-up's profile, and with what each of three tables taught the dealer.
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from bench import score
from bench.scenes import Json, read_json
from flipper.devices.media import MediaFile
from flipper.engine import open_engine, rulings_over
from flipper.events import Input, Race, Verdict, start_of
from flipper.formats.profile_file import load_profile, save_profile
from flipper.formats.rounds import read_rounds
from flipper.formats.script import read_script
from flipper.profile import Profile
from flipper.sight.models import Models, fetch_models
from flipper.table.happenings import Awarded, Corrected, RaceOpened
from flipper.warmup.in_play import PlayLearner
from flipper.warmup.script_host import calibrate_from

SETTLING_S = 3.0  # of the recording before the second evening, for the senses to find their levels
SHOWN = ("n", "right", "wrong", "photo_finish", "missed", "clear_right_hands", "clear_right_mouth")

Rulings = list[Awarded | Corrected]


def silent_table(verdict: Verdict, truth: Json) -> Rulings:
    """It takes every verdict as it comes."""
    return [] if verdict.winner is None else [Awarded(verdict.decided_at_s, verdict.round, verdict.winner, 1, "first")]


def honest_table(verdict: Verdict, truth: Json) -> Rulings:
    """It settles photo finishes and corrects wrong awards, unless the race was too close for people to tell."""
    rulings, winner = silent_table(verdict, truth), truth["winner"]
    if verdict.winner == winner or (truth["lead_s"] or 1) < score.CLEAR_LEAD_S:
        return rulings
    if verdict.why == "photo_finish":
        return [Awarded(verdict.decided_at_s, verdict.round, winner, 1, "picked")]
    return [*rulings, Corrected(verdict.decided_at_s, verdict.round, winner)] if rulings else []


@dataclass
class MischievousTable:
    """It is honest, but gives the first pile that was rightly awarded to the winner's neighbour."""

    done: bool = False

    def __call__(self, verdict: Verdict, truth: Json) -> Rulings:
        if self.done or verdict.winner is None or verdict.winner != truth["winner"]:
            return honest_table(verdict, truth)
        self.done, neighbour = True, (verdict.winner + 1) % len(verdict.chances)
        return [*silent_table(verdict, truth), Corrected(verdict.decided_at_s, verdict.round, neighbour)]


def first_evening(
    media: MediaFile, races: Sequence[Race], truths: list[Json], profile: Profile, models: Models | None
) -> tuple[dict[str, Profile], Counter[str]]:
    """What each table taught, and in how many races it taught anything."""
    tables: dict[str, Callable[[Verdict, Json], Rulings]] = {
        "silent": silent_table,
        "honest": honest_table,
        "mischievous": MischievousTable(),
    }
    lessons: Counter[str] = Counter()
    with closing(open_engine(profile, sound=True, models=models, equal_columns=True)) as engine:
        learners = {name: PlayLearner(profile, engine.evidence) for name in tables}

        def overheard(inputs: Iterable[Input]) -> Iterator[Input]:
            for item in inputs:
                for learner in learners.values():
                    learner.note_input(item)
                yield item

        evening = takewhile(lambda item: start_of(item) < races[-1].deadline_s + 1, media)
        for verdict in rulings_over(engine, overheard(evening), races):
            for name, table in tables.items() if isinstance(verdict, Verdict) else ():
                events = [RaceOpened(races[verdict.round]), verdict, *table(verdict, truths[verdict.round])]
                lessons[name] += learners[name].note_events(events)
    return {name: learner.profile for name, learner in learners.items()}, lessons


def second_evening(path: Path, races: Sequence[Race], profile: Profile, models: Models | None) -> list[Verdict]:
    """The profile goes through its file, as it does overnight."""
    with tempfile.TemporaryDirectory() as folder:
        save_profile(profile, Path(folder, "profile.toml"))
        profile = load_profile(Path(folder, "profile.toml"))
    with (
        MediaFile(path, from_s=races[0].reveal_s - SETTLING_S) as media,
        closing(open_engine(profile, sound=True, models=models, equal_columns=True)) as engine,
    ):
        rulings = [*rulings_over(engine, media, races), *engine.finish()]
    return [ruling for ruling in rulings if isinstance(ruling, Verdict)]


def measure(scenes: Sequence[Path]) -> list[Json]:
    pairs: dict[str, list[tuple[Json, Json]]] = defaultdict(list)
    lessons: Counter[str] = Counter()
    first_races = 0
    for scene in scenes:
        path, truths = next(scene.glob("races.*")), read_json(scene / "truth.json")
        races = read_rounds(scene / "rounds.json")[1]
        half = len(races) // 2
        with MediaFile(path.with_stem("warm-up")) as media:
            models = fetch_models() if media.has_picture else None
            warmed_up = calibrate_from(media, read_script(scene / "script.json"), models).profile
        with MediaFile(path) as media:
            taught, counts = first_evening(media, races[:half], truths, warmed_up, models)
        lessons, first_races = lessons + counts, first_races + half
        for name, profile in {"warm-up": warmed_up, **taught}.items():
            pairs[name] += [(v.as_json(), truths[v.round]) for v in second_evening(path, races[half:], profile, models)]
    return [
        {"taught_by": name, "races_that_taught": round(lessons[name] / first_races, 3)}
        | {figure: value for figure, value in score.races(judged).items() if figure in SHOWN}
        for name, judged in pairs.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.learning", description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path, metavar="SCENE")
    scenes = parser.parse_args().scenes
    for scene in scenes:
        if not (scene / "rounds.json").is_file():
            parser.error(f"{scene} has no rounds.json. Name a numbered folder of a race track.")
    for line in measure(scenes):
        print(json.dumps(line))


if __name__ == "__main__":
    main()
