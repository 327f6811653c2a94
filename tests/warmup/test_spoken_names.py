import numpy as np
import pytest
from support.filming import film, puppet, watch
from support.warmup import heard_family

from flipper.profile import SPOKEN_NAME_HZ
from flipper.simulator.family import Family
from flipper.warmup.spoken_names import NameListener, Said, best_name
from flipper.warmup.vetting import Blemish


def caught(family, *acts, after_s=0.8):
    for t, words, lasts_s in acts:
        family.do(t, 0, words, lasts_s)
    listener = NameListener()
    for block in family.until(4.5):
        listener.note(block)
        if said := listener.said(0, after_s):
            return said
    return None


@pytest.mark.parametrize(("rate", "rig"), [(16_000, "mono"), (44_100, "stereo")])
@pytest.mark.parametrize(("name", "lasts_s"), [("jo", 0.3), ("isabella", 0.9)])
def test_a_name_is_kept_whole_with_little_round_it(rate, rig, name, lasts_s):
    samples = caught(Family(2, size=None, rate=rate, rig=rig), (1.5, name, lasts_s)).samples
    assert lasts_s < len(samples) / SPOKEN_NAME_HZ < lasts_s + 0.3
    assert np.abs(samples).max() == pytest.approx(0.5) and samples[0] == samples[-1] == 0


def test_a_short_pause_does_not_end_a_name():
    assert len(caught(heard_family(), (1.5, "mary", 0.4), (2.1, "ann", 0.3)).samples) > 0.9 * SPOKEN_NAME_HZ


@pytest.mark.parametrize(
    "acts",
    [[], [(1.5, "clap", None)], [(1.5, "slap", None)], [(0.1, "sayyourname", 0.6)]],
    ids=["silence", "a clap", "a slap", "the end of the dealer's question"],
)
def test_what_is_no_speech_is_passed_over(acts):
    assert caught(heard_family(), *acts) is None


@pytest.mark.parametrize("acts", [[(1.2, "whatdoisaynow", 2.2)], [(0.5, "sayyourname", 0.9), (1.2, "jo", 0.3)]])
def test_chatter_and_a_name_that_is_talked_over_are_refused(acts):
    said = caught(heard_family(), *acts)
    assert said.samples is None and said.blemish.kind == "talked_over"


@pytest.mark.parametrize(("speaker", "blemish"), [(0, None), (1, Blemish("somebody_else", 1))])
def test_a_name_is_refused_if_another_mouth_moved_and_the_players_own_did_not(speaker, blemish):
    family, listener = heard_family(), NameListener()
    family.do(1.5, speaker, "isabella", 0.7)
    for view in watch(film([puppet(1), puppet(2)], [(1.5, speaker, "talk", 0.7)], 2.6, fps=15), 2).views:
        listener.mouths.note(view)
    for block in family.until(3):
        listener.note(block)
    assert listener.said(0, 0.8).blemish == blemish


def test_the_best_of_three_refused_names_is_the_players_own_and_the_clearest():
    blemishes = [Blemish("somebody_else", 1), Blemish("talked_over", clear_db=15), Blemish("talked_over", clear_db=9)]
    refused = [Said(np.full(1, index, np.float32), blemish) for index, blemish in enumerate(blemishes)]
    assert best_name(refused) == [1] and best_name([Said(None, blemishes[1])]) is None
