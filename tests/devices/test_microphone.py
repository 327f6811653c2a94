import sys
import time

import numpy as np
import pytest
from support.fake_devices import only, read_until, wait_until

from flipper.devices.live import LiveDevices
from flipper.devices.microphone import Meter, list_microphones
from flipper.errors import BadInput
from flipper.events import AudioBlock, Gap, Tick
from flipper.profile import Room


def listen(*microphones, **options):
    return LiveDevices("none", microphones, **options)


def first_block(devices):
    return only(AudioBlock, read_until(devices, lambda items: only(AudioBlock, items)))[0]


def reaches(devices, state, index=0):
    wait_until(lambda: devices.status.microphones[index].state == state)
    return devices.status.microphones[index]


@pytest.mark.fault(1)
@pytest.mark.parametrize(("stated", "taken"), [(44100, 44100), (96000, 96000), (32000, 44100)])
def test_a_microphone_opens_at_whatever_rate_it_takes(card, stated, taken):
    card.plug("Built-in", rate=stated, rates=[taken], channels=2)
    with listen() as devices:
        block = first_block(devices)
        assert (block.rate, block.samples.shape[1], block.samples.dtype) == (taken, 2, np.float32)
        assert devices.has_sound and not devices.status.notices


@pytest.mark.fault(2)
@pytest.mark.parametrize("rate", [8000, 16000])
def test_a_headset_works_with_a_warning(card, rate):
    card.plug("Headset", rate=rate)
    with listen() as devices:
        assert first_block(devices).rate == rate
        assert "judge worse" in reaches(devices, "poor").words
        assert not devices.status.trouble and devices.status.hears


@pytest.mark.fault(3)
@pytest.mark.parametrize(("system", "where"), [("darwin", "System Settings > Privacy"), ("win32", "desktop apps")])
def test_a_denied_permission_that_looks_like_a_bad_rate_is_named(card, monkeypatch, system, where):
    microphone = card.plug("Built-in", rates=[])
    monkeypatch.setattr(sys, "platform", system)
    with listen() as devices:
        words = reaches(devices, "missing").words
        assert where in words and "Microphone" in words and "sample rate" not in words
        assert not devices.has_sound and not devices.status.trouble
        card.change(microphone, rates=[48000])
        reaches(devices, "fine")


@pytest.mark.fault(3)
@pytest.mark.fault(4)
@pytest.mark.parametrize("offset", [0.0, 0.2])
def test_a_flat_signal_is_called_muted_until_sound_comes(card, offset):
    microphone = card.plug("Built-in", level=0, offset=offset)
    with listen() as devices:
        status = reaches(devices, "muted")
        assert "muted?" in status.words and status.level == 0
        assert "permission" in status.words or "Privacy" in status.words
        assert devices.status.trouble == (status.words,) and not devices.status.hears
        card.change(microphone, level=0.1)
        assert reaches(devices, "fine").level == pytest.approx(0.1, abs=0.02)


@pytest.mark.fault(4)
def test_a_noise_gate_soon_stops_being_called_muted():
    meter, alarms = Meter(), 0
    for _ in range(10):
        meter.push(np.zeros((4 * 8000, 1), np.float32), 8000)
        alarms += meter.muted
        meter.push(np.array([[0.5], [-0.5]], np.float32), 8000)
    assert alarms == 1


@pytest.mark.fault(28)
def test_one_live_channel_is_enough():
    meter = Meter()
    meter.push(np.column_stack([np.full(24000, 0.4), 0.1 * np.sin(np.arange(24000))]).astype(np.float32), 8000)
    assert not meter.muted and meter.level == pytest.approx(0.1, abs=0.01)


def test_nan_from_a_driver_becomes_silence(card):
    card.plug("Broken", offset=float("nan"))
    with listen() as devices:
        assert not first_block(devices).samples.any()


@pytest.mark.fault(7)
@pytest.mark.fault(8)
def test_an_unplugged_microphone_is_a_gap_and_comes_back_in_another_socket(card):
    usb = card.plug("Snowflake: USB Audio (hw:1,0)")
    with listen() as devices:
        items = read_until(devices, lambda items: only(AudioBlock, items))
        card.unplug(usb)
        card.plug("Built-in", default=True)
        items += read_until(devices, lambda _: devices.status.trouble)
        assert "Plug it in" in reaches(devices, "unplugged").words and devices.has_sound and not devices.status.hears
        card.plug("Snowflake: USB Audio (hw:2,0)", level=0.5)
        items += read_until(devices, lambda items: any(block.samples.max() > 0.4 for block in only(AudioBlock, items)))
        assert reaches(devices, "fine").name == "Snowflake: USB Audio (hw:2,0)"

    sound = only(AudioBlock | Gap, items)
    assert [item.start_s for item in sound[1:]] == [item.end_s for item in sound[:-1]]
    assert sum(gap.end_s - gap.start_s for gap in only(Gap, items)) > 1
    ticks = [tick.t for tick in only(Tick, items)]
    assert ticks == sorted(ticks)


