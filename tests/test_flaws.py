import sys

import pytest
from support.evening import Evening

from flipper.flaws import Flaw
from flipper.table.happenings import Notice


@pytest.mark.parametrize(
    ("system", "setting"), [("win32", "Audio enhancements"), ("darwin", "Mic Mode"), ("linux", "PipeWire")]
)
def test_a_cure_names_this_systems_setting_and_no_other(monkeypatch, system, setting):
    monkeypatch.setattr(sys, "platform", system)
    named = [one for one in ("Audio enhancements", "Mic Mode", "PipeWire") if one in Flaw.SUPPRESSION.words]
    assert named == [setting]


@pytest.mark.parametrize("flaw", Flaw)
def test_every_flaw_has_one_cure_or_one_for_each_system(flaw):
    assert len(flaw.value) in (2, 4)


def test_the_table_tells_of_each_flaw_once_and_of_one_at_a_time():
    evening = Evening().start()
    for race in range(8):
        evening.win(race % 3, flaws=(Flaw.SUPPRESSION, Flaw.DEAD_MICROPHONE))
    first, second = evening.seen(Notice)
    assert (first.words, second.words) == (Flaw.SUPPRESSION.words, Flaw.DEAD_MICROPHONE.words)
    assert second.t - first.t > 10
