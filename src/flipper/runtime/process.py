"""The runtime's own process: it turns the runtime in real time, until the window's end of the pipe closes."""

import os
import signal
import threading
import time
from contextlib import closing
from typing import TYPE_CHECKING

from flipper.events import Deed, Try
from flipper.runtime import commands
from flipper.runtime.channel import Channel, PipeEnd
from flipper.runtime.load import Load
from flipper.runtime.pacing import Pace
from flipper.runtime.preview import SharedFrame
from flipper.runtime.snapshot import RecordedSound, Update
from flipper.system import ask_for_full_speed

if TYPE_CHECKING:
    from flipper.runtime.runtime import Runtime

TURN_S = 0.02  # where the source has nothing to wait for
CLOSING_S = 3.0  # to end a recording and let the devices go. After that the process ends, whatever holds it up
MOST_PASSING_EVENTS = 50
SPARSE_PREVIEW_S = 0.12  # between frames, on a slow computer


def serve(commands_in: PipeEnd, updates_out: PipeEnd, *shared: SharedFrame) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the window too, which then closes the pipe
    ask_for_full_speed()
    # On Linux, MediaPipe would load a graphics driver that it never uses, and that takes much memory.
    os.environ["__EGL_VENDOR_LIBRARY_FILENAMES"] = ""
    channel = Channel(commands_in, updates_out, sent=merged)
    threading.Thread(target=_end_with, args=(channel,), name="flipper-watchdog", daemon=True).start()
    from flipper.runtime.runtime import Runtime  # the window imports this module too, and does not wait for that one

    with closing(Runtime()) as runtime:
        _Loop(runtime, channel, shared).run()
    os._exit(0)  # a driver's or MediaPipe's thread may never end


def merged(older: tuple[Update, Pace], newer: tuple[Update, Pace]) -> tuple[Update, Pace]:
    """For a window that is not reading. It needs only the latest snapshot, and no sound or deed that is long past."""
    events = older[0].events + newer[0].events
    passing = [at for at, (_, event) in enumerate(events) if isinstance(event, RecordedSound | Deed | Try)]
    stale = set(passing[:-MOST_PASSING_EVENTS])
    return Update(newer[0].snapshot, tuple(event for at, event in enumerate(events) if at not in stale)), newer[1]


def _end_with(channel: Channel) -> None:
    channel.wait_until_closed()
    time.sleep(CLOSING_S)
    os._exit(1)


class _Loop:
    def __init__(self, runtime: "Runtime", channel: Channel, shared: tuple[SharedFrame, ...]) -> None:
        self._runtime, self._channel, self._shared = runtime, channel, shared
        self._pace = Pace(time.perf_counter())

    def run(self) -> None:
        runtime = self._runtime
        while not self._channel.closed:
            for command in self._channel.received():
                runtime.obey(command)
                if isinstance(command, commands.SourceCommand):
                    now_s = runtime.devices.now_s() if runtime.devices else runtime.reached_s
                    self._pace = Pace(time.perf_counter() - now_s)
            if runtime.devices is None:
                self._pace = self._pace.after(runtime.reached_s)
                time.sleep(max(0.0, runtime.reached_s - self._pace.now_s()))
            if runtime.starved:
                time.sleep(TURN_S)
            runtime.turn(self._pace.now_s(), self._publish)
            sparse = self._publish() >= Load.LESS_PREVIEW
            for shared, frame in zip(self._shared, runtime.previews(), strict=True):
                shared.write(frame, SPARSE_PREVIEW_S if sparse else 0.0)

    def _publish(self) -> Load:
        update = self._runtime.update()
        self._channel.send((update, self._pace))
        return update.snapshot.load
