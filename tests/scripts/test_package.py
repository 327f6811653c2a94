import importlib
from pathlib import Path

import pytest

from flipper import logs

SCRIPTS = Path(__file__).parents[2] / "scripts"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    monkeypatch.syspath_prepend(SCRIPTS / "frozen")
    return importlib.import_module


def files(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(folder.name)
    return folder


def test_a_folder_of_somebodys_own_is_refused(script, tmp_path):
    with pytest.raises(SystemExit, match="Name a new folder"):
        script("package").check_out_folder(files(tmp_path, "licences/driving.txt"))


def test_an_earlier_package_is_replaced_and_what_was_put_beside_it_stays(script, tmp_path):
    out = files(tmp_path / "old", "flipper", "_internal/gone", "licences/README.txt", "notes.txt")
    script("package").check_out_folder(out)
    script("package").deliver(files(tmp_path / "new", "flipper", "_internal/part", "licences/README.txt"), out)
    found = {path.name: path.read_text() for path in out.rglob("*") if path.is_file()}
    assert found == {"flipper": "new", "part": "new", "README.txt": "new", "notes.txt": "old"}


def test_the_packager_waits_for_the_line_that_the_game_logs(script):
    assert script("package").FIRST_SCREEN == logs.FIRST_SCREEN


@pytest.mark.slow
def test_each_library_that_was_taken_brings_its_licence_and_no_other_does(script, tmp_path):
    import pygame
    import soxr

    script("licences").write(tmp_path, [Path(soxr.__file__), Path(pygame.__file__)])
    summary = (tmp_path / "README.txt").read_text(encoding="utf-8")
    for part, words in (("soxr", "LESSER"), ("pygame-ce", "LESSER"), ("flipper", "MIT"), ("python", "Python Software")):
        texts = [path.read_text(encoding="utf-8", errors="replace") for path in (tmp_path / part).iterdir()]
        assert f"\n  {part} " in summary and any(words in text for text in texts)
    assert not (tmp_path / "pytest").exists()
