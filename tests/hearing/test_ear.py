"""The sounds here are synthesised, so these tests show that hearing works, and not how well."""

import numpy as np
import pytest
import soxr
from support.listening import RATE, actions, likely, listen, make, masked, record

from flipper.events import ACTIONS, HAND_ACTIONS, AudioBlock, Masked, Sound
from flipper.flaws import Flaw
from flipper.hearing.ear import Ear
from flipper.profile import Profile
from flipper.simulator.sounds import at_level
from training.onsets import clatter, devices

TIMES_S = (0.6, 1.313, 2.027, 2.741)


@pytest.fixture(scope="module")
def round_of_four():
    return record([(t, make(action, voice=1)) for t, action in zip(TIMES_S, ACTIONS, strict=True)], 3.5)


def assert_hears_all_four(found, late_s=0.0):
    assert actions(found) == list(ACTIONS)
    for (action, t), true_s in zip(likely(found), TIMES_S, strict=True):
        assert t == pytest.approx(true_s + late_s, abs=0.002 if action in HAND_ACTIONS else 0.015)


def test_each_action_is_named_and_timed(round_of_four):
    assert_hears_all_four(listen(round_of_four))


@pytest.mark.parametrize("rate", [8000, 11_025, 22_050, 44_100, 44_101, 48_000, 192_000])
def test_the_rate_does_not_matter(round_of_four, rate):
    assert_hears_all_four(listen(soxr.resample(round_of_four, RATE, rate), rate))


def test_the_gain_does_not_matter(round_of_four):
    for loud, quiet in zip(listen(round_of_four), listen(round_of_four / 10), strict=True):
        assert quiet.t == pytest.approx(loud.t, abs=1e-4)
        assert quiet.chances == pytest.approx(loud.chances, abs=0.01)


@pytest.mark.parametrize("block", [37, 640, 5000])
def test_the_size_of_the_blocks_changes_nothing(round_of_four, block):
    assert listen(round_of_four, block=block, kind=object) == listen(round_of_four, kind=object)


def test_no_sound_comes_from_before_the_watermark_which_keeps_up(round_of_four):
    ear, count, behind_s = Ear(Profile.plain(2)), 0, []
    for start in range(0, len(round_of_four) - 640, 640):
        promised_s, block = ear.watermark_s, AudioBlock(start / RATE, round_of_four[start : start + 640], RATE)
        found = [item for item in ear.push(block) if isinstance(item, Sound)]
        assert all(sound.t >= promised_s for sound in found)
        assert ear.watermark_s <= ear.watermark_of("clap")
        behind_s.append(block.end_s - ear.watermark_s)
        count += len(likely(found))
    assert count == 4 and np.median(behind_s) < 0.15


def test_a_plain_clap_is_settled_within_a_sixth_of_a_second():
    ear, samples = Ear(Profile.plain(2)), record([(0.51, make("clap"))], 0.68)
    found = [item for item in ear.push(AudioBlock(0.0, samples, RATE)) if isinstance(item, Sound)]
    assert actions(found) == ["clap"] and ear.watermark_of("clap") > 0.51


def test_the_watermark_waits_only_for_a_peak_that_is_forming():
    ear = Ear(Profile.plain(2))
    ear.push(AudioBlock(0.0, record([(0.5, make("clap"))], 0.72), RATE))
    assert ear.watermark_of("clap") > 0.72 - 0.11


@pytest.mark.parametrize("hz", [50, 60, 120])
def test_a_loud_steady_hum_hides_no_action(hz):
    samples = record([(t, make(action, voice=4)) for t, action in zip(TIMES_S, ACTIONS, strict=True)], 3.5)
    hum = sum(np.sin(2 * np.pi * hz * n * np.arange(len(samples)) / RATE) / n for n in range(1, 6))
    assert actions(listen(samples + (0.01 * hum / hum.std())[:, None].astype(np.float32))) == list(ACTIONS)


@pytest.mark.parametrize(("break_s", "count"), [(0.03, 1), (0.2, 2)])
def test_toots_are_counted_by_their_breaks_and_not_by_their_sputters(break_s, count):
    counts = []
    for voice in range(6):
        toot = make("raspberry", voice=voice, lasts_s=0.7)
        toot[round(0.25 * RATE) :][: round(break_s * RATE)] = 0
        counts.append(actions(listen(record([(0.5, toot)], 1.7))).count("raspberry"))
    assert counts.count(count) >= 5, counts


@pytest.mark.fault(35)
def test_a_gate_adds_no_action_and_leaves_the_loud_ones(round_of_four):
    found = actions(listen(devices.gate(round_of_four.T, 0.004, 0.01, 0.15, 0).T))
    assert found[:3] == list(ACTIONS[:3]) and found[3:] in ([], ["raspberry"])


