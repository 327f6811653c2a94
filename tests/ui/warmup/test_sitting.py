import re
import shutil
from dataclasses import replace
from pathlib import Path

import pygame
import pytest
from support.warmup import heard_family
from support.window import Devices, says

from flipper.devices.status import DeviceStatus
from flipper.events import ACTIONS
from flipper.people.family_folder import FamilyFolder
from flipper.profile import Profile, Room
from flipper.screenshots import warm_up_tour
from flipper.sight.view import SeatSight, SightView
from flipper.simulator.players import play_along
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.warmup import flow
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.ui.warmup.sitting import SittingScreen
from flipper.warmup.measurements import with_shown

SAMPLE = Path(__file__).parents[2] / "samples" / "calibration-1"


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
    shutil.copytree(SAMPLE, FamilyFolder().folder)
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
    FamilyFolder().folder.mkdir()
    (FamilyFolder().folder / "room.toml").write_text("version = 1\nsurenes = 0.9")
    app.evening.players.load()
    flow.begin(app, "sitting")
    app.click("Done")
    assert isinstance(app.screen, MenuScreen) and "room.toml, line 2" in app.notice
    assert (FamilyFolder().folder / "room.toml").read_text() == "version = 1\nsurenes = 0.9"


@pytest.mark.parametrize("presses", [["Skip"], ["Warm up!", *["Skip"] * 2, "Skip the rest"]])
def test_nothing_stands_between_a_family_and_a_game(app, presses):
    app.runtime.use(heard_family())
    flow.begin(app, "sitting")
    for label in presses:
        app.click(label)
    app.run_until(lambda: isinstance(app.screen, MenuScreen), 0.5)


def test_known_people_are_checked_in_6_seconds(app):
    family = heard_family(3)
    app.runtime.use(family)
    app.evening.players.change(known(Profile.plain(3)))
    flow.begin_evening(app, None)
    app.click("Quick check")
    screen = app.screen
    assert isinstance(screen, WarmUpScreen)
    play_along(family, lambda: screen.view)
    app.run_until(lambda: isinstance(app.screen, MenuScreen), 6, 0.1)
    assert {act.action for act in family.acts} == {"clap"}
    assert all(len(player.learned) > 1 for player in FamilyFolder().load().players)


def test_another_microphone_is_chosen_by_name_and_calls_for_the_whole_warm_up(app, monkeypatch):
    app.runtime.use(heard_family())
    Devices(app)
    app.step()
    app.evening.players.change(replace(known(Profile.plain(2)), room=Room(microphones=("Built-in",))))
    for kind, found in (("cameras", []), ("microphones", [DeviceStatus("fine", "USB")])):
        monkeypatch.setattr(f"flipper.runtime.runtime.list_{kind}", lambda found=found: found)
    flow.begin_evening(app, None)
    assert "Quick check" in labels(app)
    app.click("Camera and microphone")
    _, microphone, *_ = app.screen.controls.drawn
    microphone.nudge(-1)
    app.click("Done")
    assert "Warm up!" in labels(app)
    app.click("Warm up!")
    app.run_until(lambda: app.screen.view.turn, 6, 0.1)
    assert app.screen.view.turn.action == "slap" and FamilyFolder().load().room.microphones == ("USB",)


def seat_family(app, *people):
    """They are known, and so is Gran, who is away."""
    table = known(Profile.plain(len(people) + 1))
    players = tuple(replace(one, name=name) for one, name in zip(table.players, (*people, "Gran"), strict=True))
    for seated in (players, players[:-1]):
        app.evening.players.change(replace(table, players=seated))
        app.evening.players.save()
    return players[-1]


def see_faces(app, monkeypatch, *across):
    def sight(screen):
        seats = [SeatSight((0, 1), (x - 0.05, 0.2, x + 0.05, 0.4)) for x in across[: app.profile.seats]]
        return SightView(0, tuple(seats), len(across))

    monkeypatch.setattr(SittingScreen, "sight", property(sight))


def acts_of_the_warm_up(app, family, label):
    warm_up_tour.answer_screens(app, family)
    app.click(label)
    app.run_until(lambda: isinstance(app.screen, MenuScreen), 40, 0.1)
    return [(act.seat, act.action) for act in family.acts]


