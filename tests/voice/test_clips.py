"""The shipped recordings. What the speech recogniser heard is in their index, written as they were made."""

from pathlib import Path

import numpy as np
import pytest
from support.listening import RATE, actions, likely, listen, make, record

from flipper.devices.mixer import decoded
from flipper.rules.cards import ANIMALS
from flipper.simulator.sounds import at_level
from flipper.voice.clips import EFFECT_CAPTIONS, SPEECH_DB, Clip, active_level_db, index_of
from flipper.voice.lines import AND, LINES, NAME, SPEECHES, clip_name, phrases_of
from flipper.voice.timing import CALL_S


def test_every_phrase_and_animal_is_recorded_and_was_understood():
    phrases = {phrase for line in LINES.values() for wording in line for phrase in phrases_of(wording)} - {NAME}
    assert set(index_of("speech")) == {*map(clip_name, phrases), *ANIMALS, AND}
    assert [name for name, entry in index_of("speech").items() if "heard" not in entry] == []
    assert {line for speech in SPEECHES.values() for line in speech} <= set(LINES)
    assert set(index_of("effects")) == set(EFFECT_CAPTIONS)


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["speech", "effects", "music"])
def test_each_file_is_as_long_as_its_index_says_and_at_its_level(folder):
    clips = [Clip(folder, name) for name in index_of(folder)]
    assert sorted(Path(clips[0].path).parent.glob("*.opus")) == sorted(Path(clip.path) for clip in clips)
    for clip in clips:
        samples = decoded(clip.path, 48_000)
        under_db = SPEECH_DB - active_level_db(samples, 48_000)
        assert len(samples) / 48_000 == pytest.approx(clip.length_s, abs=0.01)
        assert abs(under_db) < 1 if folder == "speech" else 4 < under_db < 12, clip
        assert np.abs(samples).max() < 1


def test_the_call_is_short_in_either_form():
    assert max(Clip("speech", "flipper").length_s, Clip("effects", "flipper").length_s) <= CALL_S


def test_no_effect_is_heard_as_an_action():
    played = [decoded(Clip("effects", name).path, RATE) for name in EFFECT_CAPTIONS]
    starts_s = 0.5 + np.cumsum([0] + [len(effect) / RATE + 0.4 for effect in played])
    parts = [(t, at_level(effect, 72, RATE)) for t, effect in zip(starts_s, played, strict=False)]
    assert actions(listen(record(parts, starts_s[-1]))) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", ["menu", "champion"])
def test_the_music_is_no_action_and_hides_no_clap(name):
    music, claps_s = at_level(decoded(Clip("music", name).path, RATE), 70, RATE), (3.1, 7.77, 12.4)
    parts = [(0.5, music), *((t, make("clap", seed)) for seed, t in enumerate(claps_s))]
    heard = likely(listen(record(parts, len(music) / RATE + 1)))
    assert heard == [("clap", pytest.approx(t, abs=0.01)) for t in claps_s]
