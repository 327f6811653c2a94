import numpy as np
import pytest

from flipper.simulator.sounds import FULL_SCALE_DB, LEVELS_DB, make, record

RATE = 16_000


def take(sound, seed, voice=0, **how):
    return make(sound, np.random.default_rng(seed), voice, rate=RATE, **how)


def peak_hz(samples):
    return np.abs(np.fft.rfft(samples, RATE)).argmax()


@pytest.mark.parametrize("sound", LEVELS_DB)
def test_a_sound_is_seeded_and_at_its_usual_loudness(sound):
    samples = take(sound, 1)
    assert np.array_equal(samples, take(sound, 1))
    assert not np.array_equal(samples, take(sound, 2))
    loudest = np.convolve(samples**2, np.full(RATE // 20, 20 / RATE)).max()
    assert 10 * np.log10(loudest) + FULL_SCALE_DB == pytest.approx(LEVELS_DB[sound], abs=0.1)


def test_players_differ_more_than_their_takes_do():
    octaves = np.log2([[peak_hz(take("whistle", seed, voice)) for seed in range(4)] for voice in range(6)])
    assert octaves.mean(axis=1).std() > 3 * octaves.std(axis=1).mean()


def test_a_whistle_can_be_asked_to_go_high():
    assert peak_hz(take("whistle", 0, pitch_hz=2500)) == pytest.approx(2500, rel=0.15)


def test_a_sound_reaches_the_microphone_when_it_is_made():
    samples = record([(0.25, take("clap", 0))], 0.5, np.random.default_rng(0), rate=RATE)
    assert samples.shape == (RATE // 2, 1)
    assert np.argmax(np.abs(samples) > 0.01) / RATE == pytest.approx(0.25, abs=0.001)
