"""`detect` and `judge`, on a simulated family's sound. This proves the plumbing, and says nothing of accuracy."""

import json
import re
import runpy
import wave
from pathlib import Path

import numpy as np
import pytest
import soxr
from threadpoolctl import threadpool_info, threadpool_limits

import flipper
from flipper.cli import main
from flipper.engine import Engine, open_engine
from flipper.events import ACTIONS, AudioBlock, Race, Verdict
from flipper.profile import Profile
from flipper.simulator.family import Family

RATE = 48_000
RACES = [(2.0, "clap", 1), (5.0, "whistle", 0), (8.0, "slap", 1), (11.0, "raspberry", None)]  # reveal, need, winner


def write_wav(path, samples, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).round().astype("<i2").tobytes())
    return str(path)


def heard(family, end_s):
    return np.concatenate([block.samples for block in family.until(end_s)])


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder, family, prompts = tmp_path_factory.mktemp("scène à deux"), Family(2, 1, size=None, rig="mics"), []
    for turn, (action, seat) in enumerate((action, seat) for action in ACTIONS for seat in (0, 0, 1, 1)):
        family.do(2.5 + 1.5 * turn, seat, action)
        prompts.append({"seat": seat, "action": action, "start": 2.0 + 1.5 * turn, "end": 3.5 + 1.5 * turn})
    (folder / "S.json").write_text(json.dumps({"version": 1, "seats": 2, "prompts": prompts}))
    warm_up = write_wav(folder / "warm-up.wav", heard(family, 28.0))
    assert (
        main(["calibrate", "--from", warm_up, "--script", str(folder / "S.json"), "--out", str(folder / "P.toml")]) == 0
    )
    for reveal_s, action, winner in RACES[:-1]:
        family.do(28.6 + reveal_s, winner, action)
        family.do(28.85 + reveal_s, 1 - winner, action)
    rounds = [{"reveal": reveal_s, "deadline": reveal_s + 2, "needs": [action]} for reveal_s, action, _ in RACES]
    (folder / "R.json").write_text(json.dumps({"version": 1, "seats": 2, "rounds": rounds}))
    return folder, heard(family, 42.0)


def judged(scene, samples, rate=RATE):
    folder = scene[0]
    media = write_wav(folder / "races.wav", samples, rate)
    return list(flipper.judge(media, rounds=folder / "R.json", profile=folder / "P.toml"))


def test_judge_prints_a_line_of_json_for_each_round(scene, capsys):
    folder, samples = scene
    media = write_wav(folder / "races.wav", samples)
    capsys.readouterr()
    assert (
        main(["judge", media, "--rounds", str(folder / "R.json"), "--profile", str(folder / "P.toml"), "--json"]) == 0
    )
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(line["round"], line["winner"]) for line in lines] == [(n, race[2]) for n, race in enumerate(RACES)]
    assert list(lines[0]) == ["round", "winner", "why", "confidence", "chances", "finish", "decided_at"]
    assert lines[0]["finish"] == pytest.approx(2.6, abs=0.005)
    assert (lines[-1]["why"], lines[-1]["finish"]) == ("nobody", None)
    assert lines == judged(scene, samples)


def test_judge_works_out_the_needs_that_are_null(scene, capsys):
    folder, samples = scene
    rounds = [{"reveal": reveal_s - 0.4, "deadline": reveal_s + 2, "needs": None} for reveal_s, _, _ in RACES]
    (folder / "null.json").write_text(json.dumps({"version": 3, "seats": 2, "rounds": rounds}))
    media, files = (
        write_wav(folder / "races.wav", samples),
        {"rounds": folder / "null.json", "profile": folder / "P.toml"},
    )
    said = [(line["needs"], line["winner"]) for line in flipper.judge(media, **files)]
    assert said == [(["clap"], 1), (["whistle"], 0), (["slap"], 1), ([], None)]
    capsys.readouterr()
    assert main(["judge", media, *(f"--{flag}={path}" for flag, path in files.items())]) == 0
    words = capsys.readouterr().out
    assert "round 0: seat 1 finished clap first" in words and "round 3: no special card" in words


@pytest.mark.parametrize(("rate", "gain"), [(16_000, 1), (44_100, 1), (RATE, 0.1)])
def test_rate_and_level_change_no_winner(scene, rate, gain):
    verdicts = judged(scene, gain * soxr.resample(scene[1], RATE, rate), rate)
    assert [verdict["winner"] for verdict in verdicts] == [race[2] for race in RACES]


