import json

import numpy as np
import pytest

from flipper.sight.network import SpottingNetwork
from training.sight.reference_outputs import FILE, FRAMES, SEATS, inputs


@pytest.mark.parametrize("name", ["hands", "mouths"])
def test_a_shipped_network_answers_frame_by_frame_as_torch_did_over_the_whole_run(name):
    network, (patches, contexts), by_torch = SpottingNetwork(name, SEATS), inputs(name), json.loads(FILE.read_bytes())
    for frame in range(FRAMES):
        shown = [network.look(seat, patches[seat, frame], contexts[seat, frame]) for seat in range(SEATS)]
        scores = network.scores()
    assert np.array(scores) == pytest.approx(np.array(by_torch[f"{name} scores"]), abs=0.005)
    assert shown[-1] == pytest.approx(np.array(by_torch[f"{name} shown"]), abs=0.005)
