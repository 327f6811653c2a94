import os
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest
from support.fake_devices import number_of, only, read_until, wait_until

from flipper.devices import connection
from flipper.devices.camera import MOST_WAITING
from flipper.devices.live import LiveDevices
from flipper.errors import BadInput
from flipper.events import Frame, Tick
from flipper.profile import Room


def watch(camera=None, table_camera=None, **options):
    return LiveDevices(camera, ["none"], table_camera, **options)


def reaches(devices, state):
    wait_until(lambda: devices.status.camera.state == state)
    return devices.status.camera


def y4m(shades):
    frames = (b"FRAME\n" + bytes([shade]) * (64 * 48) + b"\x80" * (32 * 24 * 2) for shade in shades)
    return b"YUV4MPEG2 W64 H48 F30:1 Ip A1:1 C420jpeg\n" + b"".join(frames)


@pytest.mark.fault(13)
@pytest.mark.fault(29)
def test_a_camera_is_drained_while_nobody_reads_and_few_frames_are_kept(webcams):
    webcam = webcams.plug("Webcam", frames_per_s=100)
    with watch() as devices:
        wait_until(lambda: webcam.served > 100)
        assert number_of(devices.latest_frame) >= 99
        numbers = [number_of(frame) for frame in only(Frame, devices.read())]
    assert len(numbers) == MOST_WAITING and numbers == sorted(numbers) and numbers[-1] >= 99
    assert sum(number < 70 for number in numbers) > 2  # thinned, and not merely the latest
    assert webcam.open_count == 0


@pytest.mark.fault(14)
def test_the_real_rate_is_measured_whatever_the_camera_claims(webcams):
    webcams.plug("Dim", frames_per_s=15)
    with watch() as devices:
        status = reaches(devices, "poor")
        assert "more light" in status.words and status.works and 7 < status.rate < 20
        assert not devices.status.trouble


@pytest.mark.fault(15)
def test_a_camera_that_is_slow_to_open_holds_nothing_up(webcams):
    webcam = webcams.plug("Slow", asleep=True)
    with watch() as devices:
        read_until(devices, lambda items: len(only(Tick, items)) > 5)
        assert devices.status.opening and "Starting the camera" in devices.status.notices[0]
        assert not devices.has_picture
        webcam.awake.set()
        wait_until(lambda: devices.has_picture)


@pytest.mark.fault(16)
@pytest.mark.parametrize("frozen", [True, False], ids=["busy", "covered"])
def test_black_frames_are_reported_until_there_is_light(webcams, frozen):
    webcam = webcams.plug("Webcam", shade=16, frozen=frozen)
    with watch() as devices:
        reaches(devices, "black")
        assert "Uncover" in devices.status.trouble[0] and not devices.status.sees
        webcam.shade, webcam.frozen = 60, False
        wait_until(lambda: not devices.status.trouble and devices.status.sees)


@pytest.mark.fault(7)
@pytest.mark.fault(8)
@pytest.mark.parametrize("how", ["reads fail", "read hangs", "picture freezes"])
def test_an_unplugged_camera_is_trouble_until_that_camera_is_back(webcams, monkeypatch, how):
    monkeypatch.setattr(connection, "STALL_S", 0.3)
    monkeypatch.setattr(connection, "GIVE_UP_S", 0.6)
    usb = webcams.plug("USB")
    with watch() as devices:
        wait_until(lambda: devices.has_picture)
        if how == "reads fail":
            webcams.plugged.clear()
        elif how == "read hangs":
            usb.awake.clear()
        else:
            usb.frozen = True
        reaches(devices, "unplugged")
        assert devices.status.trouble
        webcams.plugged.clear()
        built_in = webcams.plug("Built-in")
        webcams.plug("USB", shade=200)
        frames = only(Frame, read_until(devices, lambda _: devices.latest_frame.pixels[0, 0, 0] == 200))
    assert not built_in.served
    assert all(one.t < other.t for one, other in pairwise(frames))
    usb.awake.set()


