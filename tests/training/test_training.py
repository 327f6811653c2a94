"""The training commands, on a corpus of one synthesised clip. They need the `train` extra and espeak-ng."""

import shutil
from importlib.util import find_spec

import numpy as np
import pytest
from support.listening import RATE, make, record

torch = pytest.importorskip("torch")
pytest.importorskip("pyroomacoustics")
pytest.importorskip("webrtc_noise_gain")
soundfile = pytest.importorskip("soundfile")

from flipper.hearing import calibrator
from flipper.hearing.network import Network, shipped_weights
from flipper.hearing.spectra import Spectra
from training.calibrator.__main__ import make_weights as make_calibrator
from training.onsets.__main__ import make_weights
from training.onsets.model import Model


@pytest.fixture
def corpus(tmp_path):
    soundfile.write(tmp_path / "clap.wav", make("clap") / 2, RATE)
    rows = ["file,label,kind,source,split,onset_s", "clap.wav,clap,,a,train,0", "not-there.wav,clap,,b,dev,0"]
    (tmp_path / "sounds.csv").write_text("\n".join(rows), encoding="utf-8")
    return tmp_path


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
@pytest.mark.skipif(not find_spec("pyrnnoise"), reason="needs `pip install --no-deps pyrnnoise`")
def test_a_seed_gives_the_same_weights_in_the_shipped_shapes_from_the_train_split_alone(corpus):
    weights, again = (make_weights(corpus, 0, 4) for _ in range(2))
    assert all(np.array_equal(weights[name], again[name]) for name in weights)
    assert {name: w.shape for name, w in weights.items()} == {name: w.shape for name, w in shipped_weights().items()}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_a_seed_gives_the_same_calibrator_in_the_shipped_shapes_from_the_train_split_alone(corpus):
    weights, again = (make_calibrator(corpus, 0, tables=2) for _ in range(2))
    assert all(np.array_equal(weights[name], again[name]) for name in weights)
    shipped = calibrator.shipped_weights()
    assert {name: w.shape for name, w in weights.items()} == {name: w.shape for name, w in shipped.items()}
    assert all(np.isfinite(weight).all() and weight.any() for weight in weights.values())


def test_the_streaming_network_answers_as_the_trained_one():
    long, short = Spectra().push(record([(1.5, make("clap")), (1.6, make("whistle"))], 2.4).T)
    model, network = Model(), Network(shipped_weights())
    model.load(shipped_weights())
    trained = model(torch.from_numpy(long[None]), torch.from_numpy(short[None]))[0].detach().numpy()
    rates, odds = map(np.concatenate, zip(*map(network.push, np.split(long, 60), np.split(short, 60)), strict=True))
    settled = slice(250, None)  # the two are padded differently at the start
    assert np.dstack([np.log(rates), odds])[settled] == pytest.approx(trained[settled], abs=0.01)
