from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from flipper.events import Reading
from flipper.profile import SPOKEN_NAME_HZ, Player, with_spoken_name
from flipper.voice.clips import SPEECH_DB, Clip, active_level_db
from flipper.voice.lines import LINES
from flipper.voice.phrasing import Phrasing, ruling

JILL, DAD = Player("Jill", "red", "panda"), Player("{Dad}", "blue", "lion")


def clips(utterance):
    return [part.name if isinstance(part, Clip) else "own" for part in utterance.parts]


def saying_her_name(length_s):
    whisper = 0.01 * np.sin(np.arange(round(length_s * SPOKEN_NAME_HZ), dtype=np.float32) / 5)
    return with_spoken_name(JILL, whisper)


def test_a_ruling_says_the_needs_and_then_the_winner_of_each_reading():
    said = ruling([Reading(("clap", "raspberry", "raspberry"), 0), Reading(("moo",), 1)], [JILL, DAD])
    assert clips(said) == ["clap", "and", "two-raspberries", "panda", "or", "wild-card", "lion"]
    assert said.caption == "Clap and two toots: Jill? Or… Moo: {Dad}?"


def test_a_player_is_called_by_their_animal_and_captioned_by_their_name():
    said = Phrasing().utter("shared_win", [JILL, DAD])
    assert (clips(said), said.caption) == (
        ["panda", "and", "lion", "are-the-champions"],
        "Jill and {Dad} are the champions!",
    )


def test_a_player_who_said_their_name_is_called_by_it_as_loudly_as_the_dealer_speaks():
    said = Phrasing().utter("whistle_high", [saying_her_name(0.5)])
    assert clips(said) == ["own", "whistle-high"]
    assert active_level_db(said.parts[0].samples[:, 0], SPOKEN_NAME_HZ) == pytest.approx(SPEECH_DB, abs=0.5)


def test_the_dealer_uses_many_wordings_and_none_twice_running():
    phrasing = Phrasing()
    captions = [phrasing.utter("winner", [JILL]).caption for _ in range(40)]
    assert len(set(captions)) >= 6 and all(one != other for one, other in pairwise(captions))


def test_with_less_time_the_dealer_says_less():
    phrasing, slow, panda_s = Phrasing(), saying_her_name(1.5), Clip("speech", "panda").length_s
    assert clips(phrasing.utter("winner", [slow], 1.5)) == ["own"]
    assert clips(phrasing.utter("winner", [slow], panda_s)) == ["panda"]
    assert phrasing.utter("winner", [slow], 0.1) is None


@pytest.mark.parametrize("players", [[], [JILL], [replace(JILL, animal="dragon")]])
def test_every_line_can_be_said_whoever_it_is_about(players):
    assert all(Phrasing().utter(line, players).length_s > 0.2 for line in LINES)
