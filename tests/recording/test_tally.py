import shutil
from pathlib import Path

import pytest

from flipper.events import Verdict
from flipper.profile import Profile
from flipper.recording.agreement import Agreement
from flipper.recording.tally import Tally, stored_agreement
from flipper.settings.settings import Settings
from flipper.table.happenings import Awarded, Corrected, GameStarted


def play(path, game="birds"):
    """The dealer gives seat 0 two piles, of which the table overrules one, and the table settles a photo finish."""
    tally = Tally(path)
    tally.note_events([GameStarted(0, Settings(game), Profile.plain(2), ())])
    for number in (1, 2):
        tally.note_events([Verdict(number, 0, "first", 0.9, (0.9, 0.1), 1, 1), Awarded(1, number, 0, 2, "first")])
    tally.save()
    tally.note_events([Corrected(2, 2, 1)])
    tally.note_events([Verdict(3, None, "photo_finish", 0.6, (0.4, 0.6), 1, 1), Awarded(3, 3, 1, 2, "picked")])
    tally.save()


def test_the_counts_add_up_from_one_evening_to_the_next(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[1] / "samples" / "agreement-1.json", tmp_path))
    play(path)
    assert stored_agreement(path) == Agreement(awards=42, agreed=39, photo_finishes=7, picked=5, likeliest_picked=4)


def test_practice_does_not_count(tmp_path):
    play(path := tmp_path / "agreement.json", "practice")
    assert not path.exists()


@pytest.mark.parametrize("content", ['{"version": 2}', "damaged"])
def test_a_file_that_cannot_be_read_is_left_alone(tmp_path, content):
    (path := tmp_path / "agreement.json").write_text(content)
    play(path)
    assert path.read_text() == content
