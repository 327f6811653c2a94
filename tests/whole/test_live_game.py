"""Sound into a virtual microphone and paced video into the camera's path, through the processes of real play."""

import time
from contextlib import closing

import pytest
from support.fake_devices import wait_until
from support.needs import need, need_pulseaudio

from bench.live.room import living_room
from flipper.cli.common import load_models
from flipper.events import Verdict
from flipper.profile import Profile
from flipper.runtime.commands import BeginGame, LoadModels, OpenDevices
from flipper.runtime.process_link import ProcessLink
from flipper.runtime.snapshot import Failure, Restarted
from flipper.settings.settings import Durations, Settings
from flipper.table.commands import Start
from flipper.table.happenings import Awarded

# A busy machine may cost races, as photo finishes, and then more are played. It may never cost a wrong award.
MOST_S = 600
SEATS = 3
SETTINGS = Settings(
    hands_only=True,
    gentle=True,
    durations=Durations(party_s=3600, deal_s=0.5, most_wait_s=0.7, plain_flip_s=0.3, race_s=5, result_s=1),
)


@pytest.mark.slow
def test_the_piles_go_to_the_seats_that_were_first(monkeypatch):
    models = load_models()
    need(models, "the camera's models")
    need_pulseaudio()
    with living_room(SEATS) as room:
        for name, value in room.environment.items():
            monkeypatch.setenv(name, value)
        with closing(ProcessLink()) as runtime:
            runtime.send(LoadModels())
            runtime.send(OpenDevices(room.camera, (room.microphone,)))
            wait_until(lambda: not runtime.poll() and runtime.settled)
            runtime.send(BeginGame(Profile.plain(SEATS), SETTINGS, seed=1))
            wait_until(lambda: (runtime.poll(), runtime.snapshot.sight.faces == SEATS)[1])
            play(runtime, room)
            assert runtime.snapshot.status.microphones[0].name == "pulse"
            assert runtime.frame.pixels.shape == (360, 640, 3)


def play(runtime, room):
    """Until every seat has won a pile. In each race one seat is first, and its neighbour is half a second behind."""
    first_in, winners, verdicts = {}, set(), []
    deadline_s = time.monotonic() + MOST_S
    while len(winners) < SEATS:
        assert time.monotonic() < deadline_s, f"Only {winners} won a pile. The verdicts were {verdicts}"
        time.sleep(0.02)
        view = runtime.snapshot.view
        flip = view.flip
        if view.phase in ("ready", "paused", "over"):
            runtime.send(Start())
        elif view.phase == "flip" and flip.needs and flip.number not in first_in and runtime.now_s > flip.reveal_s:
            first, *others = sorted(flip.racers, key=lambda seat: seat in winners)
            first_in[flip.number] = first
            for count, action in enumerate(flip.needs):
                room.order(first, action, time.monotonic() + 0.4 + 0.8 * count)
            room.order(others[0], flip.needs[0], time.monotonic() + 0.1 + 0.8 * len(flip.needs))
        for event in runtime.poll():
            assert not isinstance(event, Failure | Restarted), event
            if isinstance(event, Verdict):
                verdicts.append(event.as_json())
            elif isinstance(event, Awarded):
                assert event.seat == first_in[event.number] and event.cards > 0, verdicts
                winners.add(event.seat)
