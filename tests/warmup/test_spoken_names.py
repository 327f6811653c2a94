import numpy as np
import pytest
from support.warmup import heard_family

from flipper.profile import SPOKEN_NAME_HZ
from flipper.simulator.family import Family
from flipper.warmup.spoken_names import NameListener


def caught(family, *acts, after_s=0.8):
    for t, words, lasts_s in acts:
        family.do(t, 0, words, lasts_s)
    listener = NameListener()
    for block in family.until(4.5):
        listener.note(block)
        if (name := listener.name(after_s)) is not None:
            return name
    return None


@pytest.mark.parametrize(("rate", "rig"), [(16_000, "mono"), (44_100, "stereo")])
@pytest.mark.parametrize(("name", "lasts_s"), [("jo", 0.3), ("isabella", 0.9)])
def test_a_name_is_kept_whole_with_little_round_it(rate, rig, name, lasts_s):
    samples = caught(Family(2, size=None, rate=rate, rig=rig), (1.5, name, lasts_s))
    assert lasts_s < len(samples) / SPOKEN_NAME_HZ < lasts_s + 0.3
    assert np.abs(samples).max() == pytest.approx(0.5) and samples[0] == samples[-1] == 0


def test_a_short_pause_does_not_end_a_name():
    assert len(caught(heard_family(), (1.5, "mary", 0.4), (2.1, "ann", 0.3))) > 0.9 * SPOKEN_NAME_HZ


@pytest.mark.parametrize(
    "acts",
    [[], [(1.5, "clap", None)], [(1.5, "slap", None)], [(1.2, "whatdoisaynow", 2.2)], [(0.5, "sayyourname", 0.9)]],
    ids=["silence", "a clap", "a slap", "chatter", "the end of the dealer's question"],
)
def test_what_is_no_name_is_not_kept(acts):
    assert caught(heard_family(), *acts) is None
