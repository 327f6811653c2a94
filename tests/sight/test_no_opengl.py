"""A Mac on which MediaPipe gets no OpenGL context, as in a virtual machine."""

import json
import sys
from types import SimpleNamespace

import pytest
from support import filming
from support.fake_devices import wait_until

from flipper.cli import main
from flipper.cli.common import load_models
from flipper.doctor.judging import check_models
from flipper.runtime.loading import ModelLoader
from flipper.sight import nets
from flipper.simulator.family import Family

CAUSE = "needs this Mac's graphics"


@pytest.fixture(autouse=True)
def mac_without_opengl(monkeypatch):
    def refuse(_options):
        raise RuntimeError('Service "kGpuService" cannot be created: Could not create an NSOpenGLPixelFormat')

    filming.models()
    nets.import_mediapipe()
    monkeypatch.setattr(sys.modules["mediapipe.tasks.python.vision"].FaceDetector, "create_from_options", refuse)
    monkeypatch.setattr(nets, "sys", SimpleNamespace(platform="darwin", modules=sys.modules, stderr=sys.stderr))


def test_the_window_is_told_why_it_must_play_by_ear():
    loader = ModelLoader()
    loader.start()
    wait_until(lambda: not loader.state.loading)
    assert loader.models is None and CAUSE in loader.state.problem


def test_a_video_is_judged_by_its_sound(tmp_path, capsys):
    family = Family(1, size=(320, 180))
    family.do(1.0, 0, "clap")
    family.film(tmp_path / "clap.mkv", 2.0)
    assert main(["detect", str(tmp_path / "clap.mkv"), "--json"]) == 0
    out, err = capsys.readouterr()
    assert [json.loads(line)["action"] for line in out.splitlines()] == ["clap"]
    assert CAUSE in err and "by ear" in err


def test_the_other_commands_go_by_ear_and_the_doctor_says_why():
    said = []
    assert load_models(said.append) is None and CAUSE in said[0]
    assert CAUSE in check_models()[1].words
