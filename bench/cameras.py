"""What 1080p and 60 frames a second would buy, at a table of six, where faces are smallest. Prints JSON.

The same moments are drawn once, and shrunk or thinned. The networks know no more than 40 frames a second, so at 60 two
eyes take turns, and a deed's time is the mean of theirs.
"""

import argparse
import json
from contextlib import ExitStack, closing
from pathlib import Path

import cv2
import numpy as np

from bench.clips import USUAL_FOLDER
from bench.family.acting import LIVELY
from bench.family.makehuman import makehuman_in
from bench.family.table_camera import TableCamera
from flipper.events import ACTIONS, HAND_ACTIONS, Forming, Frame, Gesture
from flipper.profile import Profile
from flipper.sight.eye import Eye, Seen
from flipper.sight.models import fetch_models
from flipper.simulator.acts import Act, act_of

SEATS, RACE_S = 6, 3.2
CAMERAS = {"720p30": [(720, 0)], "1080p30": [(1080, 0)], "720p60": [(720, 0), (720, 1)]}  # each eye's height and turn


def error_s(act: Act, true_s: float, seen: list[Seen]) -> float | None:
    kind, within_s = (Gesture, 0.08) if act.action in HAND_ACTIONS else (Forming, 0.12)
    own = (one for one in seen if isinstance(one, kind) and one.seat == act.seat)
    sure = (one for one in own if (one.pursing if isinstance(one, Forming) else one.chances.get(act.action, 0)) > 0.5)
    return next((one.t - true_s for one in sure if abs(one.t - true_s) < within_s), None)


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.cameras", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=USUAL_FOLDER, help="with `makehuman` beside it")
    parser.add_argument("--tables", type=int, default=3)
    parser.add_argument("--races", type=int, default=3, help="at each table")
    options = parser.parse_args()
    errors_s: dict[tuple[str, str], list[float | None]] = {}
    for table in range(options.tables):
        rng, reveals = np.random.default_rng([table, SEATS]), [1.3 + RACE_S * race for race in range(options.races)]
        habits = {**LIVELY, "pursed": 0}
        camera = TableCamera(rng, makehuman_in(options.corpus.parent / "makehuman"), SEATS, "row", habits, (1920, 1080))
        acts = [
            act_of(rng, t + rng.uniform(0.6, 0.9), seat, str(rng.choice(ACTIONS)))
            for t in reveals
            for seat in range(SEATS)
        ]
        camera.lag_s = 0
        camera.rehearse(acts, reveals)
        stamps_s = np.concatenate([np.arange(reveal - 0.2, reveal + 1.1, 1 / 60)[:78] for reveal in reveals])
        seen: dict[tuple[int, int], list[Seen]] = {eye: [] for eyes in CAMERAS.values() for eye in eyes}
        with ExitStack() as stack:
            eyes = {key: stack.enter_context(closing(Eye(Profile.plain(SEATS), fetch_models()))) for key in seen}
            for index, picture in enumerate(camera.pictures(stamps_s)):
                for height, turn in (key for key in seen if key[1] == index % 2):
                    pixels = cv2.resize(picture, (height * 16 // 9, height), interpolation=cv2.INTER_AREA)
                    seen[height, turn] += eyes[height, turn].push(Frame(float(stamps_s[index]), pixels))
        for act, (name, own) in ((act, one) for act in acts for one in CAMERAS.items()):
            halves_s = [start_s for start_s, _, _ in camera.players[act.seat].mouth.shapes if start_s < act.t]
            true_s = act.t if act.action in HAND_ACTIONS else halves_s[-1]
            found = [error for key in own if (error := error_s(act, true_s, seen[key])) is not None]
            errors_s.setdefault((name, "hands" if act.action in HAND_ACTIONS else "lips"), []).append(
                np.mean(found) if found else None
            )
    for (name, part), errors in sorted(errors_s.items()):
        timed_ms = [1000 * abs(error) for error in errors if error is not None]
        print(
            json.dumps(
                {
                    "camera": name,
                    "of": part,
                    "n": len(errors),
                    "seen": len(timed_ms),
                    "error_ms": round(np.mean(timed_ms), 1),
                }
            )
        )


if __name__ == "__main__":
    main()
