import numpy as np
import pytest

from flipper.doctor.devices import sound_findings
from flipper.events import AudioBlock
from flipper.flaws import Flaw
from flipper.recent_sound import RecentSound
from flipper.simulator import sounds


def claps(seed):
    rng = np.random.default_rng(seed)
    return sounds.record([(t, sounds.make("clap", rng)) for t in (2.0, 2.7, 3.4)], 4.5, rng)[:, 0]


def heard(*channels):
    tape = RecentSound()
    tape.push(AudioBlock(0.0, np.column_stack(channels).astype(np.float32), 48000))
    return " ".join(finding.words for finding in sound_findings(tape, 0.0))


def test_a_plain_pair_of_microphones_gets_a_clean_report():
    report = heard(claps(0), claps(1))
    assert "Real channels: 2 of 2" in report and "claps heard: 3" in report and "No sign of noise suppression" in report


@pytest.mark.fault(27)
def test_a_channel_that_copies_another_is_not_a_microphone():
    assert "Real channels: 1 of 2. Channel 2 is a copy of channel 1" in heard(claps(0), -0.5 * claps(0))


@pytest.mark.fault(28)
@pytest.mark.parametrize("offset", [0.0, 0.3])
def test_nor_is_one_that_is_silent_or_steady(offset):
    report = heard(np.full_like(claps(0), offset), claps(0))
    assert "Real channels: 1 of 2. Channel 1 is silent" in report and "claps heard: 3" in report


@pytest.mark.fault(9)
def test_a_gate_is_reported_with_the_setting_to_turn_off():
    assert Flaw.SUPPRESSION.words in heard(claps(0) * (np.abs(claps(0)) > 0.02))


def test_a_faint_microphone_is_reported():
    assert "input level up" in heard(claps(0) / 300)
