import multiprocessing

import numpy as np
from support.fake_devices import wait_until

from flipper.events import Frame
from flipper.runtime.channel import Channel
from flipper.runtime.preview import SharedFrame


def joined():
    (a_in, b_out), (b_in, a_out) = multiprocessing.Pipe(False), multiprocessing.Pipe(False)
    return Channel(a_in, a_out), Channel(b_in, b_out)


def all_from(channel):
    messages = []
    wait_until(lambda: messages.extend(channel.received()) or channel.closed)
    return messages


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
