"""The networks against what torch gave. To renew them, run `python -m training.onsets.reference_outputs`."""

import json

import numpy as np
import pytest

from flipper.hearing import network
from flipper.hearing.taught import network as taught_network
from training.onsets.reference_outputs import FILE, KEPT, onset_inputs, taught_levels_db


def from_torch(name):
    return pytest.approx(np.array(json.loads(FILE.read_text("utf-8"))[name]), abs=0.003)


def test_the_onset_network_streams_what_torch_gave():
    streaming, (long, short) = network.Network(network.shipped_weights()), onset_inputs()
    *_, (rates, odds) = map(streaming.push, np.split(long, 50), np.split(short, 50))
    assert np.dstack([np.log(rates), odds])[-KEPT:] == from_torch("onsets")


def test_the_network_of_taught_sounds_and_its_gru_stream_what_torch_gave():
    streaming, gru = taught_network.TaughtNetwork(), taught_network.CallGru()
    *_, answers = map(streaming.push, taught_levels_db().reshape(-1, KEPT, taught_levels_db().shape[1]))
    assert answers.starts == from_torch("starts")
    assert answers.sounds[-1] == from_torch("sounds")
    assert np.array([gru.read(state, answers.voices[0]) for state in answers.states]) == from_torch("calls")
