import time
from contextlib import closing

import numpy as np
import pytest
from support.fake_devices import wait_until

from flipper.devices import speaker as speaker_module
from flipper.devices.mixer import Play, SetGains, decoded
from flipper.devices.speaker import Speaker
from flipper.events import AudioBlock
from flipper.voice.clips import Clip


@pytest.fixture(autouse=True)
def quick_to_retry(monkeypatch):
    monkeypatch.setattr(speaker_module, "RETRY_S", 0.2)


def hum(track, level, **how):
    return Play(track, (AudioBlock(0, np.full((48000, 1), level, np.float32), 48000),), **how)


def count_at(card, level):
    return int(np.isclose(card.played(), level, atol=0.01).sum())


def test_a_line_is_played_whole_at_the_speakers_own_rate(card):
    card.plug("Speakers", speaker=True, rate=16000, channels=2)
    call = Clip("speech", "flipper").path
    with closing(Speaker()) as speaker:
        wait_until(lambda: speaker.available)
        speaker.send(Play("speech", (call,)))
        wait_until(lambda: card.played().any() and not card.played()[-2000:].any())
    assert np.trim_zeros(card.played()) == pytest.approx(np.trim_zeros(decoded(call, 16000)), abs=1e-6)


@pytest.mark.fault(23)
def test_a_speaker_plugged_in_later_takes_up_the_music_and_the_volume_but_no_old_line(card):
    with closing(Speaker()) as speaker:
        for order in (SetGains({"music": 0.5}), hum("music", 0.5, loop=True), hum("speech", 0.6)):
            speaker.send(order)
        assert not speaker.available
        speakers = card.plug("Speakers", speaker=True)
        wait_until(lambda: count_at(card, 0.25) > 4000)
        assert card.played().max() < 0.26
        card.unplug(speakers)
        wait_until(lambda: not speaker.available)
        speaker.send(hum("speech", 0.1))


def test_the_sound_moves_to_a_television_that_is_plugged_in_later_but_only_when_it_may(card, monkeypatch):
    monkeypatch.setattr(speaker_module, "FOLLOW_EVERY_S", 0.1)
    card.plug("Speakers", speaker=True)
    with closing(Speaker()) as speaker:
        speaker.send(hum("music", 0.5, loop=True))
        wait_until(lambda: count_at(card, 0.5) > 4000)
        card.plug("Television", speaker=True, default=True, api="Windows WASAPI")
        wait_until(lambda: count_at(card, 0.5) > 60_000)
        assert "WASAPI" not in str(card.last_opened())
        wait_until(lambda: not speaker.available, lambda: speaker.follow_default() or time.sleep(0.02))
        wait_until(lambda: speaker.available)
        assert "WASAPI" in str(card.last_opened())
        before = count_at(card, 0.5)
        wait_until(lambda: count_at(card, 0.5) > before + 20_000)
