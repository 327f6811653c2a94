import importlib
import sys
from importlib import metadata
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

    script("licences").write(tmp_path, [Path(soxr.__file__), Path(pygame.__file__)], tmp_path / "none")
    summary = (tmp_path / "README.txt").read_text(encoding="utf-8")
    for part, words in (("soxr", "LESSER"), ("pygame-ce", "LESSER"), ("flipper", "MIT"), ("python", "Python Software")):
        texts = [path.read_text(encoding="utf-8", errors="replace") for path in (tmp_path / part).iterdir()]
        assert f"\n  {part} " in summary and any(words in text for text in texts)
    assert not (tmp_path / "pytest").exists()


def installed_files(*names):
    return [Path(file.locate()) for name in names for file in metadata.files(name)]


@pytest.mark.fault(21)
def test_these_wheels_bring_one_sdl_and_a_package_with_two_is_refused(script, tmp_path):
    files = installed_files("pygame-ce", "av", "opencv-contrib-python", "sounddevice")
    script("contents").check_one_sdl(files)
    with pytest.raises(SystemExit, match="cv2"):
        script("contents").check_one_sdl([*files, tmp_path / "cv2/.dylibs/libSDL2-2.0.0.dylib"])


@pytest.mark.slow
def test_a_bundled_library_brings_its_notice_or_is_named_as_lacking_one(script, tmp_path):
    gathered = files(tmp_path / "gathered", "libx264-dev.txt", "libvpx-dev.txt")
    taken = [file for file in installed_files("av") if file.name.startswith(("libx264", "libopus"))]
    script("licences").write(tmp_path / "out", taken, gathered)
    assert [path.name for path in (tmp_path / "out/bundled").iterdir()] == ["libx264-dev.txt"]
    lacking = (tmp_path / "out/README.txt").read_text(encoding="utf-8").partition("No notice was gathered")[2]
    assert "libopus" in lacking and "libx264" not in lacking


def test_a_mac_fetches_wheels_for_the_oldest_macos_that_the_game_declares(script, monkeypatch):
    declared = script("contents").MACOS_DECLARATIONS["LSMinimumSystemVersion"]
    package = script("package")
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(package.platform, "machine", lambda: "arm64")
    assert f"--platform=macosx_{declared.partition('.')[0]}_0_arm64" in package.wanted_wheels()
