"""Every released file opens whole."""

import copy
import json
import random
import shutil
import sqlite3
from pathlib import Path

import pytest
from support.evening import Evening, family

from flipper.journal import migration
from flipper.journal.agreement import Agreement
from flipper.journal.journal import Visit, journal_path
from flipper.journal.migration import migrate
from flipper.table.commands import Overrule

SAMPLES = Path(__file__).parents[1] / "samples"
GAMES = ("birds", "flip-flap-flop", "any-deck", "printed-deck")
RELEASED = {
    "records.json": "records-1.json",
    "saved-game.json": "saved-game-birds-v1.json",
    "agreement.json": "agreement-1.json",
}


def beside(name):
    return journal_path().with_name(name)


def copy_released():
    for name, sample in RELEASED.items():
        shutil.copy(SAMPLES / sample, beside(name))


def gone_on_with(journal):
    saved = journal.waiting()
    table = family(len(saved.names), saved.names)
    return Evening(profile=table, visit=Visit(journal), saved=saved, **vars(saved.settings))


def assert_all_is_there_once(journal):
    jill = journal.records().of("jill")
    assert (jill.totals.games, jill.totals.wins, jill.totals.piles) == (5, 2, 31)
    assert jill.totals.best_s == {"slap": 0.48, "raspberry": 0.81, "flip_flap": 1.4}
    assert jill.progress_s("slap") == [0.9, 0.7] and jill.usual_s("slap") == 0.8
    assert journal.records().of("Женя").totals.piles == 2
    assert journal.agreement() == Agreement(40, 38, 6, 4, 3)
    assert journal.waiting().game.counts == (17, 24, 14) and journal.names() == ["Jack", "Jill", "Zoë", "Женя"]
    assert [path.name for path in journal_path().parent.iterdir()] == ["journal.sqlite3"]


def test_the_files_of_version_1_open_whole_and_leave_no_second_copy(journal):
    copy_released()
    assert not migrate(journal)
    assert_all_is_there_once(journal)


def test_the_journal_of_version_1_opens_whole_and_its_cup_goes_on(journal):
    shutil.copy(SAMPLES / "journal-1.sqlite3", journal_path())
    totals = {
        person.name: (person.totals.games, person.totals.wins, person.totals.piles)
        for person in journal.records().people
    }
    assert totals == {"Jack": (1, 0, 1), "Jill": (7, 2, 32), "Zoë": (2, 1, 2), "Женя": (1, 1, 2)}
    assert journal.records().of("Jill").totals.best_s["slap"] == 0.48 and journal.agreement() == Agreement(
        awards=46, agreed=42, photo_finishes=6, picked=4, likeliest_picked=3
    )
    evening = gone_on_with(journal)
    assert (evening.view.settings.game, evening.view.cup.games, evening.cards) == (
        "flip-flap-flop",
        ((2, 1, 3),),
        [0, 2, 0],
    )
    assert [(score.name, score.games, score.piles) for score in evening.view.scoreboard] == [
        ("Jack", 0, 1),
        ("Jill", 0, 1),
        ("Zoë", 1, 2),
    ]
    assert evening.do(Overrule(0)).cards == [2, 0, 0] and evening.start().next_race()


class Killed(BaseException):
    pass


def test_a_migration_that_is_killed_at_any_step_loses_nothing_and_counts_nothing_twice(journal, monkeypatch):
    connect, unlink, steps = sqlite3.connect, Path.unlink, [0]

    def step():
        steps[0] -= 1
        if steps[0] == 0:
            raise Killed

    class Mortal(sqlite3.Connection):
        def execute(self, *given):
            step()
            return super().execute(*given)

    for kill_at in range(1, 200):
        journal_path().unlink(missing_ok=True)
        copy_released()
        steps[0] = kill_at
        with monkeypatch.context() as mortal:
            mortal.setattr(sqlite3, "connect", lambda *given, **named: connect(*given, **named, factory=Mortal))
            mortal.setattr(Path, "unlink", lambda path, **named: step() or unlink(path, **named))
            try:
                migrate(journal)
                break
            except Killed:
                pass
        assert not migrate(journal)
        assert_all_is_there_once(journal)
    assert 50 < kill_at < 199


