"""Each dial is moved on the real screen, and what its bar shows is held against what a race then counts."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from support.scripted_senses import engine_for, gesture, inputs, race, sound
from support.warmup import RATE_HZ, heard_family, play
from support.window import says

from flipper.engine import rulings_over
from flipper.events import ACTIONS, CLAP, RAISE_HAND, AudioBlock, Deed, Sound, Verdict
from flipper.people.family_folder import FamilyFolder
from flipper.profile import Profile, Room
from flipper.runtime.activity import Equipment
from flipper.screenshots.tuning_tour import answer_until
from flipper.sight.view import SightView
from flipper.simulator import sounds
from flipper.ui.app import App
from flipper.ui.warmup import flow
from flipper.ui.warmup.tuning import TuningScreen
from flipper.ui.widgets.words import action_name
from flipper.warmup.plans import Plan, Turn

TRIES_S = (1.0, 2.6, 4.2, 5.8)
FADING_DB = (0, -21, -30, -36)


class Replay:
    def __init__(self, items, sound=True):
        self.has_sound, self.has_picture, self.ended = sound, False, False
        self._items = iter(items)

    def read(self):
        self.ended = (item := next(self._items, None)) is None
        return None if self.ended else [item]

    def close(self):
        pass


def blocks_of(samples):
    size = RATE_HZ // 10
    return [AudioBlock(at / RATE_HZ, samples[at : at + size], RATE_HZ) for at in range(0, len(samples), size)]


def fading(action):
    """The action again and again, ever fainter, so that some are hard to be sure of."""
    rng = np.random.default_rng(0)
    parts = [
        (t, sounds.make(action, rng, index, rate=RATE_HZ) * 10 ** (gain_db / 20))
        for index, (t, gain_db) in enumerate(zip(TRIES_S, FADING_DB, strict=True))
    ]
    return blocks_of(sounds.record(parts, TRIES_S[-1] + 1.5, rng, rate=RATE_HZ))


def turn_dial(app, label, value):
    """By the mouse to one end, and from there by the arrow keys."""
    app.draw(visibly=False)
    app.screen.controls.click(app.screen.controls.find(label).box.at(0.99, 0.5))
    for _ in range(99 - round(100 * value)):
        app.draw(visibly=False)
        app.screen.controls.find(label).nudge(-1)
    app.step(0, draw=False)


def show(app, items, watch=lambda: None):
    """Plays them to the screen that is open, and gives the events that it got."""
    source, events = Replay(items), []
    app.runtime.use(source)
    app.screen.enter()
    app.step(0, draw=False)
    note, app.screen.on_event = app.screen.on_event, lambda event: (events.append(event), note(event))
    app.run_until(lambda: watch() or source.ended, by_s=0.2)
    del app.screen.on_event
    return events


def use_senses(monkeypatch, heard, seen):
    def open_engine(_, profile, listen_for):
        engine = engine_for(heard, seen, profile=profile, listen_for=listen_for)
        if engine.eye:
            engine.eye.view = SightView()
        return engine

    monkeypatch.setattr(Equipment, "open_engine", open_engine)


def choose_player(app, seat):
    for _ in range(seat + 1):
        app.draw(visibly=False)
        app.screen.controls.find("Sensitivity for").nudge(1)


def shown_to_count(app, action):
    """For each of the tries: whether the bar has a mark for it past the line."""
    bar = app.screen.bars[action]
    assert all(mark.counts == (mark.chance > bar.line) for mark in bar.marks)
    past_s = [tried.t for mark, tried in zip(bar.marks, app.screen.tries_on[action], strict=True) if mark.counts]
    return [any(-0.7 < at - t < 0.8 for at in past_s) for t in TRIES_S]


def won_in_races(app, action, items, seat):
    """The same tries again, each in a race of its own, with the dials as they now stand."""
    asked = race(action, seats=app.profile.seats, gentle=True)
    races = [replace(asked, number=n, reveal_s=t - 0.7, deadline_s=t + 0.8) for n, t in enumerate(TRIES_S)]
    engine = Equipment(True, None).open_engine(app.profile, ACTIONS)
    found = [*rulings_over(engine, items, races), *engine.finish()]
    winners = [one.winner for one in found if isinstance(one, Verdict)]
    assert set(winners) <= {seat, None}
    return [winner == seat for winner in winners]


@pytest.mark.parametrize("action", ACTIONS)
def test_what_each_bar_shows_of_real_sounds_is_what_a_race_then_counts(app, action):
    app.evening.players.change(Profile.plain(1))
    flow.begin(app, "tuning")
    show(app, items := fading(action))
    counted = []
    for dial in (0.01, 0.5, 0.99):
        turn_dial(app, action_name(action), dial)
        assert app.profile.sensitivity == {action: dial}
        assert shown_to_count(app, action) == won_in_races(app, action, items, 0)
        counted.append(sum(shown_to_count(app, action)))
    assert 0 == counted[0] < counted[1] <= counted[2]


@pytest.mark.parametrize("own", [False, True], ids=["the table's", "their own"])
@pytest.mark.parametrize("senses", ["heard", "seen", "both"])
def test_marks_change_sides_over_a_dials_whole_range_as_the_races_do(app, monkeypatch, senses, own):
    chances = {"heard": (0.06, 0.4, 0.8, 1.0), "seen": (0.08, 0.25, 0.7, 1.0), "both": (0.02, 0.05, 0.4, 1.0)}[senses]
    tries = list(zip(TRIES_S, chances, strict=True))
    heard = [sound(t, CLAP, 1, chance=chance) for t, chance in tries]  # the faintest gesture would not tell whose it is
    seen = [gesture(t, CLAP, 1, chance) for t, chance in tries]
    use_senses(monkeypatch, None if senses == "seen" else heard, None if senses == "heard" else seen)
    app.evening.players.change(replace(Profile.plain(3), room=Room(camera_lag_s=0.0)))
    flow.begin(app, "tuning")
    choose_player(app, 1) if own else None
    show(app, items := inputs(7.5))
    chances = [mark.chance for mark in app.screen.bars[CLAP].marks]
    dials = [0.01, *(round(1 - (low + high) / 2, 2) for low, high in pairwise(chances))]
    for counted, dial in enumerate(sorted([*dials, 0.99])):
        turn_dial(app, "Clap", dial)
        assert shown_to_count(app, CLAP) == won_in_races(app, CLAP, items, 1) == [n >= 4 - counted for n in range(4)]
    assert (app.profile.sensitivity, app.profile.players[1].sensitivity)[own] == {CLAP: 0.99}


def test_a_clap_fills_the_claps_bar_to_its_chance_and_leaves_the_slaps_empty(app):
    app.evening.players.change(Profile.plain(1))
    flow.begin(app, "tuning")
    fills = {action: set() for action in ACTIONS}

    def watch():
        for action, marks in fills.items():
            marks |= {app.screen.filled_to(action)} - {None}

    (deed,) = (one for one in show(app, fading(CLAP)[:20], watch) if isinstance(one, Deed))
    assert [(mark.chance, mark.counts) for mark in fills.pop(CLAP)] == [(deed.confidence, True)]
    assert says(app, f"{deed.confidence:.0%} sure") and app.screen.lit[0][0] == deed
    assert not any(mark.counts for marks in fills.values() for mark in marks) and not fills["slap"]


def test_sureness_turns_awards_into_photo_finishes(app):
    family = heard_family()
    app.evening.players.change(
        play(family, plan=Plan("check", (Turn(0, "clap", 2), Turn(1, "clap", 2)))).outcome.profile
    )
    start_s = family.reached_s
    for number, gap_s in enumerate((0.01, 0.04, 0.2)):
        family.do(start_s + 0.6 + 1.3 * number, number % 2, "clap")
        family.do(start_s + 0.6 + 1.3 * number + gap_s, 1 - number % 2, "clap")
    items = blocks_of(np.concatenate([block.samples for block in family.until(start_s + 4.6)]))
    flow.begin(app, "tuning")
    whys = []
    for dial in (0.5, 0.99):
        turn_dial(app, "How sure I must be", dial)
        verdicts = [one for one in show(app, items) if isinstance(one, Verdict) and one.why != "nobody"]
        marks = app.screen.sureness_bar.marks[-len(verdicts) :]
        assert [mark.counts for mark in marks] == [one.why == "first" and not one.close_call for one in verdicts]
        whys.append([verdict.why for verdict in verdicts])
    assert whys[0].count("first") > whys[1].count("first") and "photo_finish" in whys[1]


def test_reset_is_for_the_table_or_for_one_player_and_the_dials_are_saved(app):
    tuned = replace(app.profile.players[1], sensitivity={"clap": 0.9})
    app.evening.players.change(
        Profile((tuned, replace(tuned, name="Jo", colour="red")), sensitivity={"slap": 0.2}, sureness=0.6)
    )
    flow.begin(app, "tuning")
    app.click("Reset")
    choose_player(app, 1)
    app.click("Reset")
    app.click("Done")
    saved = FamilyFolder().load()
    assert (saved.sensitivity_of("slap"), saved.sureness) == (0.5, 0.8)
    assert [player.sensitivity for player in saved.players] == [{"clap": 0.9}, {}]


def hold_up_a_hand(app):
    app.run_for(1.7)
    app.screen.controls.choosing.hear(Deed(app.runtime.now_s, 0, RAISE_HAND), app.clock_s)
    app.step(draw=False)


@pytest.mark.slow
def test_a_table_mends_a_dial_that_shut_its_claps_out_with_no_key(app, monkeypatch):
    monkeypatch.setattr(App, "signals", (RAISE_HAND, CLAP))
    app.evening.players.change(replace(Profile.plain(2), sensitivity={CLAP: 0.01}))
    app.runtime.use(family := heard_family())
    flow.begin(app, "tuning")
    hold_up_a_hand(app)
    answer_until(app, family, lambda screen: screen.findings)
    assert says(app, "Clap: now") and says(app, "It was 1%")
    hold_up_a_hand(app)
    assert isinstance(app.screen, TuningScreen)
    for after_s, action in ((0.5, "laugh"), (2.5, CLAP)):
        family.do(family.reached_s + after_s, 0, action)
    app.run_for(3.5)
    assert [action for action, bar in app.screen.bars.items() for mark in bar.marks if mark.counts] == [CLAP]
    app.click("Done")
    assert FamilyFolder().load().sensitivity_of(CLAP) > 0.1


def tuned_for_slaps(app, monkeypatch, tries, noise):
    """The ear reports a slap of the next chance in each turn, and one of the chance `noise` during the noise."""
    use_senses(monkeypatch, [], None)
    app.evening.players.change(Profile.plain(3))
    app.runtime.use(Replay(inputs(40)))
    flow.begin(app, "tuning")
    app.step(draw=False)
    app.click("Tune")
    screen = app.screen
    for number, chance in zip((1, 2, 3, 4, 6), (*tries, noise), strict=True):
        app.run_until(lambda number=number: len(screen.steps) > number, by_s=0.2)
        heard = [Sound(app.runtime.now_s + 0.3, 0.001, {"slap": chance})] if chance else []
        app.runtime.inner.activity._engine.ear.waiting += heard
    app.run_until(lambda: screen.findings, by_s=0.2)


@pytest.mark.parametrize(
    ("tries", "noise", "words"),
    [
        ((0.3, 0.4, 0.25, 0.6), 0.05, "Slap: now"),
        ((0.999, 0.99, 0.999, 0.999), 0.85, "Slap: now"),
        ((0.99, 0.02, 0.99, 0.9), 0.1, "Slap: 50% is just right"),
    ],
    ids=["faint slaps", "a loud kitchen", "a missed turn"],
)
def test_the_dial_is_set_between_the_tries_and_the_noise(app, monkeypatch, tries, noise, words):
    tuned_for_slaps(app, monkeypatch, tries, noise)
    assert says(app, words)
    assert noise < 1 - app.profile.sensitivity_of("slap") < min(chance for chance in tries if chance > 0.02)
    app.click("Put it back")
    assert app.profile.sensitivity == {}


@pytest.mark.parametrize(
    ("tries", "words"), [((0.9, 0.6, 0.9, 0.9), "no setting tells it from"), ((0.9, 0, 0, 0.9), "I noticed too few")]
)
def test_it_says_when_no_setting_will_do_and_leaves_the_dial_alone(app, monkeypatch, tries, words):
    tuned_for_slaps(app, monkeypatch, tries, 0.7)
    assert says(app, words) and app.profile.sensitivity == {}
