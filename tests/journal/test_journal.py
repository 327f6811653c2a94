"""What a table writes down, and what another takes up."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from support.evening import Evening, family

from flipper.errors import BadInput
from flipper.events import FLIP_FLAP
from flipper.journal import journal as journal_module
from flipper.journal.agreement import Agreement
from flipper.journal.journal import Journal, Visit, journal_path
from flipper.settings.settings import Durations
from flipper.table.commands import Overrule, Undo
from flipper.table.happenings import Notice

ONE_PILE = Durations(party_s=0.1)
TESTS = Path(__file__).parents[1]


def won(evening, *seats):
    for seat in seats:
        evening.win(seat)
    return evening


def totals(journal, name):
    totals = journal.records().of(name).totals
    return totals.games, totals.wins, totals.piles


def test_a_pile_is_on_disk_when_it_is_announced_and_the_game_resumes_paused(journal):
    evening = Evening(dealer_wilds=1, auto_handicaps=True, handicaps_s={2: 0.2}, visit=Visit(journal)).start()
    assert journal.waiting() is None
    for seat in (0, 0, 1):
        evening.win(seat)
        assert list(Journal(journal_path()).waiting().game.counts) == evening.cards
    again = evening.resumed()
    assert (again.view.phase, again.view.pause, again.cards) == ("paused", "saved_game", evening.cards)
    for field in ("wilds", "scoreboard", "settings", "time_left_s"):
        assert getattr(again.view, field) == getattr(evening.view, field)
    assert [seat.handicap_s for seat in again.view.seats] == [seat.handicap_s for seat in evening.view.seats]
    again.start().win(2)
    assert sum(again.cards) == 55


def test_piles_from_before_a_restart_are_in_the_records_and_the_awards():
    again = won(Evening().start(), 1, 1, 1, 1, 1).resumed(durations=ONE_PILE).start()
    again.until(lambda: again.view.over or again.racing)
    assert again.view.over and totals(again.journal, "Jill") == (1, 1, 5)
    assert [badge.title == "Good sport" for badge in again.view.badges] == [True, False, True]


def test_the_champions_screen_comes_back_and_its_last_pile_can_still_be_taken_back():
    evening = won(Evening(durations=ONE_PILE).start(), 0)
    evening.until("over")
    assert evening.journal.waiting() is None
    again = evening.resumed()
    assert (again.view.phase, again.view.scoreboard) == ("over", evening.view.scoreboard)
    again.do(Undo())
    assert again.journal.waiting().game.middle and totals(again.journal, "Jack") == (0, 0, 0)
    assert again.resumed().view.phase == "paused"


def test_a_cup_waits_with_its_points_from_the_moment_that_its_first_game_is_won():
    evening = won(Evening(cup=True, durations=ONE_PILE).start(), 1)
    again = Evening(visit=Visit(evening.journal), saved=evening.journal.waiting())
    assert again.view.phase == "over" and again.view.cup.games == ((1, 3, 1),)


def test_a_game_of_an_earlier_evening_brings_its_scores_and_counts_nothing_twice():
    evening = won(Evening().start(), 0, 0, 1)
    practice = won(Evening(game="practice", practice_seat=2, visit=Visit(evening.journal)).start(), 2)
    assert not any(score.piles for score in practice.view.scoreboard)
    again = Evening(after=practice, saved=evening.journal.waiting())
    assert [score.piles for score in again.view.scoreboard] == [2, 1, 0] and again.cards == evening.cards
    assert again.view.scoreboard[2].fastest_s == practice.view.practice_s[0]
    assert again.resumed().view.scoreboard == again.view.scoreboard


def test_a_resumed_game_takes_todays_house_rules_and_keeps_its_own_deck_and_ending():
    evening = won(Evening(ending="regular", hands_only=True).start(), 0)
    again = evening.resumed(game="practice", gentle=True, handicaps_s={1: 0.3}).start()
    again.next_race()
    assert again.engine.race.gentle and again.engine.race.handicaps_s == {1: 0.3}
    settings = again.view.settings
    assert (settings.game, settings.ending, settings.hands_only) == ("birds", "regular", True)


def test_flip_flap_flop_resumes_within_its_round_and_its_last_call_can_be_overruled():
    evening = Evening(game="flip-flap-flop").start()
    evening.until(lambda: len(evening.view.centre) == 9)
    evening.win(1, call=FLIP_FLAP)
    again = evening.resumed()
    assert again.cards == [0, 2, 0] and again.do(Overrule(2)).cards == [0, 0, 2]


def test_of_two_flippers_the_one_that_finishes_leaves_the_others_game(journal):
    other = Evening(profile=family(2, ("Zoë", "Gran")), durations=ONE_PILE, visit=Visit(journal)).start()
    one = won(Evening(visit=Visit(Journal(journal_path()))).start(), 0)
    won(other, 1).until("over")
    assert list(journal.waiting().game.counts) == one.cards and totals(journal, "Gran") == (1, 1, 1)


def test_a_new_game_takes_the_saved_ones_place_only_at_its_first_pile():
    old = won(Evening().start(), 0)
    new = Evening(visit=Visit(old.journal, replaces=old.view.game_id), durations=ONE_PILE).start()
    assert old.journal.waiting().id == old.view.game_id
    won(new, 1)
    assert old.journal.waiting() is None and totals(old.journal, "Jack") == (1, 0, 1)


def test_an_unnamed_seat_has_no_records_until_it_is_named_and_then_only_that_evenings():
    table = family(2, ("Seat 1", "Jill"))
    journal = won(Evening(profile=table, durations=ONE_PILE).start(), 0).journal
    tonight = won(Evening(profile=table, durations=ONE_PILE, visit=Visit(journal)).start(), 0)
    assert [person.name for person in journal.records().people] == ["Jill"]
    journal.rename("Seat 1", "Ivy", tonight.visit.evening)
    assert totals(journal, "Ivy") == (1, 1, 1)


def test_an_evening_goes_on_until_it_is_put_away_or_hours_have_passed(monkeypatch):
    evening = won(Evening().start(), 0)
    journal, tonight = evening.journal, evening.visit.evening
    assert journal.evening() == tonight
    with monkeypatch.context() as later:
        now = time.time()
        later.setattr(journal_module.time, "time", lambda: now + 7 * 3600)
        assert journal.evening() != tonight
    journal.put_away(tonight)
    assert journal.evening() != tonight and journal.waiting()


def test_agreement_counts_undisputed_awards_but_not_practice_or_keys():
    evening = won(Evening().start(), 0, 0).do(Overrule(1))
    won(Evening(game="practice", after=evening).start(), 0)
    won(Evening(visit=Visit(evening.journal, measures_dealer=False)).start(), 0)
    assert won(evening.resumed().start(), 2).journal.agreement() == Agreement(awards=3, agreed=2)


def test_a_full_disk_is_said_at_once_and_nothing_is_lost_if_room_is_made(journal, monkeypatch):
    evening = won(Evening(visit=Visit(journal)).start(), 0)
    cards, connect = evening.cards, sqlite3.connect

    class Full(sqlite3.Connection):
        def execute(self, query, *values):
            if query == "COMMIT":
                raise sqlite3.OperationalError("database or disk is full")
            return super().execute(query, *values)

    with monkeypatch.context() as full:
        full.setattr(sqlite3, "connect", lambda *given, **named: connect(*given, **named, factory=Full))
        won(evening, 1)
        assert evening.view.unsaved and "not being saved" in evening.view.notice.words
        won(evening, 2)
        assert ["disk is full" in notice.words for notice in evening.seen(Notice)] == [True]
        assert list(journal.waiting().game.counts) == cards
    won(evening, 2)
    assert not evening.view.unsaved and [totals(journal, name)[2] for name in ("Jack", "Jill", "Dad")] == [1, 1, 2]


def test_a_newer_journal_is_refused_by_name_and_left_untouched(journal):
    won(Evening(visit=Visit(journal)).start(), 0)
    with closing(sqlite3.connect(journal_path())) as db:
        db.execute("PRAGMA user_version = 2")
    before = journal_path().read_bytes()
    for use in (journal.records, lambda: journal.forget("Jack")):
        with pytest.raises(BadInput, match="journal.sqlite3 is version 2.*Update Flipper"):
            use()
    assert journal_path().read_bytes() == before


def test_a_file_that_is_no_journal_is_named_and_left_untouched(journal):
    journal_path().write_text("Dear diary, " * 100)
    with pytest.raises(BadInput, match="journal.sqlite3, is damaged"):
        journal.put_away("tonight")
    assert journal_path().read_text() == "Dear diary, " * 100


def test_reading_makes_no_file(journal):
    assert not journal.records().people and journal.waiting() is None and not journal_path().exists()


# Forks from one interpreter, so that all the kills cost one start-up.
KILLER = """
import os, random, signal, time
from support.evening import Evening
from flipper.journal.journal import Journal, Visit, journal_path
from flipper.settings.settings import Durations

