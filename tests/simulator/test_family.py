import numpy as np
import pytest

from flipper.devices.media import MediaFile
from flipper.events import AudioBlock, Frame
from flipper.simulator import speech
from flipper.simulator.family import Family

RATE = 16_000
SMALL = (320, 180)


def heard(items):
    return np.concatenate([item.samples for item in items if isinstance(item, AudioBlock)])


def frames(items):
    return [item for item in items if isinstance(item, Frame)]


def scene(seed, *acts, end_s=1.6, **options):
    family = Family(2, seed, **{"size": SMALL, "rate": RATE, **options})
    for act in acts:
        family.do(*act)
    return family, family.until(end_s)


def loudest_hz(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def test_the_same_seed_gives_the_same_sound_and_pictures_and_another_does_not():
    first, again, other = (scene(seed, (0.5, 0, "clap"), end_s=0.8)[1] for seed in (4, 4, -4))
    assert np.array_equal(heard(first), heard(again))
    assert np.array_equal(frames(first)[-1].pixels, frames(again)[-1].pixels)
    assert not np.array_equal(heard(first), heard(other))
    assert not np.array_equal(frames(first)[-1].pixels, frames(other)[-1].pixels)


@pytest.mark.parametrize("action", ["slap", "clap", "whistle", "raspberry", "hiss", "flip_flap", "tweet", "moo"])
def test_a_sound_begins_at_its_time(action):
    quiet, loud = (heard(scene(1, *acts, size=None)[1]) for acts in ([], [(0.613, 1, action)]))
    assert np.flatnonzero(loud != quiet)[0] / RATE == pytest.approx(0.613, abs=0.005)
    assert np.abs(loud).max() > 10 * np.abs(quiet).max()


@pytest.mark.parametrize("action", ["raise_hand", "feint"])
def test_a_held_up_hand_and_a_feint_are_seen_in_their_seat_and_not_heard(action):
    still, moving = (scene(1, *acts, end_s=1.1)[1] for acts in ([], [(0.8, 1, action)]))
    changed = np.any(frames(still)[-2].pixels != frames(moving)[-2].pixels, axis=(0, 2))
    assert changed[SMALL[0] // 2 :].any() and not changed[: SMALL[0] // 2].any()
    assert np.array_equal(heard(still), heard(moving))


def test_the_camera_shows_a_slap_one_lag_late():
    (family, still), (_, slapped) = (scene(2, *acts, fps=60, end_s=0.9) for acts in ([], [(0.6, 0, "slap")]))
    pairs = zip(frames(still), frames(slapped), strict=True)
    shaken_s = next(one.t for one, other in pairs if np.any(one.pixels[:, -20:] != other.pixels[:, -20:]))
    assert family.camera_lag_s >= 0.03
    assert 0 < shaken_s - 0.6 - family.camera_lag_s < 0.04


def test_each_player_keeps_a_whistle_of_their_own():
    whistles = [(0.5 + turn, turn % 2, "whistle") for turn in range(4)]
    takes = heard(scene(3, *whistles, size=None, end_s=4)[1])[:, 0].reshape(4, RATE)
    first, second, first_again, second_again = map(loudest_hz, takes)
    assert first_again == pytest.approx(first, rel=0.2) and second_again == pytest.approx(second, rel=0.2)
    assert max(first, second) > 1.5 * min(first, second)


def test_a_seats_own_microphone_hears_it_loudest():
    levels = np.abs(heard(scene(1, (0.5, 1, "clap"), size=None, rig="mics")[1])).max(axis=0)
    assert levels[1] > 1.3 * levels[0]


def test_a_stand_in_takes_the_place_of_one_players_action():
    family, _ = scene(1, (1, 0, "whistle"), (1, 1, "whistle"), size=None, stand_ins={(0, "whistle"): "tweet"})
    assert [act.action for act in family.acts] == ["tweet", "whistle"]


def test_nobody_acts_in_the_past_or_from_an_empty_seat():
    family, _ = scene(1, size=None)
    for t, seat in ((1.0, 0), (2.0, 2)):
        with pytest.raises(ValueError, match="cannot act"):
            family.do(t, seat, "clap")


def test_a_family_with_a_length_ends():
    family, items = scene(1, size=None, length_s=0.4)
    assert len(heard(items)) == 0.4 * RATE and family.read() is None


@pytest.mark.parametrize(("name", "size"), [("scene.mkv", SMALL), ("scene.wav", None)])
def test_a_filmed_scene_holds_the_same_sound_and_the_same_moments(tmp_path, name, size):
    _, live = scene(5, (0.5, 0, "clap"), size=size, rig="stereo", end_s=1)
    family, _ = scene(5, (0.5, 0, "clap"), size=size, rig="stereo", end_s=0)
    family.film(tmp_path / name, 1)
    with MediaFile(tmp_path / name) as media:
        filmed = list(media)
    assert np.array_equal(heard(filmed), heard(live))
    assert [frame.t for frame in frames(filmed)] == pytest.approx([frame.t for frame in frames(live)])


def test_the_long_call_has_one_syllable_more():
    def syllables(words, lasts_s):
        wave = speech.say(words, np.random.default_rng(0), 7, lasts_s, RATE)
        loudness = np.sqrt(np.convolve(wave**2, np.ones(RATE // 50), "same"))
        return np.count_nonzero(np.diff((loudness > 0.4 * loudness.max()).astype(int)) == 1)

    assert (syllables("flip_flap", 0.52), syllables("flip_flap_flop", 0.79)) == (2, 3)
