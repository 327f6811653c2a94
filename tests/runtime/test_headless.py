"""Whole demos through the real pipeline, checked against what the family really did."""

import pytest
from support.script import tally

from flipper.errors import FlipperError
from flipper.events import Verdict
from flipper.recording.reader import read_recording
from flipper.recording.rejudging import rejudge
from flipper.runtime import headless
from flipper.sight.models import fetch_models
from flipper.simulator.cast import Demo
from flipper.table.happenings import GameOver

pytestmark = pytest.mark.slow


def played(demo, models, record=None):
    family = demo.family()
    return family, list(
        headless.play(demo, family, headless.warm_up(demo.profile, demo.plan, family, models), models, record)
    )


def assert_well_judged(family, events):
    counts = tally(family.acts, events)
    assert counts["right"] >= 4 and counts["right"] > counts.total() / 2
    assert counts["wrong"] <= counts.total() / 8
    assert [event.champions for event in events if isinstance(event, GameOver)][-1]


@pytest.fixture(scope="module")
def seen_and_heard(tmp_path_factory):
    try:
        models = fetch_models()
    except FlipperError as error:
        pytest.skip(str(error))
    folder = tmp_path_factory.mktemp("recordings")
    return (*played(Demo(), models, folder), folder, models)


def test_most_piles_go_to_whoever_was_really_first(seen_and_heard):
    assert_well_judged(*seen_and_heard[:2])


def test_judging_the_recording_again_gives_the_same_winners_but_for_one_near_the_threshold(seen_and_heard):
    """The film is lossy, so sight cannot see quite what it saw live. A recording by ear must match exactly."""
    _, events, folder, models = seen_and_heard
    recording, verdicts = read_recording(folder), [event for event in events if isinstance(event, Verdict)]
    pairs = zip(verdicts, rejudge(recording, recording.profile, models), strict=True)
    moved = [(old, new) for old, new in pairs if old.winner != new.winner]
    assert len(moved) <= 1
    for old, new in moved:
        assert "photo_finish" in (old.why, new.why)
        assert old.confidence == pytest.approx(recording.profile.sureness, abs=0.1)


def test_flip_flap_flop_is_played_to_its_end_by_ear():
    assert_well_judged(*played(Demo("flip-flap-flop", sight=False), None))