journal, luck, announced = Journal(journal_path()), random.Random(0), 0
for kill in range(40):
    heard, tell = os.pipe()
    if not (table := os.fork()):
        visit = Visit(journal, "tonight")
        evening = Evening(visit=visit, saved=journal.waiting(), step_s=0.5, durations=Durations(party_s=3600)).start()
        for pile in range(1000):
            evening.win(pile % 3)
            os.write(tell, b"!")
        os._exit(0)
    os.close(tell)
    piles = len(os.read(heard, 1))
    time.sleep(luck.uniform(0, 0.02))
    os.kill(table, signal.SIGKILL)
    os.waitpid(table, 0)
    piles += len(os.read(heard, 1000))
    os.close(heard)
    (log,) = journal.logs("tonight")
    written = len(log.standing.piles)
    assert piles and written - announced in (piles, piles + 1) and sum(journal.waiting().game.counts) == 55
    assert written == sum(person.totals.piles for person in journal.records().people)
    announced = written
print(announced)
"""


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_no_kill_loses_a_pile_that_was_announced_or_leaves_half_of_one(journal, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(TESTS), prepend=os.pathsep)
    done = subprocess.run([sys.executable, "-c", KILLER], capture_output=True, text=True, timeout=300, check=False)
    assert not done.stderr and int(done.stdout) >= 40
