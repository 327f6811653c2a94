from contextlib import closing

import numpy as np
import pytest
from support.fake_devices import wait_until

from flipper.devices import speaker as speaker_module
from flipper.devices.speaker import Speaker


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(speaker_module, "STALE_S", 60)
    monkeypatch.setattr(speaker_module, "RETRY_S", 0.2)


def hum(level, length_s=1.0):
    return np.full(round(48000 * length_s), level, np.float32)


def count_at(card, level):
    return int(np.isclose(card.played(), level, atol=0.01).sum())


def test_a_sound_is_played_whole_at_the_speakers_own_rate(card):
    card.plug("Speakers", speaker=True, rate=16000, channels=2)
    with closing(Speaker()) as speaker:
        speaker.play(hum(0.25, 0.25), 48000)
        wait_until(lambda: count_at(card, 0.25) and not card.played()[-100:].any())
        assert speaker.available
    assert count_at(card, 0.25) == pytest.approx(4000, abs=20)


def test_sounds_play_over_one_another(card):
    card.plug("Speakers", speaker=True, rate=8000)
    with closing(Speaker()) as speaker:
        speaker.play(hum(0.25, 100), 48000)
        speaker.play(hum(0.5, 100), 48000)
        wait_until(lambda: count_at(card, 0.75))


@pytest.mark.fault(23)
def test_with_no_speaker_play_goes_on_and_one_plugged_in_later_is_used(card):
    with closing(Speaker()) as speaker:
        for _ in range(100):
            speaker.play(hum(0.1, 0.01), 48000)
        assert not speaker.available
        speakers = card.plug("Speakers", speaker=True)
        wait_until(lambda: speaker.available)
        card.unplug(speakers)
        wait_until(lambda: not speaker.available)
        speaker.play(hum(0.1), 48000)


@pytest.mark.fault(23)
def test_a_sound_that_missed_its_moment_is_not_played_into_a_race(card, monkeypatch):
    monkeypatch.setattr(speaker_module, "STALE_S", 0.001)  # less than any process takes to start
    card.plug("Speakers", speaker=True, rate=8000)
    with closing(Speaker()) as speaker:
        speaker.play(hum(0.5), 48000)
        wait_until(lambda: len(card.played()) > 4000)
    assert not card.played().any()
