import json
import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from flipper.journal import records
from flipper.journal.records import GamePlayed, RecordKeeper, Times, records_path

SAMPLE = Path(__file__).parents[1] / "samples" / "records-1.json"
GAME = GamePlayed("a", date(2026, 1, 2), "birds", True, True, 4, {"slap": Times(0.5, 0.7, 3)})


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("FLIPPER_HOME", str(tmp_path))


def keeper(said=None):
    kept = RecordKeeper(pytest.fail if said is None else said.append)
    kept.load()
    return kept


def test_the_sample_of_version_1_opens_whole():
    records_path().parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(SAMPLE, records_path())
    jill = keeper().now.of("jill")
    assert (jill.totals.games, jill.totals.wins, jill.totals.piles) == (5, 2, 31)
    assert jill.totals.best_s == {"slap": 0.48, "raspberry": 0.81, "flip_flap": 1.4}
    assert jill.progress_s("slap") == [0.9, 0.7] and jill.usual_s("slap") == 0.8
    assert keeper().now.of("Женя").totals.piles == 2


def test_a_game_that_is_noted_again_counts_once():
    kept = keeper()
    kept.add({"Jill": GAME})
    kept.add({"Jill": replace(GAME, won=False, piles=3)})
    totals = keeper().now.of("Jill").totals
    assert (totals.games, totals.wins, totals.piles) == (1, 0, 3)


def test_old_games_leave_the_file_and_still_count(monkeypatch):
    monkeypatch.setattr(records, "MOST_GAMES", 2)
    kept = keeper()
    for number in range(5):
        kept.add({"Jill": replace(GAME, key=str(number), times={"slap": Times(0.5 + number, 6, 1)})})
    jill = keeper().now.of("Jill")
    assert (len(jill.games), jill.totals.games, jill.totals.piles, jill.totals.best_s) == (2, 5, 20, {"slap": 0.5})


def test_forgetting_a_person_leaves_nothing_of_them_even_with_two_flippers_open():
    one, other = keeper(), keeper()
    one.add({"Jill": GAME, "Jack": GAME})
    other.forget("JILL")
    one.add({"Jack": replace(GAME, key="b")})
    assert "Jill" not in records_path().read_text() and keeper().now.of("Jack").totals.games == 2


def test_an_unnamed_seat_is_not_kept():
    keeper().add({"Seat 1": GAME})
    assert not records_path().exists()


@pytest.mark.parametrize("content", ["{", '{"version": 2}', json.dumps({"version": 1, "people": [{"name": 3}]})])
def test_a_file_that_cannot_be_read_is_named_and_left_alone_and_tonight_is_not_lost(content):
    records_path().parent.mkdir(parents=True, exist_ok=True)
    records_path().write_text(content)
    kept = keeper(said := [])
    kept.add({"Jill": GAME})
    assert "records.json" in said[0] and records_path().read_text() == content
    records_path().unlink()
    kept.add({"Jill": replace(GAME, key="b")})
    assert keeper().now.of("Jill").totals.games == 2
