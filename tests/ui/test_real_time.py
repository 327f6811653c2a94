"""What the players get when a device, the computer or the runtime's own process lets them down."""

import os
import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from support.fake_devices import wait_until
from support.needs import need
from support.window import Devices, labels, says

from flipper.cli.common import load_models
from flipper.devices.status import DeviceStatus
from flipper.events import AudioBlock, Gap, Press, Tick
from flipper.runtime import process_link
from flipper.runtime.loading import ModelLoader
from flipper.runtime.process_link import ProcessLink
from flipper.screenshots.director import Director
from flipper.settings.settings import Settings
from flipper.simulator.cast import BRISK
from flipper.simulator.family import Family
from flipper.table.commands import Start
from flipper.ui.app import App
from flipper.ui.game.screen import GameScreen

HANDS = Settings(hands_only=True, durations=replace(BRISK, plain_flip_s=0.2, most_wait_s=0.6, result_s=0.5, deal_s=0.2))
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="It needs POSIX signals.")


class Unpluggable(Family):
    plugged = True

    def read(self):
        items = super().read()
        if self.plugged:
            return items
        return [Gap(each.start_s, each.end_s) if isinstance(each, AudioBlock) else each for each in items] + [
            Tick(self.reached_s - 0.5)
        ]


def race(director, family, seat):
    flip = director.next_race()
    for count, action in enumerate(flip.needs):
        family.do(family.reached_s + 0.5 + 0.9 * count, seat, action)
    director.wait(lambda view: view.phase != "flip")
    return director.view.award and director.view.award.seat


def seen_table(app, family):
    models = load_models()
    need(models, "the camera's models")
    app.runtime.inner.loader = ModelLoader(models)
    director, devices = Director(app, 2, HANDS, family), Devices(app)
    app.click("Play")
    app.run_for(1)
    app.click("Start!")
    return director, devices


@pytest.mark.slow
def test_without_its_microphone_the_table_plays_on_by_sight_and_an_empty_room_pauses(app):
    director, devices = seen_table(app, family := Unpluggable(2, size=(480, 270), rate=16_000))
    family.plugged = False
    devices.status = replace(devices.status, microphones=(DeviceStatus("unplugged", words="It has stopped."),))
    app.run_until(lambda: "Play on without it" in labels(app))
    app.click("Play on without it")
    assert [race(director, family, seat) for seat in (1, 0)] == [1, 0]
    app.run_until(lambda: says(app, "Is anybody there?"), 90, 0.2)


def test_with_its_only_device_unplugged_everybody_gets_keys(app):
    director, devices = Director(app, 2, HANDS, family := Unpluggable(2, size=None, rate=16_000)), Devices(app)
    app.click("Play")
    app.click("Start!")
    family.plugged = False
    devices.status = replace(devices.status, microphones=(DeviceStatus("unplugged", words="It has stopped."),))
    devices.status = replace(devices.status, camera=DeviceStatus("off"))
    app.run_until(lambda: "Play on without it" in labels(app))
    app.click("Play on without it")
    assert app.evening.key_seats == {0, 1}
    director.win(1)
    assert director.view.award.seat == 1


def test_an_error_from_the_source_is_told_once_and_the_next_race_is_heard(app, caplog):
    family = Family(2, size=None, rig="mics", rate=16_000)
    director, read, errors = Director(app, 2, replace(HANDS, dealer_decides=True), family), family.read, [1, 2]
    app.click("Play")
    family.read = lambda: errors.pop() / 0 if errors else read()
    app.click("Start!")
    app.run_for(0.2)
    assert says(app, "Something went wrong") and len(caplog.records) == 1
    assert race(director, family, 1) is not None


@pytest.mark.slow
def test_a_computer_that_cannot_keep_up_says_so_and_recovers(app):
    director, _ = seen_table(app, family := Family(2, size=(480, 270), rate=16_000))
    governor = app.runtime.inner._governor
    note_work = governor.note_work
    governor.note_work = lambda start_s, end_s: note_work(end_s - 0.04, end_s)  # each turn takes all of its 40 ms
    app.run_until(lambda: says(app, "The computer is busy"), 5)
    assert race(director, family, 1) in (1, None)
    governor.note_work = note_work
    app.run_until(lambda: not app.snapshot.load.busy and director.view.phase == "paused", 90, 0.2)
    assert says(app, "Close other programs") and not says(app, "Is anybody there?")
    app.click("Play on")
    assert not says(app, "The computer is busy")
    director.wait(lambda view: view.phase == "flip")
    assert race(director, family, 1) == 1


def until(app, done):
    wait_until(lambda: app.step(0.01, draw=False) or done())


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("mishap", ["SIGKILL", "SIGSTOP"])
def test_if_the_runtime_dies_or_hangs_the_game_goes_on_from_the_last_pile(mishap, monkeypatch):
    with closing(ProcessLink()) as runtime, closing(App(runtime, (640, 360))) as app:
        app.evening.remember()
        app.evening.seed = 0
        app.evening.options.change(settings=replace(HANDS, durations=replace(HANDS.durations, race_s=60)))
        app.push(game := GameScreen(app))

        def win(seat):
            until(app, lambda: game.view and game.view.phase in ("ready", "paused"))
            runtime.send(Start())
            until(app, lambda: (flip := game.view.flip) and flip.needs and runtime.now_s > flip.reveal_s + 0.5)
            for place, action in enumerate(game.view.flip.needs):
                runtime.send(Press(runtime.now_s + 0.2 * place, seat, action))
            until(app, lambda: game.view.scoreboard[seat].piles)

        win(1)
        before = [seat.cards for seat in game.view.seats]
        with monkeypatch.context() as impatient:
            impatient.setattr(process_link, "HUNG_AFTER_S", 1)
            os.kill(runtime.process.pid, getattr(signal, mishap))
            until(app, lambda: "started it again" in app.notice)
        until(app, lambda: game.view)
        assert [seat.cards for seat in game.view.seats] == before
        win(0)
        assert [score.piles for score in game.view.scoreboard] == [1, 1]


@pytest.mark.slow
@posix_only
@pytest.mark.fault(7)
def test_quitting_does_not_wait_for_a_runtime_that_is_stuck(monkeypatch):
    monkeypatch.setattr(process_link, "CLOSING_S", 0.05)
    runtime = ProcessLink()
    os.kill(runtime.process.pid, signal.SIGSTOP)
    runtime.close()
    assert not runtime.process.is_alive()


@pytest.mark.slow
@posix_only
def test_killing_the_window_leaves_no_process_behind():
    program = (
        "from flipper.cli import main; from flipper.ui.app import App; step = App.step\n"
        "def tell(app, by_s): step(app, by_s); app.snapshot.status and print('open', flush=True)\n"
        "App.step = tell; main(['--camera', 'none'])"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, start_new_session=True) as window:
        assert b"open\n" in window.stdout
        assert len(living(window.pid)) > 1
        window.kill()
    wait_until(lambda: not living(window.pid))


def living(session):
    listed = subprocess.run(["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True, check=True).stdout
    return [line for line in map(str.split, listed.splitlines()) if int(line[0]) == session and line[1][0] != "Z"]
