"""The dealer's own sound, through the real mixer and a late speaker into the microphone, and through the real ear."""

import json
from dataclasses import replace

import numpy as np
import pytest
from support.listening import make
from support.loudspeaker import FamilyBySpeaker
from support.window import says, tap

from flipper.dealer.timing import FALSE_START_BEFORE_S
from flipper.events import Deed, LockOut, Verdict
from flipper.profile import with_spoken_name
from flipper.screenshots.director import Director
from flipper.settings.options import SoundOptions, load_options, options_path
from flipper.settings.settings import Settings
from flipper.table.happenings import Awarded, RaceOpened
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.warmup.playing import WarmUpScreen
from flipper.warmup.plans import Plan, Turn, missing_actions


def seat(app, settings=None, **how):
    family = FamilyBySpeaker(app, **how)
    return family, Director(app, family.seats, settings or Settings(hands_only=True), family)


def name_everybody_with_a_clap(app):
    """The worst that the dealer could ever say."""
    players = tuple(with_spoken_name(player, make("clap").clip(-1, 1)) for player in app.profile.players)
    app.evening.players.change(replace(app.profile, players=players))


def listen_in(app, monkeypatch):
    events, poll = [], app.runtime.poll

    def noted():
        events.extend(news := poll())
        return news

    monkeypatch.setattr(app.runtime, "poll", noted)
    return events


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


@pytest.mark.slow
@pytest.mark.parametrize("late_s", [0, 0.3])
def test_the_dealer_is_silent_in_every_race_and_never_hears_itself(app, monkeypatch, late_s):
    family, director = seat(app, late_s=late_s)
    name_everybody_with_a_clap(app)
    events = listen_in(app, monkeypatch)
    app.click("Play")
    app.run_for(3)
    app.click("Start!")
    for winner in (0, 1, 0):
        director.win(winner)
    director.next_race()
    races = {opened.race.number: opened.race for opened in of(RaceOpened, events)}
    for verdict in of(Verdict, events):
        assert not family.speaker.air(races[verdict.round].reveal_s - FALSE_START_BEFORE_S, verdict.decided_at_s).any()
    assert [award.seat for award in of(Awarded, events)] == [0, 1, 0]
    assert [deed for deed in of(Deed, events) if deed.confidence < 1] == [] and not of(LockOut, events)
    said = family.speaker.played()
    assert said.count("flipper") >= 4 and sum("own" in each for each in said) >= 3


@pytest.mark.slow
@pytest.mark.parametrize("speaks", [True, False])
def test_in_the_menu_a_clap_marks_play_unless_it_is_the_dealers_own(app, speaks):
    family, _ = seat(app)
    name_everybody_with_a_clap(app)
    app.run_for(1.5)
    if speaks:
        app.speak("whistle_high", 0)
    else:
        family.do(family.reached_s + 0.4, 0, "clap")
    app.run_for(2)
    assert family.speaker.played("music") == ["menu"] and family.speaker.air(0.5, 1.5).any()
    assert isinstance(app.screen, MenuScreen) and (app.screen.controls.choosing.marked is None) == speaks


def test_the_sound_may_move_to_another_speaker_at_the_menu_and_not_in_a_game(app):
    family, director = seat(app, Settings())
    app.run_for(0.2)
    assert family.speaker.followed_s is not None
    app.click("Play")
    app.run_for(0.2)
    app.click("Start!")
    director.wait(lambda view: view.phase == "flip")
    family.speaker.followed_s = None
    app.run_for(1)
    assert family.speaker.followed_s is None


def test_the_rules_are_told_before_a_first_game_only(app):
    app.evening.remember()
    family, director = seat(app, Settings())
    app.click("Play")
    app.run_until(lambda: says(app, "When you see a fly, you clap!"), 4)
    app.click("Start!")
    director.wait(lambda view: view.phase == "flip")
    assert not any("bird" in each for each in family.speaker.played())  # they went on, so the dealer did too
    app.pop()
    app.evening.options.load()
    before = family.speaker.played()
    app.click("Play")
    app.run_for(0.5)
    assert director.view.phase == "ready" and family.speaker.played() == before


@pytest.mark.parametrize(
    ("chosen", "tracks"),
    [
        (SoundOptions(), {"music", "speech", "effects"}),
        (SoundOptions(voice=False), {"music", "effects"}),
        (SoundOptions(music=False), {"speech", "effects"}),
        (SoundOptions(mute=True), set()),
    ],
)
def test_what_is_turned_off_is_not_played_and_is_still_captioned(app, chosen, tracks):
    app.evening.options.change(sound=chosen)
    family, _ = seat(app)
    app.play("select")
    app.speak("say_name", 1)
    app.run_for(0.5)
    assert {track for track in ("music", "speech", "effects") if family.speaker.played(track)} == tracks
    assert family.speaker.air().any() == bool(tracks) and says(app, "Jill, say your name!")


def test_the_sound_page_changes_the_volume_at_once_and_is_kept(app):
    app.evening.remember()
    family, _ = seat(app)

    def level():
        app.click("Say something")
        start_s = app.runtime.now_s
        app.run_for(1.2)
        return np.abs(family.speaker.air(start_s + 0.4)).max()

    for label in ("Options", "Sound", "Music"):
        app.click(label)
    loud = level()
    app.click("Volume")
    tap(app, *["left"] * 9, "right", "right")
    app.run_for(0.5)
    assert 0.05 < level() / loud < 0.2
    app.click("Done")
    assert load_options(options_path()).sound == SoundOptions(music=False, volume=0.3)
    assert json.loads(options_path().read_text("utf-8"))["sound"]["volume"] == 0.3


@pytest.mark.slow
def test_a_beginner_is_told_aloud_why_they_lost_and_each_pile_is_announced_once(app):
    family, director = seat(app, Settings(hands_only=True, first_time=("birds",)))
    app.click("Play")
    app.click("Start!")
    while set((flip := director.next_race()).needs) != {"clap"}:
        app.run_for(0.4)
        director.press(1, *flip.needs)
        director.wait(lambda view: view.award)
    before = len(family.speaker.played()), len(family.speaker.played("effects"))
    app.run_for(0.4)
    director.press(0, "slap")
    director.press(1, *flip.needs)
    app.run_until(lambda: says(app, "Dad, wrong action!") or says(app, "Dad, not that one!"), 5)
    assert len(family.speaker.played()[before[0] :]) == 2
    assert family.speaker.played("effects")[before[1] :] == ["award"]


@pytest.mark.slow
def test_the_warm_up_is_spoken_and_the_dealer_takes_none_of_its_own_words_for_a_take(app):
    family, _ = seat(app)
    name_everybody_with_a_clap(app)
    app.push(screen := WarmUpScreen(app, Plan("warm_up", (Turn(0, "clap", 2), Turn(1, "clap", 2)), ("clap",))))
    answers, was_open = iter(["slap", "clap", "clap", "clap", "clap"]), False
    while app.screen is screen:
        assert app.clock_s < 60
        app.step(draw=False)
        if (is_open := screen.view.phase == "go") and not was_open:
            family.do(family.reached_s + 0.6, screen.view.turn.seat, next(answers))
        was_open = is_open
    said = family.speaker.played()
    assert said[:2] == ["quiet-please", "when-you-see-a-fly-you-clap"]
    assert "own" in said[2] and "try-again" in said[3] and "own" in said[4]
    assert next(answers, None) is None and not any(missing_actions(player, ["clap"]) for player in app.profile.players)
