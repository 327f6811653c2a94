"""A computer that falls behind, or stands still, loses no sound and blames no device."""

import multiprocessing
import os
import pickle
import signal
import time

import pytest
from support.fake_devices import only, read_until, report_devices, wait_until

from flipper.devices.live import LiveDevices
from flipper.devices.microphone import list_microphones
from flipper.errors import BadInput
from flipper.events import AudioBlock, Frame

SPAWN = multiprocessing.get_context("spawn")


@pytest.fixture
def game():
    ours, theirs = SPAWN.Pipe()
    process = SPAWN.Process(target=report_devices, args=(theirs,))
    yield process, ours
    process.kill()
    process.join()


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="this system cannot suspend a process")
def test_a_process_that_stood_still_for_seconds_gets_all_its_sound_and_blames_nothing(card, game):
    card.plug("Built-in")
    process, reports = game
    process.start()
    heard_s, _, _ = reports.recv()
    os.kill(process.pid, signal.SIGSTOP)
    time.sleep(4)
    os.kill(process.pid, signal.SIGCONT)
    until_s = heard_s + 6
    while heard_s < until_s:
        heard_s, gaps, status = reports.recv()
        assert not gaps and not status.notices


@pytest.mark.slow
def test_few_frames_are_not_blamed_on_the_light_while_the_reader_is_behind(webcams):
    webcams.plug("Starved", frames_per_s=15)
    with LiveDevices(None, ["none"]) as devices:
        frames = []
        while len(frames) < 35:
            time.sleep(0.15)
            frames += only(Frame, devices.read())
            assert devices.status.camera.state in ("opening", "fine")
        read_until(devices, lambda _: devices.status.camera.state == "poor")


@pytest.mark.parametrize("hangs", [False, True], ids=["recording", "driver hangs"])
def test_the_sound_process_ends_when_the_game_is_killed(card, game, hangs):
    card.plug("Built-in", hangs=hangs)
    process, _ = game
    process.start()
    wait_until(card.is_opened)
    process.kill()
    wait_until(card.is_let_go)


def test_what_the_window_is_told_can_be_sent_to_it(card):
    card.plug("Built-in")
    with LiveDevices("none") as devices:
        read_until(devices, lambda items: only(AudioBlock, items))
        told = devices.status, list_microphones()
    assert pickle.loads(pickle.dumps(told)) == told
    with pytest.raises(BadInput, match="^Choose another.$"):
        raise pickle.loads(pickle.dumps(BadInput("Choose another.")))
