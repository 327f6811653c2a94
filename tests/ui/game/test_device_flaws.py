"""What the family sees of a device that misleads, through the real screens."""

from dataclasses import replace

import pygame
import pytest
from support.warmup import heard_family, play
from support.window import Devices, says, tap

from flipper.devices.status import DeviceStatus, Status
from flipper.events import CLAP, Sound
from flipper.flaws import Flaw
from flipper.hearing.ear import Ear
from flipper.table.happenings import Notice
from flipper.ui.game.screen import GameScreen
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.warmup.plans import warm_up_plan


def seated(app, rig):
    """A game of two who have shown their claps."""
    family = heard_family(rig=rig)
    app.evening.players.change(profile := replace(app.profile, players=app.profile.plain(2).players))
    app.evening.players.change(play(family, profile, warm_up_plan(profile, [CLAP])).outcome.profile)
    app.runtime.use(family := heard_family(rig=rig))
    devices = Devices(app)
    app.push(GameScreen(app))
    app.run_for(0.3)
    tap(app, pygame.K_RETURN)
    return family, devices


def replug(app, devices):
    devices.status = Status(microphones=(DeviceStatus("unplugged", "Built-in", "It has stopped."),))
    app.run_for(0.3)
    devices.use_microphones(["Built-in"])
    app.run_for(0.3)


@pytest.mark.fault(38)
def test_with_no_camera_a_microphone_that_comes_back_swapped_is_measured_again(app):
    family, devices = seated(app, "stereo")
    read = family.read
    family.read = lambda: [replace(block, samples=block.samples[:, ::-1]) for block in read()]
    replug(app, devices)
    check = app.screen
    assert isinstance(check, WarmUpScreen) and says(app, "Clap once each")
    for _ in range(2):
        app.run_until(lambda: check.view.phase == "go")
        family.do(family.reached_s + 0.5, check.view.turn.seat, CLAP)
        app.run_until(lambda: check.view.phase != "go" or app.screen is not check)
    app.run_until(lambda: isinstance(app.screen, GameScreen) and app.screen.view)

    ear, until_s = Ear(app.profile), family.do(family.reached_s + 1, 0, CLAP).t + 1
    sounds = [one for block in family.until(until_s) for one in ear.push(block) if isinstance(one, Sound)]
    (clap,) = (one for one in sounds if sum(one.chances.values()) > 0.5)
    assert clap.bearing.by_place[0] > 0.9


def test_a_lone_microphone_that_comes_back_needs_no_check(app):
    replug(app, seated(app, "mono")[1])
    assert isinstance(app.screen, GameScreen)


def test_a_flaw_is_told_once_in_an_evening(app):
    seated(app, "mono")
    notice = Notice(0.0, Flaw.DUCKING.words, Flaw.DUCKING)
    app.screen.on_event(notice)
    assert says(app, "turns the microphone down")
    app.say("")
    app.screen.on_event(notice)
    assert not says(app, "turns the microphone down")
