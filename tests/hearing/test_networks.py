"""The networks against what torch gave. To renew them, run `python -m training.reference_outputs`."""

import json

import numpy as np
import pytest

from flipper.hearing import calibrator, network
from flipper.hearing.seats import scorer
from flipper.hearing.taught import network as taught_network
from training.reference_outputs import FILE, KEPT, calibrator_inputs, onset_inputs, seat_inputs, taught_levels_db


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


def test_the_calibrator_gives_what_torch_gave():
    weights = calibrator.shipped_weights()
    found = [calibrator.scores(weights, head, calibrator_inputs()) for head in range(len(calibrator.HEADS))]
    assert np.array(found) == from_torch("calibrator")


@pytest.mark.parametrize("cue", ["direction", "nearness", "pitch", "timbre"])
def test_the_scorer_of_seats_gives_what_torch_gave(cue):
    assert scorer.network(np, scorer.shipped_weights()[cue], *seat_inputs(cue)) == from_torch(f"seats.{cue}")