def test_a_newcomer_warms_up_alone_in_the_seat_where_the_camera_sees_them(app, monkeypatch):
    app.runtime.use(family := heard_family(3))
    seat_family(app, "Ivy", "Dad")
    flow.begin(app, "sitting")
    see_faces(app, monkeypatch, 0.3, 0.7)
    for label in ("Add a seat", "Somebody new"):
        app.click(label)
    see_faces(app, monkeypatch, 0.25, 0.5, 0.75)
    warm_up_tour.type_name(app, "Sam", "big")
    assert names(app.profile) == ["Ivy", "Sam", "Dad"]
    assert acts_of_the_warm_up(app, family, "Warm up!") == [(1, action) for action in ("Sam", *ACTIONS)]


def test_somebody_who_returns_to_a_full_table_takes_a_place_keeps_their_animal_and_claps_alone(app, monkeypatch):
    app.runtime.use(family := heard_family(4))
    gran = seat_family(app, "Ivy", "Jack", "Mum", "Dad")
    flow.begin(app, "sitting")
    see_faces(app, monkeypatch, 0.2, 0.4, 0.6, 0.8)
    warm_up_tour.type_name(app, "gran")
    assert says(app, "Whose place does gran take?")
    app.click("Mum")
    assert names(app.profile) == ["Ivy", "Jack", "Gran", "Dad"] and app.profile.players[2].animal == gran.animal
    assert acts_of_the_warm_up(app, family, "Quick check") == [(2, "clap")]


def test_coming_and_going_can_be_chosen_from_the_seats(app):
    app.runtime.use(heard_family())
    seat_family(app, "Ivy", "Dad")
    flow.begin(app, "sitting")
    for label in ("Add a seat", "Gran", "One less", "Ivy"):
        app.run_for(0.1)
        next(one for one in app.screen.controls.choosing.shown.values() if one.label == label).take()
    assert names(app.profile) == ["Dad", "Gran"]


def test_a_mistake_in_one_persons_file_costs_nobody_else_anything(app):
    shutil.copytree(SAMPLE, folder := FamilyFolder().folder)
    jack = folder / "people" / "jack.toml"
    jack.write_text(re.sub(r'colour = "\w+"', 'colour = "pink"', jack.read_text()))
    before = {path: path.read_bytes() for path in folder.rglob("*.toml")}
    app.evening.players.load()
    assert "jack.toml" in app.notice
    flow.begin(app, "sitting")
    app.click("Done")
    assert {path: path.read_bytes() for path in folder.rglob("*.toml")} == before


@pytest.mark.parametrize("mark", ["\ufe0f", "\u200b", "\u200f"])
@pytest.mark.parametrize("rest", ["", "Ivy"])
def test_an_invisible_mark_in_a_name_is_drawn_without_harm(app, mark, rest):
    flow.begin(app, "sitting")
    type_name(app, "Seat 1", mark + rest)
    app.draw()
    odd = replace(app.profile.players[0], name=mark + rest, animal="none")
    app.evening.players.change(replace(app.profile, players=(odd, app.profile.players[1])))
    app.draw()
    assert says(app, mark + rest)


def test_enter_after_a_name_finishes_it(app):
    flow.begin(app, "sitting")
    app.click("Seat 1")
    warm_up_tour.type_name(app, "Mary Ann")
    assert isinstance(app.screen, SittingScreen) and names(app.profile) == ["Mary Ann", "Seat 2"]


def test_typed_names_fill_the_seats_from_the_left_of_the_screen_until_the_table_is_full(app):
    flow.begin(app, "sitting")
    for name in ("A", "B", "b", "C", "D", "E", "F", "G"):
        warm_up_tour.type_name(app, name)
    assert names(app.profile) == list("FEDCBA") and "full" in app.notice
    assert len({player.colour for player in app.profile.players}) == 6


def test_forgetting_somebody_leaves_their_name_in_none_of_the_familys_files(app, tmp_path):
    shutil.copytree(SAMPLE, FamilyFolder().folder)
    shutil.copy(SAMPLE.with_name("records-1.json"), FamilyFolder().folder / "records.json")
    app.evening.remember()
    app.evening.players.load()
    app.evening.options.change(handicaps_s={"Jill": 0.1, "Jack": 0.2})
    app.evening.options.save()
    flow.begin(app, "sitting")
    for label in ("Jill", "Forget me", "Yes, forget"):
        app.click(label)
    stored = " ".join(path.read_text("latin-1") for path in tmp_path.rglob("*") if path.is_file())
    assert "Jill" not in stored and "Jack" in stored
    assert app.profile.seats == FamilyFolder().load().seats and not app.notice