@pytest.mark.fault(34)
def test_a_real_noise_suppressor_adds_no_action_and_leaves_the_hands(round_of_four):
    pytest.importorskip("webrtc_noise_gain", reason="needs webrtc-noise-gain, which the check installs on Linux")
    found = actions(listen(devices.webrtc(round_of_four[:, 0], 3)[:, None]))
    assert found[:2] == list(HAND_ACTIONS) and set(found[2:]) <= {"whistle", "raspberry"} and len(found) <= 4


def test_times_are_right_after_a_gap_and_a_change_of_device(round_of_four):
    ear = Ear(Profile.plain(2))
    first = ear.push(AudioBlock(0.0, record([(0.9, make("clap"))], 1.0), RATE))
    later = ear.push(AudioBlock(1.1, soxr.resample(round_of_four, RATE, 48_000).repeat(2, axis=1), 48_000))
    found = [item for item in first + later + ear.finish() if isinstance(item, Sound)]
    assert likely(found)[0] == ("clap", pytest.approx(0.9, abs=0.002))
    assert_hears_all_four([sound for sound in found if sound.t > 1.1], late_s=1.1)


def test_only_what_is_listened_for_is_reported(round_of_four):
    ear = Ear(Profile.plain(2), ["whistle"])
    found = [item for item in ear.push(AudioBlock(0.0, round_of_four, RATE)) if isinstance(item, Sound)]
    assert actions(found) == ["whistle"]


@pytest.mark.parametrize(
    ("first", "second", "gap_s"),
    [
        (("clap", {}), ("clap", {}), 0.02),
        (("slap", {}), ("slap", {}), 0.06),
        (("slap", {}), ("clap", {}), 0.03),
        (("whistle", {"pitch_hz": 1300}), ("whistle", {"pitch_hz": 1700}), 0.08),
        (("raspberry", {}), ("raspberry", {}), 0.15),
        (("clap", {}), ("raspberry", {}), 0.08),
        (("whistle", {}), ("slap", {}), 0.05),
    ],
)
def test_a_sound_inside_another_is_heard_at_least_half_the_time(first, second, gap_s):
    both = 0
    for seed in range(8):
        parts = [
            (0.5, make(first[0], seed, seed, **first[1])),
            (0.5 + gap_s, make(second[0], 9, seed + 9, **second[1])),
        ]
        found = likely(listen(record(parts, 1.1, seed)))
        both += found == [(first[0], pytest.approx(0.5, abs=0.015)), (second[0], pytest.approx(0.5 + gap_s, abs=0.03))]
    assert both >= 4


@pytest.mark.fault(12)
@pytest.mark.parametrize("rt60_s", [0.0, 0.4, 0.9])
def test_a_clap_and_its_echoes_count_once(rt60_s):
    parts = [(0.5 + 0.9 * voice, make("clap", voice=voice)) for voice in range(4)]
    found = [sound.t for sound in listen(record(parts, 4.2, rt60_s=rt60_s)) if sum(sound.chances.values()) > 0.4]
    assert found == pytest.approx([t for t, _ in parts], abs=0.002)


@pytest.mark.parametrize("action", ["whistle", "raspberry"])
def test_a_long_breath_counts_once(action):
    parts = [(0.5 + 2 * voice, make(action, voice=voice, lasts_s=1.4)) for voice in range(3)]
    assert actions(listen(record(parts, 6.3))) == [action] * 3


@pytest.mark.parametrize("sound", ["talk", "laugh", "hiss", "blow"])
def test_other_sounds_of_the_mouth_are_seldom_actions(sound):
    parts = [(0.5 + 1.2 * voice, make(sound, voice=voice, lasts_s=0.9)) for voice in range(8)]
    assert len(likely(listen(record(parts, 10.1)))) <= 1


@pytest.mark.fault(11)
def test_music_is_no_action_and_a_clap_is_heard_over_it():
    rng = np.random.default_rng(11)
    music = at_level(np.concatenate([clatter.music(rng) for _ in range(3)]), 68, RATE)
    assert likely(listen(record([(0.5, music), (7.0, make("clap"))], 12.5))) == [("clap", pytest.approx(7, abs=0.002))]


@pytest.mark.fault(4)
@pytest.mark.filterwarnings("error")
def test_a_muted_microphone_is_silent_and_hears_again_when_unmuted(round_of_four):
    zeros = np.zeros((2 * RATE, 1), np.float32)
    assert listen(zeros, kind=object) == []
    assert_hears_all_four(listen(np.concatenate([zeros, round_of_four, zeros])), late_s=2)


@pytest.mark.parametrize("voice", range(5))
def test_sounds_on_digital_silence_are_heard(voice):
    parts = [(t, make(action, voice=voice)) for t, action in zip(TIMES_S, ACTIONS, strict=True)]
    assert_hears_all_four(listen(record(parts, 3.5, rt60_s=0, noise_db=-999)))


