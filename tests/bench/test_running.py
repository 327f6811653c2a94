import json
import shlex
import shutil
import sys

import pytest

pytest.importorskip("soundfile", reason="needs the bench extra")
pytest.importorskip("pyroomacoustics", reason="needs the bench extra")

from bench.__main__ import main
from bench.clips import TABLES, USUAL_FOLDER


def python_dealer(code):
    return shlex.join([sys.executable, "-c", code])


@pytest.fixture
def where(made_up_corpus, tmp_path):
    return ["--scenes", "1", "--corpus", str(made_up_corpus), "--cache", str(tmp_path / "cache")]


@pytest.fixture
def options(where):
    return ["sounds", "--split", "home", *where]


@pytest.mark.slow
def test_a_track_is_built_run_through_the_command_line_and_scored(options, capsys):
    assert main(options) == 0
    assert json.loads(capsys.readouterr().out).items() >= {"track": "sounds", "n": 2, "clap_f1": 1.0}.items()


def test_a_dealer_that_hears_nothing_scores_nothing(options, capsys):
    assert main([*options, "--flipper", python_dealer("pass")]) == 0
    assert json.loads(capsys.readouterr().out)["clap_f1"] == 0


def test_the_same_seed_builds_the_same_scene(options, tmp_path):
    def built(seed):
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
        assert main([*options, "--build-only", "--seed", seed]) == 0
        return next((tmp_path / "cache").rglob("sounds.wav")).read_bytes()

    assert built("1") == built("1") != built("2")


def test_a_corpus_whose_clips_are_not_cut_says_how_to_cut_them(tmp_path, capsys):
    for table in TABLES:
        shutil.copy(USUAL_FOLDER / table, tmp_path)
    for track in ("mono", "footage"):
        assert main([track, "--corpus", str(tmp_path), "--cache", str(tmp_path)]) == 2
        assert "bench.cut" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not count a child's processor time")
def test_two_dealers_are_scored_apart_and_their_processor_times_compared(options, capsys):
    busy = "import time\nwhile time.process_time() < 0.3: pass\n" + """print('{"t": 3.0, "action": "clap"}')"""
    assert main([*options, "--flipper", python_dealer("pass"), "--against", python_dealer(busy)]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["clap_f1"], figures["against"]["clap_f1"]) == (0, 0.667)
    assert figures["cpu_ratio"] < 1


def test_a_resumed_run_does_not_ask_again_and_refuses_another_dealers_answers(options, tmp_path, capsys):
    asked = tmp_path / "asked"
    options += ["--answers", str(tmp_path / "answers"), "--flipper"]
    for _ in range(2):
        assert main([*options, python_dealer(f"open({str(asked)!r}, 'a').write('x')")]) == 0
    assert asked.read_text() == "x"
    assert main([*options, python_dealer("pass")]) == 2
    assert "Name a new folder" in capsys.readouterr().err


def test_a_build_that_fails_leaves_no_scene_behind(options, tmp_path, monkeypatch):
    monkeypatch.setattr("bench.tracks.singles.write_json", lambda *_: sys.exit())
    with pytest.raises(SystemExit):
        main([*options, "--build-only"])
    assert not list((tmp_path / "cache").rglob("*.wav"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sounds", "--under", "party"], "Conditions are for race tracks"),
        (["stereo", "--under", "grey"], "has none"),
        (["stereo", "--split", "home"], "nobody with two takes of a slap"),
        (["sounds", "--split", "train"], "no clips in the split"),
    ],
)
def test_what_cannot_be_built_is_refused_with_its_cause(where, arguments, cause, capsys):
    assert main([*arguments, *where]) == 2
    assert cause in capsys.readouterr().err
