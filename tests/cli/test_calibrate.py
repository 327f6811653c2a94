import json

import pytest
from support.warmup import heard_family

from flipper.cli import main
from flipper.errors import FlipperError
from flipper.events import Sound
from flipper.formats.profile_file import load_profile
from flipper.formats.script import Prompt, Script
from flipper.hearing.ear import Ear
from flipper.sight.models import fetch_models
from flipper.simulator.family import Family
from flipper.warmup.script_host import calibrate_from

PROMPT_S = 1.5


def prompted(family, *steps):
    """Each step is a seat, what it is asked for, and what it does."""
    prompts = []
    for index, (seat, asked, done) in enumerate(steps):
        start_s = 1.5 + PROMPT_S * index
        prompts.append({"seat": seat, "action": asked, "start": start_s, "end": start_s + PROMPT_S})
        if done:
            family.do(start_s + 0.5, seat, done)
    family.length_s = prompts[-1]["end"] + 0.3
    return prompts


def as_script(prompts):
    return Script(2, tuple(Prompt(*prompt.values()) for prompt in prompts))


@pytest.fixture
def calibrate(tmp_path, capsys):
    def run(*steps, edit=lambda prompts: None, flags=()):
        family = heard_family()
        prompts = prompted(family, *steps)
        family.film(tmp_path / "warm-up.wav", family.length_s)
        edit(prompts)
        (tmp_path / "S.json").write_text(json.dumps({"version": 1, "seats": 2, "prompts": prompts}))
        files = {"--from": "warm-up.wav", "--script": "S.json", "--out": "P.toml"}
        status = main(["calibrate", *flags, *(f"{flag}={tmp_path / name}" for flag, name in files.items())])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def models():
    try:
        return fetch_models()
    except FlipperError as error:
        pytest.skip(str(error))


def test_a_recording_gives_a_profile_and_its_bad_takes_are_named(calibrate, tmp_path):
    status, out, err = calibrate((0, "clap", "clap"), (1, "clap", None), (1, "clap", "whistle"), (1, "slap", "slap"))
    assert (status, out.startswith("Learned from 2 of 4")) == (0, True)
    assert "seat 1's clap at 3.0 s: no take" in err and "seat 1's clap at 4.5 s: that was a whistle" in err
    assert all(player.learned for player in load_profile(tmp_path / "P.toml").players)


@pytest.mark.parametrize("named", [None, "tweet"])
def test_a_player_who_always_makes_another_sound_has_a_stand_in(calibrate, tmp_path, named):
    def name_it(prompts):
        for prompt in prompts[1:]:
            prompt["stand_in"] = named

    calibrate((0, "whistle", "whistle"), *[(1, "whistle", "tweet")] * 3, edit=name_it)
    stand_ins = [player.stand_ins for player in load_profile(tmp_path / "P.toml").players]
    assert stand_ins == [{}, {"whistle": named or "own sound"}]


def test_blowing_that_passes_for_a_toot_is_still_heard_in_the_game(calibrate, tmp_path):
    calibrate(*[(1, "raspberry", "blow")] * 3)
    family = heard_family()
    family.do(1, 1, "blow")
    ear = Ear(load_profile(tmp_path / "P.toml"))
    sounds = [sound for block in family.until(2.5) for sound in ear.push(block) if isinstance(sound, Sound)]
    assert max(sound.chances.get("raspberry", 0) for sound in sounds) > 0.5


def test_a_prompt_may_name_any_action_unless_it_is_too_like_another(calibrate, tmp_path):
    _, _, err = calibrate(*[(0, "Moo", "moo")] * 3, *[(1, "bang", "clap")] * 3)
    assert load_profile(tmp_path / "P.toml").room.taught == ("moo",)
    assert 'Refused "bang"' in err and "like a clap" in err


def test_a_second_warm_up_keeps_the_names_dials_and_comments(calibrate, tmp_path):
    path = tmp_path / "P.toml"
    path.write_text('version = 1\nsureness = 0.9 # mine\n[[player]]\nname = "Jill"\n')
    calibrate((0, "clap", "clap"))
    profile = load_profile(path)
    assert ([player.name for player in profile.players], profile.sureness) == (["Jill", "Seat 2"], 0.9)
    assert "# mine" in path.read_text()


def test_a_file_that_is_no_profile_is_not_overwritten(calibrate, tmp_path):
    (tmp_path / "P.toml").write_text("Shopping: beans")
    status, _, err = calibrate((0, "clap", "clap"))
    assert (status, err.count("\n"), (tmp_path / "P.toml").read_text()) == (2, 1, "Shopping: beans")


def test_a_recording_with_no_takes_is_refused(calibrate, tmp_path):
    status, _, err = calibrate((0, "clap", None))
    assert (status, "no good take" in err, (tmp_path / "P.toml").exists()) == (2, True, False)


def test_the_three_files_come_together(capsys):
    assert main(["calibrate", "--from", "warm-up.wav"]) == 2
    assert "--script and --out" in capsys.readouterr().err


def test_the_cameras_lag_is_measured_from_the_claps(models):
    family = Family(2, size=(480, 270), rate=16_000)
    script = as_script(prompted(family, *[(seat, "clap", "clap") for seat in (0, 1, 0)]))
    room = calibrate_from(family, script, models).profile.room
    assert room.camera_lag_s == pytest.approx(family.camera_lag_s, abs=0.04)


def test_no_lips_are_read_for_a_script_of_claps(models, monkeypatch):
    monkeypatch.setattr("flipper.sight.lips.LipWatcher.push", pytest.fail)
    family = Family(2, size=(480, 270), rig=None)
    assert calibrate_from(family, as_script(prompted(family, (0, "clap", "clap"))), models).takes == 1


def test_a_picture_alone_will_do(models):
    family = Family(2, size=(480, 270), rig=None)
    outcome = calibrate_from(family, as_script(prompted(family, (0, "clap", "clap"), (1, "clap", None))), models)
    assert (outcome.takes, outcome.profile.room.camera_lag_s) == (1, None)
    assert "seat 1's clap" in outcome.notices[0]


@pytest.mark.slow
def test_with_json_it_ends_with_a_forecast(calibrate):
    _, out, _ = calibrate(*[(seat, "clap", "clap") for seat in (0, 0, 1, 1)], flags=["--json"])
    figures = json.loads(out)
    assert figures["races"] == 4 and [set(seat) for seat in figures["seats"]] == [{"right", "robbed"}] * 2
    assert sum(figures[share] for share in ("right", "wrong", "photo_finish", "missed")) == pytest.approx(1, abs=0.002)
    assert figures["right"] == pytest.approx(sum(seat["right"] for seat in figures["seats"]) / 2, abs=0.001)


def test_a_lone_microphone_gets_advice_and_no_warning(calibrate):
    _, out, err = calibrate((0, "clap", "clap"), (1, "clap", "clap"), flags=["--json"])
    line = json.loads(out)
    assert ("Add a camera" in line["advice"], "warnings" in line, err) == (True, False, "")


def test_a_hopeless_forecast_is_a_warning_with_its_cause(calibrate, monkeypatch):
    monkeypatch.setattr("flipper.warmup.notices.is_suppressed", lambda quiet, takes: True)
    status, out, err = calibrate((0, "clap", "clap"), (1, "clap", "clap"), flags=["--json"])
    line = json.loads(out)
    assert (status, line["warnings"]) == (0, ["suppression"])
    assert f"only {line['right']:.0%} of races" in err and err.count("filtering the microphone") == 1
