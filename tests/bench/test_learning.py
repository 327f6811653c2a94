import pytest

pytest.importorskip("soundfile", reason="needs the bench extra")
pytest.importorskip("pyroomacoustics", reason="needs the bench extra")

from bench.learning import MischievousTable, honest_table, silent_table
from flipper.events import Verdict
from flipper.table.happenings import Awarded, Corrected

CLEARLY_SEAT_1 = {"winner": 1, "lead_s": 0.2}


def verdict(winner):
    return Verdict(0, winner, "photo_finish" if winner is None else "first", 0.9, (0.5, 0.5), 1.0, 2.0)


def test_an_honest_table_settles_and_corrects_only_what_people_could_tell():
    assert honest_table(verdict(None), CLEARLY_SEAT_1) == [Awarded(2.0, 0, 1, 1, "picked")]
    assert honest_table(verdict(0), CLEARLY_SEAT_1) == [Awarded(2.0, 0, 0, 1, "first"), Corrected(2.0, 0, 1)]
    assert honest_table(verdict(None), {"winner": 1, "lead_s": 0.01}) == []
    assert silent_table(verdict(None), CLEARLY_SEAT_1) == []


def test_a_mischievous_table_overrules_one_right_award_and_no_more():
    table = MischievousTable()
    assert table(verdict(1), CLEARLY_SEAT_1)[-1] == Corrected(2.0, 0, 0)
    assert table(verdict(1), CLEARLY_SEAT_1) == [Awarded(2.0, 0, 1, 1, "first")]
