import numpy as np
import pytest
from support.fake_devices import SoundCard, Webcams

from flipper.cli import checkups, doctor, main
from flipper.events import AudioBlock
from flipper.recent_sound import RecentSound
from flipper.simulator import sounds


@pytest.fixture
def computer(tmp_path, monkeypatch):
    """Its devices are scripted. The models and the speed, which take long, are said to be fine."""
    monkeypatch.setenv("FLIPPER_HOME", str(tmp_path))
    monkeypatch.setattr(checkups, "QUIET_S", 1.0)
    monkeypatch.setattr(checkups, "CLAPS_S", 1.0)
    monkeypatch.setattr(checkups, "check_models", lambda: (None, doctor.Finding("ok", "models", "Whole.")))
    monkeypatch.setattr(checkups, "judging_share", lambda models: 0.1)
    return SoundCard(tmp_path, monkeypatch), Webcams(monkeypatch)


def said(capsys):
    return " ".join(capsys.readouterr().out.split())


def test_working_devices_pass_and_the_others_are_listed(computer, capsys):
    card, webcams = computer
    card.plug("Built-in", rate=44100)
    card.plug("Yeti")
    webcams.plug("FaceTime")
    assert main(["doctor"]) == 0
    report = said(capsys)
    for words in (
        "FaceTime: 64x48",
        "pictures a second",
        "Built-in: 44.1 kHz",
        "1 (Yeti)",
        "captions",
        "Ready to play",
    ):
        assert words in report


def test_each_failure_is_named_with_its_cure(computer, capsys):
    computer[0].plug("Built-in", level=0)
    assert main(["doctor"]) == 1
    report = said(capsys)
    assert "No camera was found. Plug one in" in report and "Is it muted?" in report
    assert report.endswith("To mend: camera, microphone.")


def test_devices_that_are_turned_off_are_no_failure(computer):
    assert main(["doctor", "--camera", "none", "--mic", "none"]) == 0


def test_a_library_that_will_not_load_or_clashes_is_a_failure(monkeypatch):
    monkeypatch.setattr(doctor, "LIBRARIES", {"lost": "no_such_module"})
    monkeypatch.setattr(doctor, "_version", {"opencv-python": "4.10", "mediapipe": "0.10.99"}.get)
    lost, rival, chatty = doctor.check_libraries()
    assert {lost.grade, rival.grade, chatty.grade} == {"FAIL"}
    assert "lost will not load" in lost.words and "opencv-python" in rival.words and "Google" in chatty.words


def test_missing_models_are_a_failure(tmp_path, monkeypatch):
    monkeypatch.setenv("FLIPPER_MODELS", str(tmp_path))
    models, finding = checkups.check_models()
    assert models is None and finding.grade == "FAIL" and str(tmp_path) in finding.words


def test_speed_is_measured_and_too_slow_is_a_failure():
    assert checkups.judging_share(None) > 0
    assert [checkups.speed_finding(share, True).grade for share in (0.3, 0.8, 1.5)] == ["ok", "note", "FAIL"]


def claps(seed):
    rng = np.random.default_rng(seed)
    return sounds.record([(t, sounds.make("clap", rng)) for t in (2.0, 2.7, 3.4)], 4.5, rng)[:, 0]


def heard(*channels):
    tape = RecentSound()
    tape.push(AudioBlock(0.0, np.column_stack(channels).astype(np.float32), 48000))
    return " ".join(finding.words for finding in checkups.sound_findings(tape, 0.0))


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
    assert "Audio enhancements" in heard(claps(0) * (np.abs(claps(0)) > 0.02))


def test_a_faint_microphone_is_reported():
    assert "input level up" in heard(claps(0) / 300)
