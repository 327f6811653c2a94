"""Two whole evenings, live: `flipper` in its real window, from launch through the warm-up to a champion, and again.

python -m bench.evening --corpus DIR [--party-s SECONDS] [--waits N] [--own-cards]

It needs what `bench.live` needs, and the folder `makehuman` beside the corpus. Four lively players, drawn beforehand,
make the corpus's real sounds, and type nothing but their names and ages.
"""

import argparse
import json
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bench.live.card_guests import CardGuests
from bench.live.clips import SEATS, SIZE
from bench.live.guests import GIVE_UP_S, Guests
from bench.live.room import LivingRoom, living_room
from flipper import cli
from flipper.ui import launch
from flipper.ui.app import App
from flipper.ui.widgets.choosing import Choosing, Option

FPS = 30


class WatchedApp(App):
    def __init__(self, *arguments: Any, guests: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.guests: Guests = guests(self)

    def step(self, by_s: float, *, draw: bool = True) -> None:
        super().step(by_s, draw=draw)
        if self.screens:
            self.guests.look()

    def _on_news(self, event: object) -> None:
        self.guests.hear(event)
        super()._on_news(event)


def one_evening(
    family: type[Guests], room: LivingRoom, launched_s: float, party_s: float, waits: int
) -> dict[str, Any]:
    seated: list[Guests] = []
    take = Choosing._take

    def seat(app: App) -> Guests:
        seated.append(family(app, room, launched_s, party_s, waits))
        return seated[0]

    def watched_take(choosing: Choosing, option: Option) -> None:
        seated[0].note_choice(option.label, usual=option.usual)
        take(choosing, option)

    with patch.object(launch, "App", partial(WatchedApp, guests=seat)), patch.object(Choosing, "_take", watched_take):
        cli.main(["--camera", room.camera, "--mic", room.microphone])
    return seated[0].figures()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--party-s", type=float, default=180, help="the length of each game")
    parser.add_argument("--waits", type=int, default=10, help='how often in each somebody holds up a hand for "Wait!"')
    parser.add_argument("--own-cards", action="store_true", help="one evening with any deck, flipped at their own pace")
    options, evenings = parser.parse_args(), {}
    family, names = (CardGuests, ("first",)) if options.own_cards else (Guests, ("first", "second"))
    with living_room(SEATS, SIZE, FPS, options.corpus.resolve()) as room, tempfile.TemporaryDirectory() as home:
        os.environ.update(room.environment, FLIPPER_HOME=home)
        for evening in names:
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:  # a new process, as a real launch is
                played = pool.submit(one_evening, family, room, time.monotonic(), options.party_s, options.waits)
                evenings[evening] = played.result()
            print(evening, evenings[evening], flush=True)
            if evenings[evening]["champions"] is None:
                raise SystemExit(f"The {evening} evening had no champion after {GIVE_UP_S} s: {evenings}")
    print(json.dumps(evenings))


if __name__ == "__main__":
    main()
