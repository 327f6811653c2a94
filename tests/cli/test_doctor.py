import json
import re
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from support.fake_devices import SoundCard, Webcams

from flipper.cli import main
from flipper.devices.status import DeviceStatus
from flipper.doctor import devices, judging, libraries
from flipper.doctor.bug_report import bug_report
from flipper.doctor.findings import Finding
from flipper.doctor.judging import check_models
from flipper.people.family_folder import FamilyFolder
from flipper.profile import Profile, Room
from flipper.screenshots import timing


@pytest.fixture
def computer(tmp_path, monkeypatch):
    """Its devices are scripted. The models and the speed, which take long, are said to be fine."""
    monkeypatch.setenv("FLIPPER_HOME", str(tmp_path))
    monkeypatch.setattr(devices, "QUIET_S", 1.0)
    monkeypatch.setattr(devices, "CLAPS_S", 1.0)
    monkeypatch.setattr(judging, "check_models", lambda: (None, Finding("ok", "models", "Whole.")))
    monkeypatch.setattr(judging, "judging_share", lambda models: 0.1)
    monkeypatch.setattr(timing, "frame_time_s", lambda size: size[0] / 1e5)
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
        "1920x1080 takes 19 ms a frame. Cards will move less smoothly",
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
    monkeypatch.setattr(libraries, "LIBRARIES", {"lost": "no_such_module"})
    monkeypatch.setattr(libraries, "version_of", {"opencv-python": "4.10", "mediapipe": "0.10.99"}.get)
    lost, rival, chatty = libraries.check_libraries()
    assert {lost.grade, rival.grade, chatty.grade} == {"FAIL"}
    assert "lost will not load" in lost.words and "opencv-python" in rival.words and "Google" in chatty.words


def test_missing_models_are_a_failure(tmp_path, monkeypatch):
    monkeypatch.setenv("FLIPPER_MODELS", str(tmp_path))
    models, finding = judging.check_models()
    assert models is None and finding.grade == "FAIL" and str(tmp_path) in finding.words


def test_speed_is_measured_and_too_slow_is_a_failure():
    assert judging.judging_share(None) > 0
    assert [judging.speed_finding(share, True).grade for share in (0.3, 0.8, 1.5)] == ["ok", "note", "FAIL"]


def test_a_computer_that_mediapipe_is_not_made_for_is_told_so_and_may_play(monkeypatch):
    monkeypatch.setattr("flipper.system.find_spec", lambda _: None)
    monkeypatch.setattr("flipper.system.sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    models, finding = judging.check_models()
    assert models is None and finding.grade == "note" and "Intel Macs" in finding.words and "by ear" in finding.words
    (fine,) = libraries.check_libraries()
    assert fine.grade == "ok" and "mediapipe" not in fine.words


@pytest.mark.slow
def test_the_games_own_screen_is_timed(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(timing, "FRAMES", 3)
    drawn = []
    real = timing.SteppedApp.draw

    def draw(app, **how):
        real(app, **how)
        if not how:
            drawn.append((app.screen.view.phase, app.window.surface.get_size()))

    monkeypatch.setattr(timing.SteppedApp, "draw", draw)
    assert timing.frame_time_s((800, 450)) > 0
    assert drawn == [("flip", (800, 450))] * 3


@pytest.mark.slow
def test_the_bug_report_is_shown_before_it_is_saved_and_names_nobody(computer, tmp_path, capsys, monkeypatch):
    card, webcams = computer
    card.plug("AirPods de Zoë")
    card.plug("Microphone (2- Logitech C920)")
    webcams.plug("Hortense’s iPhone Camera", shade=16)
    plain = Profile.plain(2)
    players = tuple(replace(each, name=name) for each, name in zip(plain.players, ("Zoë", "Ambrose"), strict=True))
    FamilyFolder().save(replace(plain, players=players, room=Room(microphones=("AirPods de Zoë", "Ambrose's Yeti"))))
    path = tmp_path / "report.txt"
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True, readline=lambda: "n\n"))
    main(["doctor", "--report", str(path)])
    checks, shown = capsys.readouterr().out.partition("Save it as")[0].split("Flipper bug report")
    assert not path.exists() and all(name in checks for name in ("Zoë", "Ambrose"))
    assert "microphone: fine, channels" in shown and "rate 48000" in shown and "Python 3." in shown
    assert not any(name in shown for name in ("Zo", "Ambrose", "Hortense", "AirPods", "Logitech", tmp_path.name))


def test_the_report_quotes_no_device_folder_or_error_even_where_a_name_looks_like_hardware(computer, monkeypatch):
    card, _ = computer
    card.plug("Cam's AirPods")
    monkeypatch.setattr(judging, "stored_models", lambda: None)
    monkeypatch.setattr(judging, "models_folder", lambda: "/home/cam/models")
    lost = DeviceStatus("missing", "rtsp://cam:12@10.0.0.7/front", "rtsp://cam:12@10.0.0.7/front will not open.")
    findings = [
        *(news for news in devices.check_devices("none", ["AirPods"], None, None) if isinstance(news, Finding)),
        *devices._camera_findings("camera", lost, None),
        check_models()[1],
    ]
    told, report = " ".join(finding.words for finding in findings), bug_report(findings)
    assert all(words in told for words in ("Cam's AirPods", "10.0.0.7"))
    assert "FAIL camera: missing" in report and not re.search(r"(?i)\bcam\b|airpods|10\.0\.0\.7|rtsp|/home", report)


def test_the_report_is_saved_as_it_was_shown(computer, tmp_path, capsys):
    assert main(["doctor", "--camera", "none", "--mic", "none", "--report", str(path := tmp_path / "é.txt")]) == 0
    assert "- ok models\n" in (saved := path.read_text(encoding="utf-8")) and saved in capsys.readouterr().out


def test_json_gives_each_step_and_finding_and_nothing_else(computer, capsys):
    assert main(["doctor", "--camera", "none", "--mic", "none", "--json", "--size", "1000x600"]) == 0
    *_, step, last = map(json.loads, capsys.readouterr().out.splitlines())
    assert (step["type"], last["type"], last["grade"], last["subject"]) == ("step", "finding", "ok", "drawing")


@pytest.mark.parametrize("arguments", [["--size", "big"], ["--size", "0x0"], ["--report", "."]])
def test_a_bad_option_is_refused_before_any_check(arguments, capsys):
    assert main(["doctor", *arguments]) == 2 and not capsys.readouterr().out