@pytest.mark.fault(7)
def test_quitting_does_not_wait_for_a_driver_that_hangs(card):
    usb = card.plug("USB")
    devices = listen()
    first_block(devices)
    card.unplug(usb)
    devices.close()  # the fake's stop, close and clean-up never return
    assert devices.read() is None


@pytest.mark.fault(8)
@pytest.mark.parametrize(
    ("remembered", "opened"), [("Microphone (2- Yeti)", "Microphone (Yeti)"), ("Gone", "Built-in")]
)
def test_last_times_microphone_is_found_by_name_or_else_the_default(card, remembered, opened):
    card.plug("Webcam")
    card.plug("Microphone (Yeti)")
    card.plug("Built-in", default=True)
    with listen(remembered=Room(microphones=(remembered,))) as devices:
        assert reaches(devices, "fine").name == opened


def test_several_microphones_become_channels_in_the_order_given(card):
    card.plug("Karaoke", level=0, offset=0.1)
    card.plug("Karaoke", level=0, offset=0.2, rate=44100)
    card.plug("Desk", level=0, offset=0.3, rate=16000, channels=2)
    with listen("desk", "karaoke", "karaoke") as devices:
        block = first_block(devices)
    assert block.rate == 48000
    assert block.samples.mean(axis=0) == pytest.approx([0.3, 0.3, 0.1, 0.2], abs=1e-3)


def test_windows_lists_a_microphone_once_and_falls_back_from_wasapi(card):
    name = "Microphone Array (Realtek High Definition Audio)"
    card.plug(name[:31], api="MME", rate=44100)
    card.plug(name, api="Windows DirectSound")
    card.plug(name, api="Windows WASAPI", rates=[])
    assert [device.name for device in list_microphones()] == [name]
    with listen("realtek") as devices:
        assert first_block(devices).rate == 44100


@pytest.mark.parametrize(("refuses_raw", "level"), [(False, 0.5), (True, 0.05)])
def test_windows_is_asked_for_unfiltered_sound_and_a_deep_buffer(card, refuses_raw, level):
    card.plug("Array", api="MME")
    card.plug("Array", api="Windows WASAPI", level=0.5, filtered_to=0.1, refuses_raw=refuses_raw)
    with listen() as devices:
        assert reaches(devices, "fine").level == pytest.approx(level, rel=0.1)
    assert card.last_opened() == {"api": "Windows WASAPI", "latency": 0.2}


@pytest.mark.slow
@pytest.mark.fault(37)
def test_a_headset_that_claims_a_high_rate_is_found_out(card):
    card.plug("Headset", rate=48000, true_rate=16000)
    with listen() as devices:
        status = reaches(devices, "poor")
        assert (status.rate, status.stated_rate) == (16000, 48000) and "16 kHz" in status.words
        read_until(devices, lambda items: any(block.rate == 16000 for block in only(AudioBlock, items)))


def test_a_sound_server_that_claims_32_channels_is_asked_for_two(card):
    card.plug("pulse", api="ALSA", channels=32)
    with listen() as devices:
        assert first_block(devices).samples.shape[1] == 2


def test_changing_microphone_keeps_the_clock(card):
    card.plug("Built-in")
    card.plug("Stereo", channels=2)
    with listen() as devices:
        before = first_block(devices)
        devices.use_microphones(["Stereo"])
        after = first_block(devices)
    assert after.samples.shape[1] == 2 and after.start_s > before.end_s


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        (["yeti"], r"No microphone matches 'yeti'.*0 \(USB desk\), 1 \(USB webcam\)"),
        (["7"], "No microphone matches"),
        (["usb"], "more than one"),
        (["0", "desk"], "twice"),
        (["none", "desk"], "one or the other"),
        (["desk"] * 7, "limit is 6"),
    ],
)
def test_a_choice_that_does_not_fit_is_refused_with_the_candidates(card, choices, words):
    card.plug("USB desk")
    card.plug("USB webcam")
    with pytest.raises(BadInput, match=words):
        listen(*choices)


def test_without_portaudio_the_game_says_so_and_its_clock_runs(card):
    card.lose_library()
    assert list_microphones() == []
    with listen() as devices:
        assert "PortAudio" in reaches(devices, "missing").words
        time.sleep(0.1)
        (tick,) = devices.read()
        assert 0.1 < tick.t <= devices.now_s()
