"""Nothing leaves the computer. strace sees native code and child processes too."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from support.needs import need, need_pulseaudio

from bench.live.room import living_room
from flipper.cli.common import load_models

pytestmark = pytest.mark.fault(24)

LOCAL = {"AF_UNIX", "AF_NETLINK"}  # to other programs here, such as PulseAudio, and to the kernel

# The real command, in a window that closes itself once sound and pictures have reached an engine.
LIVE_SESSION = """
import sys, time, pygame
from flipper import cli
from flipper.ui.app import App

step = App.step

def step_and_leave(app, *arguments, **options):
    step(app, *arguments, **options)
    if app.snapshot.has_sound and app.snapshot.sees and app.snapshot.view and app.clock_s > 5:
        app.play("award")
        pygame.event.post(pygame.Event(pygame.QUIT))

App.step = step_and_leave
sys.exit(cli.main(sys.argv[1:]))
"""


@pytest.fixture
def traced(tmp_path):
    """Runs Python to its exit, and gives its output and the families of the sockets that it opened."""
    need(shutil.which("strace"), "strace")

    def traced(*arguments, environment=()):
        log = tmp_path / "sockets.log"
        strace = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=socket", "-o", log]
        settings = {"FLIPPER_HOME": str(tmp_path), "SDL_VIDEODRIVER": "dummy", **dict(environment)}
        run = subprocess.run(
            [*strace, sys.executable, *arguments],
            env=os.environ | settings,
            capture_output=True,
            text=True,
            timeout=1200,
            check=False,
        )
        assert run.returncode == 0, run.stderr
        return run.stdout, set(re.findall(r"socket\((\w+)", log.read_text()))

    return traced


def test_the_check_sees_a_socket_that_a_child_opens_from_native_code(traced):
    child = "import ctypes, socket; socket.socket(fileno=ctypes.CDLL(None).socket(2, 1, 0)).bind(('127.0.0.1', 0))"
    _, families = traced("-c", f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}], check=True)")
    assert "AF_INET" in families


def test_a_whole_game_opens_no_internet_socket(traced):
    need(load_models(), "the camera's models")
    output, families = traced("-m", "flipper", "demo", "--headless", "--json")
    assert json.loads(output.splitlines()[-1])["champions"]
    assert families <= LOCAL


def test_nor_do_the_window_and_the_live_devices(traced):
    need(load_models(), "the camera's models")
    need_pulseaudio()
    with living_room() as room:
        options = ("--camera", room.camera, "--mic", room.microphone)
        _, families = traced("-c", LIVE_SESSION, *options, environment=room.environment)
    assert "AF_UNIX" in families and families <= LOCAL