@pytest.mark.fault(7)
def test_quitting_does_not_wait_for_a_camera_that_hangs(webcams):
    webcam = webcams.plug("Stuck", asleep=True)
    with watch():
        wait_until(lambda: webcam.open_count)
    assert all(thread.daemon for thread in threading.enumerate() if thread.name.startswith("flipper"))
    webcam.awake.set()
    wait_until(lambda: not webcam.open_count)


@pytest.mark.fault(8)
@pytest.mark.parametrize(
    ("choice", "remembered", "opened"),
    [
        (None, "", "FaceTime HD"),
        (None, "Brio", "Brio"),
        (None, "Left at home", "FaceTime HD"),
        (None, "rtsp://127.0.0.1:9/profile", "FaceTime HD"),
        ("bri", "FaceTime HD", "Brio"),
        ("3", "", "Brio #2"),
    ],
)
def test_a_camera_is_chosen_by_number_name_or_memory(webcams, choice, remembered, opened):
    for name in ("Integrated IR Camera", "FaceTime HD", "Brio", "Brio"):
        webcams.plug(name)
    with watch(choice, remembered=Room(camera=remembered)) as devices:
        wait_until(lambda: devices.has_picture)
        assert devices.status.camera.name == opened


def test_the_players_camera_leaves_the_tables_camera_alone(webcams):
    webcams.plug("Overhead", shade=50)
    webcams.plug("Built-in", shade=200)
    with watch(table_camera="overhead") as devices:
        items = read_until(devices, lambda items: len({frame.camera for frame in only(Frame, items)}) == 2)
    assert {(frame.camera, frame.pixels[0, 0, 0]) for frame in only(Frame, items)} == {("table", 50), ("players", 200)}


@pytest.mark.fault(14)
def test_windows_asks_for_mjpg_last_and_falls_back_to_media_foundation(webcams, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    webcam = webcams.plug("Webcam", refuses=(cv2.CAP_DSHOW,))
    with watch() as devices:
        wait_until(lambda: devices.has_picture)
    assert webcam.settings[-1] == cv2.CAP_PROP_FOURCC


@pytest.mark.fault(3)
def test_macos_is_asked_on_the_main_thread_and_the_camera_starts_once_allowed(webcams, monkeypatch):
    askers = []
    device = SimpleNamespace(
        requestAccessForMediaType_completionHandler_=lambda *_: askers.append(threading.current_thread())
    )
    monkeypatch.setitem(sys.modules, "AVFoundation", SimpleNamespace(AVCaptureDevice=device, AVMediaTypeVideo="vide"))
    monkeypatch.setattr(sys, "platform", "darwin")
    webcam = webcams.plug("FaceTime HD", refuses=(cv2.CAP_AVFOUNDATION,))
    with watch() as devices:
        assert "Privacy & Security > Camera" in reaches(devices, "missing").words
        webcam.refuses = ()
        wait_until(lambda: devices.has_picture)
    assert askers == [threading.main_thread()]


def test_a_mac_is_given_time_to_ask_and_the_family_is_told_what_to_choose(webcams, monkeypatch):
    answer = SimpleNamespace(status=0)
    device = SimpleNamespace(authorizationStatusForMediaType_=lambda _: answer.status)
    monkeypatch.setitem(sys.modules, "AVFoundation", SimpleNamespace(AVCaptureDevice=device, AVMediaTypeVideo="vide"))
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(connection, "OPENING_S", 0.3)
    webcam = webcams.plug("FaceTime HD", refuses=(cv2.CAP_AVFOUNDATION,))
    with watch() as devices:
        wait_until(lambda: devices.now_s() > 1 and devices.status.camera.words)
        assert devices.status.camera.state == "opening" and "Choose Allow" in devices.status.camera.words
        answer.status = 2  # denied
        assert "Privacy & Security > Camera" in reaches(devices, "missing").words
        answer.status, webcam.refuses = 3, ()
        wait_until(lambda: devices.has_picture)


@pytest.mark.fault(7)
def test_a_mac_finds_a_camera_that_is_plugged_in_again(webcams, monkeypatch):
    """As there, the list of cameras changes only while the main thread's run loop runs."""
    webcam, fresh = webcams.plug("Brio"), cv2_enumerate_cameras.enumerate_cameras
    listed = fresh(0)

    def run_loop(mode, seconds, _once):
        if threading.current_thread() is threading.main_thread() and (mode, seconds) == ("default", 0):
            listed[:] = fresh(0)

    framework = SimpleNamespace(CFRunLoopRunInMode=run_loop, kCFRunLoopDefaultMode="default")
    monkeypatch.setitem(sys.modules, "CoreFoundation", framework)
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda _backend: list(listed))
    monkeypatch.setattr(sys, "platform", "darwin")
    with watch() as devices:
        wait_until(lambda: devices.has_picture, devices.read)
        webcams.plugged.remove(webcam)
        wait_until(lambda: devices.status.camera.state == "unplugged" and not listed, devices.read)
        webcams.plug("Brio")
        wait_until(lambda: devices.status.camera.works, devices.read)


