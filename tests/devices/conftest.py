import pytest
from support.fake_devices import SoundCard, Webcams


@pytest.fixture
def card(tmp_path, monkeypatch):
    return SoundCard(tmp_path, monkeypatch)


@pytest.fixture
def webcams(monkeypatch):
    return Webcams(monkeypatch)
