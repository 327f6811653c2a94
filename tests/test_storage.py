import errno
import os

import pytest

from flipper import storage
from flipper.errors import FlipperError


def failing(monkeypatch, code, times):
    real, left = os.replace, iter(range(times))

    def replace(*paths):
        if next(left, None) is not None:
            raise OSError(code, os.strerror(code))
        real(*paths)

    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr(storage.time, "sleep", lambda _: None)


def test_a_file_that_a_virus_scanner_holds_for_a_moment_is_saved(tmp_path, monkeypatch):
    failing(monkeypatch, errno.EACCES, 3)
    storage.write_atomically(tmp_path / "game", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]


@pytest.mark.parametrize(("code", "cure"), [(errno.EACCES, "Close any program"), (errno.ENOSPC, "Free some space")])
def test_only_a_full_disk_is_blamed_on_space_and_the_old_file_stays(tmp_path, monkeypatch, code, cure):
    (path := tmp_path / "game").write_text("old")
    failing(monkeypatch, code, 99)
    monkeypatch.setattr(storage.sys, "platform", "win32")
    with pytest.raises(FlipperError, match=cure) as caught:
        storage.write_atomically(path, "new")
    assert ("Free some space" in str(caught.value)) == (code == errno.ENOSPC)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
