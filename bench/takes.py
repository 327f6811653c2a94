"""What each take of the warm-up buys: the same races, judged after the first 0, 1, 2 or 3 takes of every action.

python -m bench.takes SCENE... [--takes 0 1 2 3]

A SCENE is a numbered folder of a race track. In place of one number, four such as 1221 are the takes of the slap, the
clap, the whistle and the toot.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bench.family.scripts import Json, read_json
from bench.tracks import score
from flipper.devices.media import MediaFile
from flipper.events import ACTIONS
from flipper.formats.profile_file import save_profile
from flipper.formats.script import Script, read_script
from flipper.offline import verdicts_on
from flipper.profile import Profile
from flipper.sight.models import fetch_models
from flipper.warmup.script_host import calibrate_from

SHOWN = ("n", "right", "wrong", "photo_finish", "missed")


def shortened(script: Script, takes: Mapping[str, int]) -> Script:
    asked: Counter[tuple[int, str]] = Counter()
    kept = []
    for prompt in script.prompts:
        asked[prompt.seat, prompt.action] += 1
        kept += [prompt] * (asked[prompt.seat, prompt.action] <= takes[prompt.action])
    return replace(script, prompts=tuple(kept))


def judged(scene: Path, takes: Mapping[str, int]) -> list[tuple[Json, Json]]:
    """Each race's verdict and truth."""
    script, races = shortened(read_script(scene / "script.json"), takes), next(scene.glob("races.*"))
    profile = Profile.plain(script.seats)
    if script.prompts:
        with MediaFile(races.with_stem("warm-up")) as media:
            profile = calibrate_from(media, script, fetch_models() if media.has_picture else None).profile
    with tempfile.TemporaryDirectory() as folder:
        save_profile(profile, path := Path(folder, "profile.toml"))
        verdicts = list(verdicts_on(races, scene / "rounds.json", path))
    truths = read_json(scene / "truth.json")
    return [(verdict.as_json(), truths[verdict.round]) for verdict in verdicts]


def figures(pairs: Sequence[tuple[Json, Json]]) -> Json:
    """Over all races, and then the share right of those that needed each action."""
    by_action = {action: [pair for pair in pairs if action in pair[1]["needs"]] for action in ACTIONS}
    whole = score.races(list(pairs))
    return {name: whole[name] for name in SHOWN} | {
        f"right_{action}": score.races(races)["right"] for action, races in by_action.items()
    }


def _takes(text: str) -> dict[str, int]:
    if not text.isdecimal() or len(text) not in (1, len(ACTIONS)):
        raise argparse.ArgumentTypeError("give one digit, or one for each of the four actions")
    return dict(zip(ACTIONS, map(int, text * len(ACTIONS)), strict=False))


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.takes", description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path, metavar="SCENE")
    parser.add_argument("--takes", nargs="+", type=_takes, default=[_takes(count) for count in "0123"])
    options = parser.parse_args()
    for scene in options.scenes:
        if not (scene / "rounds.json").is_file():
            parser.error(f"{scene} has no rounds.json. Name a numbered folder of a race track.")
    for takes in options.takes:
        pairs = [pair for scene in options.scenes for pair in judged(scene, takes)]
        print(json.dumps({"takes": takes, **figures(pairs)}), flush=True)


if __name__ == "__main__":
    main()