class Mac:
    """AVFoundation's AVCaptureDevice. As there, Center Stage cannot be set until the program has taken control."""

    def __init__(self, models, default):
        self.center_stage, self._mode, self._default = True, 0, default
        self._devices = {
            name: SimpleNamespace(uniqueID=partial(str, f"id of {name}"), modelID=partial(str, model))
            for name, model in models.items()
        }

    def devicesWithMediaType_(self, _kind):
        return list(self._devices.values())

    def defaultDeviceWithMediaType_(self, _kind):
        return self._devices[self._default]

    def setCenterStageControlMode_(self, mode):
        self._mode = mode

    def setCenterStageEnabled_(self, enabled):
        assert self._mode == 1
        self.center_stage = enabled


@pytest.mark.parametrize(("default", "opened"), [("FaceTime HD", "FaceTime HD"), ("Moonbeam", "Brio")])
def test_a_mac_opens_its_default_camera_but_never_a_phone_and_keeps_the_frame_still(
    webcams, monkeypatch, default, opened
):
    models = {"Moonbeam": "iPhone15,2", "Brio": "UVC Camera", "FaceTime HD": "FaceTime HD Camera"}
    mac = Mac(models, default)
    framework = SimpleNamespace(AVCaptureDevice=mac, AVMediaTypeVideo="vide", AVCaptureCenterStageControlModeApp=1)
    monkeypatch.setitem(sys.modules, "AVFoundation", framework)
    monkeypatch.setattr(sys, "platform", "darwin")
    for name in models:
        webcams.plug(name)
    with watch() as devices:
        wait_until(lambda: devices.has_picture)
        assert devices.status.camera.name == opened
    assert not mac.center_stage


@pytest.mark.parametrize(("choice", "words"), [("brio", r"0 \(Webcam\)"), ("party.mp4", "not a file")])
def test_a_camera_that_is_not_there_is_refused(webcams, choice, words):
    webcams.plug("Webcam")
    with pytest.raises(BadInput, match=words):
        watch(choice)


def test_a_file_plays_at_its_own_pace(tmp_path):
    (path := tmp_path / "café table.y4m").write_bytes(y4m(range(100, 220)))
    with watch(str(path)) as devices:
        wait_until(lambda: devices.has_picture and devices.latest_frame.pixels[0, 0, 0] > 135)
        assert devices.now_s() > 1


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no FIFOs")
def test_a_fifo_is_a_camera_however_late_its_writer_comes(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "OPENING_S", 0.1)
    os.mkfifo(path := tmp_path / "camera")
    with watch(str(path)) as devices:
        assert "something is sending" in reaches(devices, "missing").words
        path.write_bytes(y4m([100] * 9 + [200]))
        frames = only(Frame, read_until(devices, lambda items: len(only(Frame, items)) == 10))
    assert frames[-1].pixels.shape == (48, 64, 3) and np.ptp([frame.pixels.mean() for frame in frames]) > 100


def test_a_url_is_a_camera_and_its_password_is_never_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "table.y4m").write_bytes(y4m([100] * 30))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        place = f"127.0.0.1:{server.server_port}/table.y4m"
        with watch(f"http://dad:secret@{place}?key=secret") as devices:
            wait_until(lambda: devices.has_picture)
            assert devices.status.camera.name == f"http://{place}"
        server.shutdown()