def test_a_file_may_begin_and_end_close_to_a_clap():
    found = listen(record([(0.02, make("clap")), (0.9, make("clap", 1))], 0.98))
    assert likely(found) == [("clap", pytest.approx(t, abs=0.002)) for t in (0.02, 0.9)]


def test_samples_that_are_not_numbers_do_no_lasting_harm(round_of_four):
    broken = round_of_four.copy()
    broken[100] = np.nan
    assert_hears_all_four(listen(broken))


@pytest.mark.fault(10)
def test_automatic_gain_and_clipping_change_no_action(round_of_four):
    assert_hears_all_four(listen(np.clip(12 * round_of_four, -1, 1)))
    errors_s = []
    for voice in range(3):
        samples = record([(t, make(action, voice=voice)) for t, action in zip(TIMES_S, ACTIONS, strict=True)], 3.5)
        found = listen(devices.automatic_gain(samples.T, 0.02, 15).T)
        assert actions(found) == list(ACTIONS)
        errors_s.append(np.abs(np.subtract([t for _, t in likely(found)], TIMES_S)))
    # The gain is still rising after the whistle, so the swelling noise can pass for the start of the toot. One toot
    # may therefore be 30 ms early, which is inside what fusion allows a mouth. Hands and the median keep their bars.
    assert np.all(np.median(errors_s, axis=0) <= 0.015) and np.all(
        np.max(errors_s, axis=0) <= (0.002, 0.002, 0.015, 0.03)
    )


@pytest.mark.fault(28)
@pytest.mark.parametrize("other", ["silent", "dc", "hiss", "doubled", "inverted"])
@pytest.mark.parametrize("live_first", [True, False])
def test_stereo_with_one_real_channel_is_mono(round_of_four, other, live_first):
    second = {
        "silent": 0 * round_of_four,
        "dc": 0 * round_of_four + 0.3,
        "hiss": np.random.default_rng(0).normal(0, 2e-6, round_of_four.shape).astype(np.float32),
        "doubled": round_of_four,
        "inverted": -0.5 * round_of_four,
    }[other]
    stereo = listen(np.hstack([round_of_four, second] if live_first else [second, round_of_four]))
    for one, two in zip(listen(round_of_four), stereo, strict=True):
        assert two.t == pytest.approx(one.t, abs=1e-3)
        assert two.chances == pytest.approx(one.chances, abs=0.03)


def test_a_microphone_of_its_own_helps_a_quiet_toot_beside_a_loud_one():
    def chance_of_second(samples):
        return max((s.chances.get("raspberry", 0) for s in listen(samples) if abs(s.t - 0.7) < 0.03), default=0)

    shared, own = [], []
    for seed in range(8):
        loud, quiet = make("raspberry", seed, seed, lasts_s=0.5), 0.5 * make("raspberry", seed, seed + 9)
        theirs = record([(0.5, loud), (0.7, 0.4 * quiet)], 1.3, seed)
        mine = record([(0.5, 0.4 * loud), (0.7, quiet)], 1.3, seed + 9)
        shared.append(chance_of_second(theirs))
        own.append(chance_of_second(np.hstack([theirs, mine])))
    assert np.mean(own) > np.mean(shared) + 0.25


def test_a_din_is_reported_as_masking_and_a_quiet_room_is_not():
    din = at_level(np.random.default_rng(0).standard_normal(RATE), 85, RATE)
    stretches = masked(record([(1.0, din)], 3.0))
    assert all(0.95 < stretch.start_s < 2.4 for stretch in stretches)
    assert sum(s.end_s - s.start_s for s in stretches if s.miss_chances["raspberry"] > 0.8) > 0.9


@pytest.mark.parametrize(("action", "seed"), [("slap", 3), ("clap", 6)])
def test_a_toot_under_a_louder_sound_does_not_make_a_quiet_room_seem_noisy(action, seed):
    parts = [(0.6, make(action, seed, seed)), (0.61, make("raspberry", seed, seed + 1))]
    found = listen(record(parts, 12.0, seed), kind=object)
    assert actions(item for item in found if isinstance(item, Sound)).count("raspberry") == 1
    assert Flaw.LOUD_NOISE not in found
    assert not [item for item in found if isinstance(item, Masked) and item.start_s > 2]


def test_a_clipped_stretch_masks_every_action():
    roar = np.clip(np.random.default_rng(0).normal(0, 3, (RATE // 2, 1)), -1, 1).astype(np.float32)
    stretches = masked(np.concatenate([100 * record([], 1.0), roar]))
    assert min(stretches[-1].miss_chances.values()) > 0.9