def test_cut_at_decided_at_a_file_gives_the_same_verdict(scene):
    for verdict in judged(scene, scene[1])[:2]:
        with pytest.warns(UserWarning, match="before the reveal"):
            assert judged(scene, scene[1][: round(verdict["decided_at"] * RATE)])[verdict["round"]] == verdict


def test_block_size_changes_no_verdict_on_real_hearing(scene):
    def verdicts(block):
        engine, samples = open_engine(Profile.plain(2), sound=True, models=None), scene[1][: 4 * RATE]
        engine.open(Race(0, 2.0, 4.0, ("clap",), (0, 1)))
        blocks = (
            AudioBlock(start / RATE, samples[start : start + block], RATE) for start in range(0, len(samples), block)
        )
        return [ruling for item in blocks for ruling in engine.push(item) if isinstance(ruling, Verdict)]

    assert len(usual := verdicts(960)) == 1
    assert all(verdicts(block) == usual for block in (127, 4096, 100_000))


def test_a_verdict_names_the_seats_that_were_locked_out(scene, tmp_path):
    rounds = {"version": 1, "seats": 2, "rounds": [{"reveal": 2.0, "deadline": 4.0, "needs": ["whistle"]}]}
    media = write_wav(tmp_path / "claps.wav", scene[1][: 5 * RATE])
    for gentle, locked_out in ((False, [0, 1]), (True, None)):
        (tmp_path / "R.json").write_text(json.dumps(rounds | {"gentle": gentle}))
        [verdict] = flipper.judge(media, rounds=tmp_path / "R.json", profile=scene[0] / "P.toml")
        assert verdict.get("locked_out") == locked_out


def test_python_judges_on_one_thread_and_leaves_the_caller_its_own(scene, monkeypatch):
    def threads():
        return {library["num_threads"] for library in threadpool_info() if "numpy" in library["filepath"]}

    inside, push = [], Engine.push
    monkeypatch.setattr(Engine, "push", lambda *given: (inside or inside.append(threads()), push(*given))[1])
    with threadpool_limits(2):
        if threads() != {2}:
            pytest.skip("this numpy has no threads that can be set")
        media = write_wav(scene[0] / "races.wav", scene[1])
        between = [threads() for _ in flipper.judge(media, rounds=scene[0] / "R.json")]
    assert (inside, between) == ([{1}], [{2}] * len(RACES))


def test_detect_names_seats_only_where_it_knows_them(scene):
    folder, samples = scene
    media = write_wav(folder / "races.wav", samples)
    deeds = list(flipper.detect(media, profile=folder / "P.toml"))
    assert [(deed["action"], deed["seat"]) for deed in deeds[:2]] == [("clap", 1), ("clap", 0)]
    assert list(deeds[0]) == ["t", "seat", "action", "confidence"]
    assert {deed["seat"] for deed in flipper.detect(media)} == {None}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("detect missing.wav", "does not exist"),
        ("detect empty.wav", "empty"),
        ("detect S.json", "S.json"),
        ("detect warm-up.wav --seats 7", "from 1 to 6"),
        ("detect warm-up.wav --seats two", "--seats"),
        ("detect warm-up.wav --seats 3 --profile P.toml", "for 2 seats"),
        ("detect warm-up.wav --profile R.json", "R.json"),
        ("judge warm-up.wav", "--rounds"),
        ("judge warm-up.wav --rounds P.toml", "not JSON"),
        ("judge warm-up.wav --rounds moo.json", "'moo'"),
        ("detcet warm-up.wav", "Did you mean detect"),
        ("--nonsense", "--nonsense"),
        ("deck --out deck.txt", "PDF"),
        ("demo --own-cards --game flip-flap-flop", "printed deck"),
    ],
)
def test_bad_input_gets_one_clear_line_and_status_2(scene, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(scene[0])
    Path("empty.wav").touch()
    Path("moo.json").write_text(Path("R.json").read_text().replace("clap", "moo"))
    capsys.readouterr()
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


def test_the_manuals_python_example_runs(scene, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    monkeypatch.chdir(scene[0])
    write_wav("game.mkv", scene[1])
    Path("example.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], encoding="utf-8")
    runpy.run_path("example.py")
    assert capsys.readouterr().out.endswith("2 1\n3 None\n")
    assert flipper.__all__ == ["BadInput", "FlipperError", "detect", "judge"]