@pytest.mark.parametrize(
    ("game", "cards", "piles"),
    list(zip(GAMES, ([17, 24, 14], [0, 2, 0], [0, 1, 0], [26, 29]), (3, 1, 1, 1), strict=True)),
)
def test_each_saved_game_of_version_1_goes_on_with_its_scores(journal, game, cards, piles):
    shutil.copy(SAMPLES / f"saved-game-{game}-v1.json", beside("saved-game.json"))
    assert not migrate(journal)
    evening = gone_on_with(journal)
    assert evening.cards == cards and evening.view.scoreboard[1].piles == piles
    if game in GAMES[:2]:
        assert evening.view.scoreboard[2].name == "Zoë" and evening.start().next_race()


def test_a_saved_cup_of_version_1_keeps_its_points_its_handicaps_and_who_had_left(journal):
    old = json.loads((SAMPLES / RELEASED["saved-game.json"]).read_text())
    old["settings"]["cup"], old["ledger"]["cup"] = True, {"games": [[1, 3, 2], [2, 1, 3]]}
    old["ledger"]["scores"].append({"name": "Gran", "games": 2, "piles": 9, "fastest_s": 0.7})
    beside("saved-game.json").write_text(json.dumps(old))
    assert not migrate(journal)
    view = gone_on_with(journal).view
    assert view.cup.points == (3, 4, 5) and (view.scoreboard[3].name, view.scoreboard[3].games) == ("Gran", 2)
    assert view.seats[1].handicap_s == pytest.approx(0.2276, abs=0.001)


@pytest.mark.slow
def test_records_that_had_outgrown_their_own_limit_open(journal):
    times = {
        action: {"best_s": 0.5, "usual_s": 0.75, "count": 9} for action in ("slap", "clap", "whistle", "raspberry")
    }
    game = {"day": "2026-12-27", "game": "birds", "finished": True, "won": False, "piles": 2, "times": times}
    people = [
        {"name": f"Guest {who}", "games": [{"key": f"{who // 4}-{number}", **game} for number in range(200)]}
        for who in range(100)
    ]
    beside("records.json").write_text(json.dumps({"version": 1, "people": people}, indent=1))
    assert beside("records.json").stat().st_size > 10_000_000 and not migrate(journal)
    assert [person.totals.piles for person in journal.records().people] == [400] * 100


@pytest.mark.parametrize("name", RELEASED)
@pytest.mark.parametrize("content", ["{", '{"version": 2}', '{"version": 1, "people": [{"name": "\\ud83d"}]}'])
def test_a_file_that_cannot_be_read_is_named_and_left_alone_and_the_others_open(journal, name, content):
    copy_released()
    beside(name).write_text(content)
    (failure,) = migrate(journal)
    assert name in str(failure) and migration.older_files(journal) == [beside(name)]
    assert beside(name).read_text() == content
    shutil.copy(SAMPLES / RELEASED[name], beside(name))
    assert not migrate(journal)
    assert_all_is_there_once(journal)


def places(content):
    for key in content if isinstance(content, dict) else range(len(content)):
        yield content, key
        if isinstance(content[key], dict) or isinstance(content[key], list) and len(content[key]) < 5:
            yield from places(content[key])


ODD = [None, True, -1, 0, 1, 7, 0.5, 1e300, 10**30, "", "fly", "face_1", "party", "\ud800", [], [0], [[]], {}, {"9": 1}]


@pytest.mark.slow
@pytest.mark.parametrize("sample", [*(f"saved-game-{game}-v1.json" for game in GAMES), "records-1.json"])
def test_a_damaged_file_is_refused_in_one_line_or_else_plays(sample, journal):
    luck, good, opened = random.Random(0), json.loads((SAMPLES / sample).read_text(encoding="utf-8")), 0
    path = beside("records.json" if sample == "records-1.json" else "saved-game.json")
    for trial in range(300):
        content = copy.deepcopy(good)
        holder, key = luck.choice(list(places(content)))
        if luck.random() < 0.15:
            del holder[key]
        else:
            holder[key] = luck.choice(ODD)
        raw = bytearray(json.dumps(content).encode())
        if trial % 5 == 0:
            raw[luck.randrange(len(raw)) :] = luck.randbytes(luck.randrange(3))
        journal_path().unlink(missing_ok=True)
        path.write_bytes(raw)
        if failures := migrate(journal):
            assert "\n" not in str(failures[0]) and path.name in str(failures[0]) and path.read_bytes() == raw
            continue
        opened += 1
        assert all(person.name and person.totals for person in journal.records().people)
        if (saved := journal.waiting()) and saved.fits(family(len(saved.names), saved.names)):
            evening = gone_on_with(journal)
            evening.step_s = 1.0
            evening.start().wait(12)
    assert 12 < opened < 180
