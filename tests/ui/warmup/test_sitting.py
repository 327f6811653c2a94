import shutil
from dataclasses import replace
from pathlib import Path

import pygame
import pytest
from support.warmup import heard_family

from flipper.devices.status import DeviceStatus, Status
from flipper.events import ACTIONS
from flipper.formats.family_folder import FamilyFolder
from flipper.profile import Profile, Room
from flipper.simulator.players import play_along
from flipper.ui.menu import MenuScreen
from flipper.ui.warmup import flow
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.warmup.plans import with_shown

SAMPLE = Path(__file__).parents[2] / "samples" / "calibration-1"


class Devices:
    """What the screens ask of the live devices."""

    def __init__(self):
        self.status = Status()
        self.use_microphones(["Built-in"])

    def use_camera(self, name):
        self.status = replace(self.status, camera=DeviceStatus("fine", name))

    def use_microphones(self, names):
        self.status = replace(self.status, microphones=tuple(DeviceStatus("fine", name) for name in names))


def names(profile):
    return [player.name for player in profile.players]


def labels(app):
    app.draw()
    return {control.label for control in app.screen.controls.drawn}


def type_name(app, seat_label, name):
    app.click(seat_label)
    pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=name))
    app.step()
    app.click("Done")


def known(profile):
    return replace(profile, players=tuple(with_shown(player, ACTIONS) for player in profile.players))


def test_with_no_devices_a_family_still_sits_down_and_is_remembered(app):
    flow.begin(app, "sitting")
    app.click("Add a seat")
    type_name(app, "Seat 3", "Zoë")
    app.click("Zoë")
    app.click("purple")
    app.click("Move right ▶")
    app.click("Seat 1")
    app.click("Leave the table")
    app.click("Done")
    assert isinstance(app.screen, MenuScreen)
    assert [(player.name, player.colour) for player in FamilyFolder().load().players] == [
        ("Zoë", "purple"),
        ("Seat 2", "blue"),
    ]


def test_a_table_has_one_to_six_seats(app):
    flow.begin(app, "sitting")
    for button, seats in (("Add a seat", 6), ("One less", 1)):
        while button in labels(app):
            app.click(button)
        assert app.profile.seats == seats


def test_somebody_who_has_played_before_is_one_press_away(app):
    shutil.copytree(SAMPLE, app.profile_path)
    flow.begin(app, "sitting")
    app.click("Seat 2")
    app.click("Jill")
    assert names(app.profile) == ["Seat 1", "Jill"] and app.profile.players[1].learned


def test_a_name_that_is_taken_is_refused(app):
    flow.begin(app, "sitting")
    type_name(app, "Seat 1", "Jo")
    type_name(app, "Seat 2", "jo")
    assert "at the table already" in app.notice and names(app.profile) == ["Jo", "Seat 2"]


def test_a_broken_profile_is_named_and_left_alone_and_the_evening_goes_on(app):
    app.profile_path.mkdir()
    (app.profile_path / "room.toml").write_text("version = 1\nsurenes = 0.9")
    flow.begin(app, "sitting")
    app.click("Done")
    assert isinstance(app.screen, MenuScreen) and "room.toml, line 2" in app.notice
    assert (app.profile_path / "room.toml").read_text() == "version = 1\nsurenes = 0.9"


@pytest.mark.parametrize("presses", [["Skip"], ["Warm up!", "Skip the rest"]])
def test_nothing_stands_between_a_family_and_a_game(app, presses):
    app.feed.switch(heard_family())
    flow.begin(app, "sitting")
    for label in presses:
        app.click(label)
    app.run_until(lambda: isinstance(app.screen, MenuScreen), 0.5)


def test_known_people_are_checked_in_15_seconds(app):
    family = heard_family(3)
    app.feed.switch(family)
    app.profile = known(Profile.plain(3))
    flow.begin(app, "sitting")
    app.click("Quick check")
    screen = app.screen
    assert isinstance(screen, WarmUpScreen)
    play_along(family, lambda: screen.view)
    app.run_until(lambda: isinstance(app.screen, MenuScreen), 15, 0.1)
    assert {act.action for act in family.acts} == {"clap"}
    assert all(len(player.learned) > 1 for player in FamilyFolder().load().players)


def test_another_microphone_is_chosen_by_name_and_calls_for_the_whole_warm_up(app, monkeypatch):
    app.feed.switch(heard_family())
    app.devices = Devices()
    app.profile = replace(known(Profile.plain(2)), room=Room(microphones=("Built-in",)))
    for kind, found in (("cameras", []), ("microphones", [DeviceStatus("fine", "USB")])):
        monkeypatch.setattr(f"flipper.ui.warmup.devices.list_{kind}", lambda found=found: found)
    flow.begin(app, "sitting")
    assert "Quick check" in labels(app)
    app.click("Camera and microphone")
    _, microphone, *_ = app.screen.controls.drawn
    microphone.nudge(-1)
    app.click("Done")
    assert "Warm up!" in labels(app)
    app.click("Skip")
    assert FamilyFolder().load().room.microphones == ("USB",)
