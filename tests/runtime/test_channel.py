import multiprocessing
import threading
import weakref

import numpy as np
import pytest
from support.fake_devices import wait_until

from flipper.events import AudioBlock, Frame
from flipper.runtime.channel import Channel
from flipper.runtime.preview import SharedFrame
from flipper.runtime.process import MOST_PASSING_EVENTS, merged
from flipper.runtime.snapshot import RecordedSound, Snapshot, Update
from flipper.table.happenings import Notice


def joined():
    (a_in, b_out), (b_in, a_out) = multiprocessing.Pipe(False), multiprocessing.Pipe(False)
    return Channel(a_in, a_out), Channel(b_in, b_out)


def all_from(channel):
    messages = []
    wait_until(lambda: messages.extend(channel.received()) or channel.closed)
    return messages


def test_waiting_ends_with_the_message_that_is_wanted_and_takes_none():
    one, other = joined()
    one.send("dull")
    threading.Timer(0.05, one.send, ["news"]).start()
    other.wait_for(lambda message: message == "news", 3600)
    assert other.received() == ["dull", "news"]
    other.wait_for(lambda message: True, 0.01)
    one.close()
    other.close()


def test_a_frame_that_snapshot_after_snapshot_holds_crosses_once():
    one, other = joined()
    frame = Frame(1.0, np.full((720, 1280, 3), 7, np.uint8))
    for message in ((1, frame), (2, frame), (3, None), (4, frame)):
        one.send(message)
    one.close()
    first, second, third, fourth = all_from(other)
    other.close()
    assert second[1] is first[1] and third == (3, None)
    assert fourth[1] is not first[1] and np.array_equal(fourth[1].pixels, frame.pixels)


def test_sending_never_waits_for_an_end_that_does_not_read():
    (incoming, _), (unread, outgoing) = multiprocessing.Pipe(False), multiprocessing.Pipe(False)
    channel = Channel(incoming, outgoing)
    for _ in range(3):
        channel.send(bytes(1_000_000))
    channel.close()
    assert len(unread.recv_bytes()) > 1_000_000


def test_the_preview_is_shrunk_to_fit_and_can_be_thinned_out():
    writer = SharedFrame(multiprocessing.get_context("spawn"), "table")
    reader = SharedFrame.__new__(SharedFrame)
    vars(reader).update(writer.__getstate__())
    assert reader.read() is None
    for t in (1.0, 1.05):
        writer.write(Frame(t, np.full((1920, 1080, 3), 9, np.uint8)), apart_s=0.1)
    frame = reader.read()
    assert (frame.t, frame.camera, frame.pixels.shape, frame.pixels.min()) == (1.0, "table", (720, 405, 3), 9)
    assert reader.read() is frame
    writer.write(None, 0.1)
    assert reader.read() is None


@pytest.mark.parametrize("stopped", [True, False], ids=["its process is stopped", "its loop is held up"])
def test_a_window_that_is_not_reading_is_kept_one_update_with_every_event_that_matters(stopped):
    (a_in, b_out), (b_in, a_out) = multiprocessing.Pipe(False), multiprocessing.Pipe(False)
    runtime, sounds = Channel(a_in, a_out, sent=merged), []
    window = None if stopped else Channel(b_in, b_out, taken=merged)
    for turn in range(1000):
        sound = AudioBlock(turn, np.zeros((24_000, 1), np.float32), 48_000)
        sounds.append(weakref.ref(sound.samples))
        events = ((1, Notice(turn, "")), (1, RecordedSound(sound)))
        runtime.send((Update(Snapshot(turn, sound=sound), events), None))
    assert sum(sound() is not None for sound in sounds) <= 3 * MOST_PASSING_EVENTS
    window = window or Channel(b_in, b_out, taken=merged)
    runtime.close()
    wait_until(window._closed.is_set)
    ((update, _),) = window.received()
    window.close()
    assert update.snapshot.activity == 999 and len(update.events) == 1000 + MOST_PASSING_EVENTS
    assert [event.t for _, event in update.events if isinstance(event, Notice)] == list(range(1000))
