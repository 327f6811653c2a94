"""What sight costs for 2, 4 and 6 seats, beside the plain way: MediaPipe's hands and faces on every whole frame.

python -m bench.speed [RACES]

The demo's puppets race at 720p and 30 fps. Every player does one of the four actions in every race, a race each 4 s.
Only the processor time of the looking is counted, on all threads. The plain way costs the same in every
race, so it sees only the first. The exit status is 1 if a target is missed.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import cv2
import mediapipe
import numpy as np
from mediapipe.tasks.python import BaseOptions, vision

from flipper.events import ACTIONS, Frame
from flipper.profile import Profile
from flipper.sight.eye import Eye
from flipper.sight.models import Models, fetch_models
from flipper.sight.nets import Nets, hand_bundle, hushed
from flipper.simulator.acts import act_of, reaction_s
from flipper.simulator.puppets import Puppet
from flipper.simulator.webcam import Webcam

WIDTH, HEIGHT, FPS = 1280, 720, 30
RACE_EVERY_S = 4
MOST_OF_PLAIN, MOST_SIX_OVER_FOUR = 0.15, 1.6

Look = Callable[[Frame], object]


def film(seats: int, races: int) -> Iterator[Frame]:
    rng = np.random.default_rng(0)
    webcam = Webcam(rng, [Puppet(rng, (WIDTH // seats, HEIGHT), True) for _ in range(seats)], (WIDTH, HEIGHT))
    webcam.rehearse(
        [
            act_of(rng, RACE_EVERY_S * race + 1 + reaction_s(rng), seat, ACTIONS[race % len(ACTIONS)])
            for race in range(races)
            for seat in range(seats)
        ]
    )
    return (Frame(index / FPS, webcam.shoot(index / FPS)) for index in range(races * RACE_EVERY_S * FPS))


@contextmanager
def plain_way(models: Models, seats: int, hands_found: list[int]) -> Iterator[Look]:
    """In video mode, MediaPipe's cheapest. A hand that it misses costs it nothing."""
    options = vision.HandLandmarkerOptions(
        BaseOptions(model_asset_buffer=hand_bundle(models)), vision.RunningMode.VIDEO, num_hands=2 * seats
    )
    with hushed(), vision.HandLandmarker.create_from_options(options) as hands, closing(Nets(models)) as nets:

        def look(frame: Frame) -> object:
            image = mediapipe.Image(mediapipe.ImageFormat.SRGB, cv2.cvtColor(frame.pixels, cv2.COLOR_BGR2RGB))
            hands_found.append(len(hands.detect_for_video(image, round(1000 * frame.t)).hand_landmarks))
            return [nets.mesh(frame.pixels, face) for face in nets.faces(frame.pixels)]

        yield look


def costs_ms(look: Look, frames: Iterator[Frame]) -> list[float]:
    costs = []
    for frame in frames:
        began_s = time.process_time()
        look(frame)
        costs.append(1000 * (time.process_time() - began_s))
    return costs


def main() -> int:
    races = int(sys.argv[1]) if sys.argv[1:] else 8
    models = fetch_models()
    ours, plain = {}, {}
    for seats in (2, 4, 6):
        with closing(Eye(Profile.plain(seats), models, equal_columns=False)) as eye:
            costs = costs_ms(eye.push, film(seats, races))
        hands_found: list[int] = []
        with plain_way(models, seats, hands_found) as look:
            plain[seats] = float(np.mean(costs_ms(look, film(seats, 1))))
        ours[seats] = float(np.mean(costs))
        line = {
            "seats": seats,
            "flipper_ms": ours[seats],
            "flipper_p99_ms": np.percentile(costs, 99),
            "flipper_cores": ours[seats] * FPS / 1000,
            "plain_ms": plain[seats],
            "plain_share_of_hands_found": np.mean(hands_found) / (2 * seats),
        }
        print(json.dumps({name: round(value, 2) for name, value in line.items()}), flush=True)
    of_plain, growth = ours[4] / plain[4], ours[6] / ours[4]
    print(json.dumps({"four_over_plain": round(of_plain, 3), "six_over_four": round(growth, 2)}))
    return int(of_plain > MOST_OF_PLAIN or growth > MOST_SIX_OVER_FOUR)


if __name__ == "__main__":
    sys.exit(main())
