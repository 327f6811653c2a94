from dataclasses import replace

import numpy as np
import pytest
from support.listening import RATE, make, record, take_of

from flipper.events import AudioBlock
from flipper.hearing.suppression import is_suppressed

pytestmark = pytest.mark.fault(9)


def block(samples):
    return AudioBlock(0.0, samples.astype(np.float32), RATE)


def takes(action, gain_at=lambda t: 1):
    plain = [take_of(action, make(action, seed, seed, lasts_s=0.6), seed=seed) for seed in range(3)]
    gains = np.float32(gain_at(np.arange(len(plain[0].clip.samples))[:, None] / RATE - 0.5))
    return [replace(take, clip=replace(take.clip, samples=take.clip.samples * gains)) for take in plain]


@pytest.mark.parametrize("noise_db", [30, 36, 55])
def test_a_plain_microphone_passes_even_if_somebody_talks(noise_db):
    assert not is_suppressed(block(record([], 2, noise_db=noise_db)), takes("clap") + takes("whistle"))
    assert not is_suppressed(block(record([(0.5, make("talk", lasts_s=0.7))], 2, noise_db=noise_db)))


def test_a_muted_or_missing_microphone_is_not_called_suppressed():
    assert not is_suppressed(block(np.zeros((RATE, 2))))
    assert not is_suppressed(block(np.zeros((0, 1))))


def test_a_gate_is_noticed():
    assert is_suppressed(block(np.zeros((RATE, 1))), takes("clap"))
    assert is_suppressed(block(record([(0.5, make("talk"))], 2, noise_db=-999, rt60_s=0)))


def test_a_room_that_is_too_still_to_be_true_is_noticed():
    assert is_suppressed(block(record([], 2) / 25), takes("clap"))


def test_a_cut_attack_is_noticed():
    assert is_suppressed(block(record([], 1)), takes("clap", lambda t: np.clip((t - 0.03) / 0.03, 0.01, 1)))


def test_a_whistle_that_is_taken_for_a_hum_is_noticed():
    assert is_suppressed(block(record([], 1)), takes("whistle", lambda t: np.where(t > 0.12, 0.1, 1)))
