import json
import shlex
import shutil
import sys

import numpy as np
import pytest

soundfile = pytest.importorskip("soundfile", reason="needs the bench extra")
pytest.importorskip("pyroomacoustics", reason="needs the bench extra")

from bench import scenes, score
from bench.__main__ import main
from bench.clips import RATE, TABLES, USUAL_FOLDER
from flipper.simulator import sounds
from flipper.simulator.acts import Act


@pytest.fixture
def options(tmp_path):
    """A corpus of synthetic claps, which proves the plumbing and nothing else."""
    rows = ["file,label,kind,source,split,onset_s"]
    for take in range(8):
        clap = np.pad(sounds.make("clap", np.random.default_rng(take), rate=RATE), (RATE // 20, RATE // 5))
        soundfile.write(tmp_path / f"{take}.flac", 0.9 * clap / np.abs(clap).max(), RATE)
        rows.append(f"{take}.flac,clap,clap,somebody,dev,0.05")
    (tmp_path / "sounds.csv").write_text("\n".join(rows))
    (tmp_path / "videos.csv").write_text("file,split\n")
    return ["sounds", "--scenes", "1", "--corpus", str(tmp_path), "--cache", str(tmp_path / "cache")]


def test_a_track_is_built_run_through_the_command_line_and_scored(options, capsys):
    assert main(options) == 0
    assert json.loads(capsys.readouterr().out).items() >= {"track": "sounds", "n": 2, "clap_f1": 1.0}.items()


def test_a_dealer_that_hears_nothing_scores_nothing(options, capsys):
    assert main([*options, "--flipper", f"{shlex.quote(sys.executable)} -c pass"]) == 0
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


def test_the_winner_is_the_first_to_do_all_that_is_needed():
    acts = [Act(t, seat, "raspberry", 0.2) for t, seat in ((1.0, 0), (1.1, 1), (1.5, 1), (1.75, 0))]
    truth = scenes.truth_of(acts, ["raspberry", "raspberry"], deadline=3)
    assert (truth["winner"], truth["finish"], truth["lead_s"]) == (1, 1.5, 0.25)


def test_each_race_is_right_wrong_a_photo_finish_or_missed():
    truth = {"needs": ["clap"], "winner": 0, "finish": 1.0, "lead_s": 0.2}
    verdicts = [(0, "first"), (0, "first"), (1, "first"), (None, "photo_finish"), (None, "nobody")]
    figures = score.races(
        [({"winner": w, "why": why, "confidence": 1, "decided_at": 1.3}, truth) for w, why in verdicts]
    )
    assert [figures[name] for name in ("right", "wrong", "photo_finish", "missed")] == [0.4, 0.2, 0.2, 0.2]
    assert (figures["overconfidence"], figures["delay_p50_ms"]) == (0.333, 300)


def test_only_players_who_did_nothing_wrong_count_as_wrongly_locked_out():
    deeds = [{"seat": seat, "action": action} for seat, action in enumerate(("slap", "slap", "clap", "clap"))]
    verdict = {"winner": 3, "why": "first", "chances": [0, 0, 0, 1], "locked_out": [0, scenes.BLIND_SEAT, 2]}
    figures = score.lock_outs([(verdict, {"needs": ["clap"], "winner": 3, "deeds": deeds})])
    assert figures.items() >= {"blind_wins": 0, "fair_share": 0.25, "honest_n": 2, "honest_locked_out": 0.5}.items()
