"""`flipper demo` and `flipper replay` as a user runs them, on a computer that cannot get the camera's models."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path

import pytest

from flipper.cli import main
from flipper.errors import FlipperError
from flipper.formats.profile_file import save_profile
from flipper.profile import Profile
from flipper.recording.reader import read_recording

SAMPLE = Path(__file__).parents[1] / "samples" / "recording-1"
VERDICT_KEYS = {"round", "winner", "why", "confidence", "chances", "finish", "decided_at"}

pytestmark = pytest.mark.slow


def flipper(*arguments):
    def unavailable(*_):
        raise FlipperError("The camera's models cannot be had.")

    with (
        pytest.MonkeyPatch.context() as patch,
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
    ):
        patch.setattr("flipper.sight.models.fetch_models", unavailable)
        status = main(list(map(str, arguments)))
    return status, out.getvalue(), err.getvalue()


def lines_of(*arguments):
    status, out, err = flipper(*arguments, "--json")
    assert status == 0, err
    return [json.loads(line) for line in out.splitlines()]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "Zoë's games"
    return folder, lines_of("demo", "--headless", "--seed", 2, "--record", folder)


def test_the_demo_prints_each_verdict_and_then_the_champion(demo):
    *verdicts, last = demo[1]
    assert len(verdicts) >= 4 and all(set(verdict) - {"locked_out"} == VERDICT_KEYS for verdict in verdicts)
    assert set(last) == {"champions", "cards"} and sum(last["cards"]) == 55
    assert [last["cards"][seat] for seat in last["champions"]] == [max(last["cards"])]


def test_the_same_seed_gives_the_same_game_and_it_says_that_it_plays_by_ear(demo):
    status, out, err = flipper("demo", "--headless", "--seed", 2, "--json")
    assert status == 0 and "by ear" in err
    assert [json.loads(line) for line in out.splitlines()] == demo[1]


def test_replay_prints_what_the_demo_printed_and_how_often_the_table_agreed(demo):
    folder, (*verdicts, last) = demo
    *replayed, summary = lines_of("replay", folder)
    assert replayed == verdicts and summary.items() >= last.items()
    awards = sum(verdict["winner"] is not None for verdict in verdicts)
    assert summary["agreement"].items() >= {"awards": awards, "agreed": awards}.items()


def test_judging_again_gives_the_same_winners(demo):
    *again, summary = lines_of("replay", demo[0], "--rejudge")
    assert [verdict["winner"] for verdict in again] == [verdict["winner"] for verdict in demo[1][:-1]]
    assert summary["changed"] == []


def test_another_profile_shows_which_verdicts_would_change(demo, tmp_path):
    save_profile(replace(read_recording(demo[0]).profile, sureness=0.99), tmp_path / "fussy.toml")
    *again, summary = lines_of("replay", demo[0], "--profile", tmp_path / "fussy.toml")
    changed = [verdict for verdict in again if verdict["winner"] != verdict["was"]["winner"]]
    assert changed and summary["changed"] == [verdict["round"] for verdict in changed]
    assert {verdict["why"] for verdict in changed} == {"photo_finish"}


def test_in_words_it_says_what_changed_and_how_often_the_table_agreed():
    status, out, _ = flipper("replay", SAMPLE, "--rejudge")
    assert status == 0 and "verdicts would change" in out and "Cards: Dad" in out


def test_bad_input_gets_one_line(tmp_path):
    save_profile(Profile.plain(5), tmp_path / "five.toml")
    for arguments, cause in [
        (["demo", "--game", "snap"], "invalid choice"),
        (["demo", "--seed", "soon"], "--seed"),
        (["demo", "--headless", "--record", tmp_path / "five.toml"], "a file has that name"),
        (["replay", tmp_path / "nothing"], "does not exist"),
        (["replay", tmp_path], "not a recording"),
        (["replay", tmp_path / "five.toml"], "not a recording"),
        (["replay", SAMPLE, "--profile", tmp_path / "five.toml"], "for 5 seats"),
        (["replay", SAMPLE, "--profile", tmp_path / "none.toml"], "does not exist"),
    ]:
        status, out, err = flipper(*arguments)
        assert (status, out, len(err.splitlines())) == (2, "", 1), arguments
        assert cause in err
