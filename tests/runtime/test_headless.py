"""Whole demos through the real pipeline, checked against what the family really did."""

from dataclasses import replace
from fractions import Fraction

import av
import pytest
from support.script import tally

from flipper.errors import FlipperError
from flipper.events import Verdict
from flipper.recording.film import CLOCK_HZ, QUICK, USUAL_FPS, Film
from flipper.recording.reader import read_recording
from flipper.recording.rejudging import rejudge
from flipper.runtime import headless
from flipper.sight.models import fetch_models
from flipper.simulator.cast import Demo
from flipper.table.happenings import GameOver

pytestmark = pytest.mark.slow


class LosslessFilm(Film):
    """A real film is compressed, which may tip a close race. This one gives sight the very pixels that it saw live."""

    def __init__(self, path, shape, start_s):
        super().__init__(path, replace(shape, picture=None), start_s)
        self.shape, self._video = shape, self._media.add_stream("libx264rgb", USUAL_FPS, QUICK | {"crf": "0"})
        self._video.width, self._video.height = shape.picture
        self._video.pix_fmt, self._video.codec_context.time_base = "bgr24", Fraction(1, CLOCK_HZ)

    def _add_picture(self, picture):
        frame = av.VideoFrame.from_ndarray(picture.pixels, "bgr24")
        frame.pts, frame.time_base = round((picture.t - self.start_s) * CLOCK_HZ), Fraction(1, CLOCK_HZ)
        self._media.mux(self._video.encode(frame))


def played(demo, models, record=None):
    family = demo.family()
    return family, list(
        headless.play(demo, family, headless.warm_up(demo.profile, demo.plan, family, models), models, record)
    )


def assert_well_judged(family, events):
    counts = tally(family.acts, events)
    # Measured: 10 of 10 right with sight, and 8 of 8 by ear.
    assert counts["wrong"] == 0
    assert counts["right"] >= max(6, counts.total() - 2)
    assert [event.champions for event in events if isinstance(event, GameOver)][-1]


@pytest.fixture(scope="module")
def seen_and_heard(tmp_path_factory):
    try:
        models = fetch_models()
    except FlipperError as error:
        pytest.skip(str(error))
    folder = tmp_path_factory.mktemp("recordings")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("flipper.recording.film_writer.Film", LosslessFilm)
        return (*played(Demo(), models, folder), folder, models)


def test_most_piles_go_to_whoever_was_really_first(seen_and_heard):
    assert_well_judged(*seen_and_heard[:2])


def test_judging_the_recording_again_gives_the_same_winners(seen_and_heard):
    _, events, folder, models = seen_and_heard
    recording, verdicts = read_recording(folder), [event for event in events if isinstance(event, Verdict)]
    again = list(rejudge(recording, recording.profile, models))
    assert [(one.round, one.winner) for one in again] == [(one.round, one.winner) for one in verdicts]


def test_flip_flap_flop_is_played_to_its_end_by_ear():
    assert_well_judged(*played(Demo("flip-flap-flop", sight=False), None))
