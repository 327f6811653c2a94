import numpy as np
import pytest

from flipper.ui.art import sounds

each_effect = pytest.mark.parametrize("name", sounds.EFFECT_NAMES)


def test_the_call_is_over_before_a_flip_can_follow():
    assert len(sounds.effect("flipper")) <= 0.6 * sounds.RATE_HZ


def test_every_effect_has_its_own_sound_and_caption():
    assert len({sounds.effect(name).tobytes() for name in sounds.EFFECT_NAMES}) == 11
    assert len({sounds.caption(name) for name in sounds.EFFECT_NAMES} - {""}) == 11


@each_effect
def test_an_effect_is_audible_mono_that_does_not_clip(name):
    samples = sounds.effect(name)
    assert (samples.dtype, samples.ndim) == (np.float32, 1)
    assert 0.2 < np.abs(samples).max() < 1


@each_effect
def test_an_effect_swells_and_fades_unlike_a_slap_or_a_clap(name):
    level = np.abs(sounds.effect(name))
    edge = sounds.RATE_HZ // 200
    assert max(level[:edge].max(), level[-edge:].max()) < 0.1 * level.max()


@each_effect
def test_an_effect_is_neither_one_pure_tone_nor_noise(name):
    samples, size = sounds.effect(name), 2048
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    power = np.abs(np.fft.rfft(frames * np.hanning(size))) ** 2
    share = power / power.sum(axis=1, keepdims=True)
    assert max(np.convolve(frame, np.ones(5)).max() for frame in share) < 0.6
    assert share[:, np.fft.rfftfreq(size, 1 / sounds.RATE_HZ) > 6000].sum(axis=1).max() < 0.001
