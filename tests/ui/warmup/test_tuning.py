"""Each slider is dragged to both ends on the real screen, and the same sounds are played again."""

from dataclasses import replace

import numpy as np
import pytest
from support.warmup import RATE_HZ, heard_family, play

from flipper.events import ACTIONS, AudioBlock, Deed, Verdict
from flipper.people.family_folder import FamilyFolder
from flipper.profile import Profile
from flipper.simulator import sounds
from flipper.ui.warmup import flow
from flipper.ui.widgets.words import action_name
from flipper.warmup.plans import Plan, Turn

APART_S = 0.55
FADING_DB = (0, -15, -21, -26, -30, -34, -38)


class Replay:
    has_sound, has_picture = True, False

    def __init__(self, samples):
        self.length_s = len(samples) / RATE_HZ
        size = RATE_HZ // 10
        starts = range(0, len(samples), size)
        self._blocks = iter([[AudioBlock(at / RATE_HZ, samples[at : at + size], RATE_HZ)] for at in starts])

    def read(self):
        return next(self._blocks, None)

    def close(self):
        pass


def fading(action):
    """The action again and again, ever fainter, so that some are hard to be sure of."""
    rng = np.random.default_rng(0)
    parts = [
        (0.6 + APART_S * index, sounds.make(action, rng, index, rate=RATE_HZ) * 10 ** (gain_db / 20))
        for index, gain_db in enumerate(FADING_DB)
    ]
    return sounds.record(parts, parts[-1][0] + APART_S, rng, rate=RATE_HZ)


def slide(app, label, to_the_right):
    app.draw(visibly=False)
    slider = app.screen.controls.find(label)
    app.screen.controls.click(slider.box.at(0.99 if to_the_right else 0.45, 0.5))


def events_of(app, samples, label, to_the_right, kind):
    """The engine is already running when the slider moves, so this shows that it takes effect at once."""
    source, events = Replay(samples), []
    app.runtime.use(source)
    app.screen.enter()
    app.step(0)
    slide(app, label, to_the_right)
    show, app.screen.on_event = app.screen.on_event, lambda event: (events.append(event), show(event))
    app.run_until(lambda: app.runtime.now_s > source.length_s + 0.5, by_s=0.2)
    del app.screen.on_event
    return [event for event in events if isinstance(event, kind)]


def choose_player(app, seat):
    for _ in range(seat + 1):
        app.draw(visibly=False)
        app.screen.controls.find("Sensitivity for").nudge(1)


@pytest.mark.parametrize("action", ACTIONS)
def test_each_sensitivity_changes_what_is_detected(app, action):
    flow.begin(app, "tuning")
    deaf, keen = (
        [deed for deed in events_of(app, fading(action), action_name(action), up, Deed) if deed.action == action]
        for up in (False, True)
    )
    assert len(deaf) < len(keen)
    assert app.profile.sensitivity == {action: 0.99}


def test_one_players_sensitivity_changes_what_is_detected_of_theirs_and_lights_their_seat(app):
    app.evening.players.change(Profile.plain(1))
    flow.begin(app, "tuning")
    choose_player(app, 0)
    deaf, keen = (events_of(app, fading("clap"), "Clap", up, Deed) for up in (False, True))
    assert len(deaf) < len(keen)
    assert (app.profile.sensitivity, app.profile.players[0].sensitivity) == ({}, {"clap": 0.99})
    assert app.screen.lit[0][0] == keen[-1]


def test_sureness_turns_awards_into_photo_finishes(app):
    family = heard_family()
    app.evening.players.change(
        play(family, plan=Plan("check", (Turn(0, "clap", 2), Turn(1, "clap", 2)))).outcome.profile
    )
    start_s = family.reached_s
    for race, gap_s in enumerate((0.01, 0.04, 0.2)):
        family.do(start_s + 0.6 + 1.3 * race, race % 2, "clap")
        family.do(start_s + 0.6 + 1.3 * race + gap_s, 1 - race % 2, "clap")
    samples = np.concatenate([block.samples for block in family.until(start_s + 4.6)])
    flow.begin(app, "tuning")
    bold, careful = (
        [v.why for v in events_of(app, samples, "How sure I must be", up, Verdict)] for up in (False, True)
    )
    assert bold.count("first") > careful.count("first") and "photo_finish" in careful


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
