import pytest

from flipper.journal.journal import Journal, journal_path


@pytest.fixture
def journal(monkeypatch, tmp_path):
    monkeypatch.setenv("FLIPPER_HOME", str(tmp_path))
    journal_path().parent.mkdir()
    return Journal(journal_path())
