import os
import shutil
import time
from dataclasses import replace
from pathlib import Path

import pytest
from support.fake_devices import SoundCard, wait_until

from flipper import storage
from flipper.doctor.process import DoctorProcess
from flipper.journal.journal import journal_path
from flipper.profile import Profile
from flipper.runtime.commands import OpenDevices
from flipper.screenshots import doctor_tour
from flipper.ui.menus.doctor import DoctorScreen
from flipper.ui.menus.grown_ups import GrownUpsScreen
from flipper.ui.widgets.controls import Page

ROOT = Path(__file__).parents[3]


@pytest.fixture
def shown(app, monkeypatch):
    """Gives all the words on the screen."""
    words, real = [], Page.text
    monkeypatch.setattr(Page, "text", lambda page, text, *a, **k: words.append(text) or real(page, text, *a, **k))

    def shown():
        words.clear()
        app.draw(visibly=False)
        return " ".join(" ".join(words).split())

    return shown


def test_the_report_is_saved_only_when_asked_and_holds_only_what_was_shown(app, shown):
    plain = Profile.plain(2)
    jill = replace(plain.players[1], name="Jill")
    app.evening.players.change(replace(plain, players=(plain.players[0], jill)))
    journal_path().parent.mkdir(parents=True)
    shutil.copy(ROOT / "tests/samples/agreement-1.json", journal_path().with_name("agreement.json"))
    doctor_tour.tour(app, lambda name: None)
    pages = shown()
    app.click("Page 1 of 2  →")
    pages += shown()
    assert not list(storage.home().glob("*.txt"))

    app.click("Save it")
    (path,) = storage.home().glob("*.txt")
    text = path.read_text(encoding="utf-8")
    assert str(path) in shown() and all(word in pages for word in text.split())
    assert "38 of the dealer's 40" in text and "camera: fine, width 1280" in text
    assert "Jill" not in text and "nobody disputed counts as agreed" in text


def test_stopping_early_ends_the_check_and_gives_the_devices_back(app):
    app.runtime.send(OpenDevices("none", ("none",)))
    doctor, asked = doctor_tour.StagedDoctor(), []
    app.push(GrownUpsScreen(app))
    app.push(DoctorScreen(app, lambda arguments: asked.extend(arguments) or doctor))
    app.step()
    assert app.snapshot.status is None and asked == ["--size=1024x600", "--camera=none", "--mic=none"]
    app.click("Stop")
    assert doctor.finished and app.snapshot.status is not None


@pytest.mark.slow
def test_the_menus_check_up_runs_the_real_doctor(app, shown, tmp_path, monkeypatch):
    SoundCard(tmp_path, monkeypatch).plug("Yeti à Zoë", level=0)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "src"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests/support/fake_portaudio"), prepend=os.pathsep)
    monkeypatch.setenv("FLIPPER_MODELS", str(tmp_path))
    app.runtime.devices = OpenDevices("none")
    app.push(GrownUpsScreen(app))
    app.click("Check-up")
    wait_until(lambda: "Check again" in shown(), lambda: (time.sleep(0.2), app.step(draw=False)))
    assert "Something needs mending" in shown() and "Yeti à Zoë is silent" in shown()
    app.click("Drawing")
    assert "Drawing the game at 1024x600" in shown()


def test_a_doctor_that_dies_is_a_failure():
    doctor, news = DoctorProcess(["--size=wrong"]), []
    wait_until(lambda: doctor.finished, lambda: (time.sleep(0.02), news.extend(doctor.poll())))
    assert [(each.grade, "stopped" in each.words) for each in news] == [("FAIL", True)]
