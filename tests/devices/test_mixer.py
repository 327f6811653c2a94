import numpy as np
import pytest

from flipper.devices.mixer import MUSIC_UNDER_SPEECH, Mixer, Play, SetGains, Stop
from flipper.events import AudioBlock

RATE, BLOCK = 8000, 80


def hum(level, length_s=1.0):
    return AudioBlock(0, np.full((round(RATE * length_s), 1), level, np.float32), RATE)


def mixed(mixer, start_s, end_s):
    firsts = range(round(start_s * RATE), round(end_s * RATE), BLOCK)
    return np.concatenate([mixer.mix(BLOCK, first / RATE) for first in firsts])


@pytest.fixture
def mixer():
    return Mixer(RATE, lambda work: work())


def test_parts_follow_one_another_and_tracks_sound_together(mixer):
    mixer.obey(Play("speech", (hum(0.1, 0.1), hum(0.2, 0.1))), 0)
    mixer.obey(Play("effects", (hum(0.4, 0.3),)), 0)
    assert mixed(mixer, 0, 0.4) == pytest.approx(np.repeat([0.5, 0.6, 0.4, 0], 800))


@pytest.mark.fault(23)
def test_a_sound_that_begins_late_is_not_played_into_a_race():
    decoding = []
    mixer = Mixer(RATE, decoding.append)
    mixer.obey(Play("speech", (hum(0.5, 0.45),), most_s=0.5), 0)
    assert not mixed(mixer, 0, 0.3).any()
    decoding.pop()()
    assert mixed(mixer, 0.3, 0.5).max() == 0.5 and not mixed(mixer, 0.5, 1).any()


def test_a_stop_is_quick_makes_no_click_and_leaves_the_other_tracks(mixer):
    mixer.obey(Play("speech", (hum(0.5),)), 0)
    mixer.obey(Play("effects", (hum(0.1),)), 0)
    before = mixed(mixer, 0, 0.1)
    mixer.obey(Stop("speech"), 0.1)
    after = mixed(mixer, 0.1, 0.2)
    assert after[240:] == pytest.approx(0.1) and np.abs(np.diff([*before, *after])).max() < 0.01


def test_music_loops_follows_the_volume_and_makes_way_for_speech(mixer):
    mixer.obey(Play("music", (hum(0.9, 0.03),), loop=True), 0)
    mixer.obey(Play("music", (hum(0.4, 0.03),), loop=True), 0)
    assert mixed(mixer, 0, 0.5)[400:] == pytest.approx(0.4)
    mixer.obey(SetGains({"music": 0.5}), 0.5)
    assert mixed(mixer, 0.5, 1)[-1] == pytest.approx(0.2)
    mixer.obey(Play("speech", (hum(0, 0.5),)), 1)
    assert mixed(mixer, 1, 1.4)[-1] == pytest.approx(0.2 * MUSIC_UNDER_SPEECH)
    assert mixed(mixer, 1.4, 2)[-1] == pytest.approx(0.2)
