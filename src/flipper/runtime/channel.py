"""Messages between the window's process and the runtime's. Neither end ever waits for the other."""

import io
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, Protocol

from flipper.events import AudioBlock, Frame
from flipper.profile import Player
from flipper.table.replay import Replay

# These are large and never change, and one snapshot after another holds the same ones. Each crosses once, by itself.
_BULKY = (Player, Frame, AudioBlock, Replay)
_CLOSE = object()
# A message needs the interpreter's lock several times at each end, and Python would keep it waiting 5 ms each time.
SWITCH_EVERY_S = 0.0005

Merge = Callable[[Any, Any], object]  # an older message and a newer one, as one


class PipeEnd(Protocol):
    def send_bytes(self, buf: bytes, /) -> None: ...

    def recv_bytes(self) -> bytes: ...

    def poll(self, timeout: float, /) -> bool: ...

    def close(self) -> None: ...


class Channel:
    """A thread sends and a thread receives. A message must not be changed once it has been given.

    With a way to merge them, the messages that wait to be sent, or to be taken, become one.
    """

    def __init__(
        self, incoming: PipeEnd, outgoing: PipeEnd, *, sent: Merge | None = None, taken: Merge | None = None
    ) -> None:
        sys.setswitchinterval(SWITCH_EVERY_S)
        self.silent_s = 0  # since the last message. A laptop's sleep does not count
        self._outbox, self._inbox = _Box(sent), _Box(taken)
        self._closed = threading.Event()
        threading.Thread(target=self._send_all, args=(outgoing,), name="flipper-sending", daemon=True).start()
        threading.Thread(target=self._receive_all, args=(incoming,), name="flipper-receiving", daemon=True).start()

    @property
    def closed(self) -> bool:
        """The other end has gone, and all that it sent has been taken."""
        return self._closed.is_set() and not self._inbox.waiting

    def wait_until_closed(self) -> None:
        self._closed.wait()

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def received(self) -> list[Any]:
        return self._inbox.take_all()

    def wait_for(self, wanted: Callable[[Any], bool], most_s: float) -> None:
        """Until such a message is there to be taken."""
        self._inbox.wait_for(wanted, most_s)

    def close(self) -> None:
        """What has been given is still sent."""
        self._outbox.put(_CLOSE, apart=True)

    def _send_all(self, pipe: PipeEnd) -> None:
        known: dict[int, object] = {}  # what the other end holds. Holding it here too keeps its id from being reused
        with closing(pipe), suppress(OSError):
            while (message := self._outbox.take()) is not _CLOSE:
                pickler = _Pickler(file := io.BytesIO())
                pickler.dump(message)
                for key in pickler.bulky.keys() - known.keys():
                    pipe.send_bytes(pickle.dumps((key, pickler.bulky[key]), pickle.HIGHEST_PROTOCOL))
                pipe.send_bytes(pickle.dumps((None, file.getvalue())))
                known = pickler.bulky

    def _receive_all(self, pipe: PipeEnd) -> None:
        known: dict[int, object] = {}
        try:
            with closing(pipe), suppress(EOFError, OSError):
                while True:
                    if not pipe.poll(1):
                        self.silent_s += 1
                        continue
                    self.silent_s = 0
                    key, content = pickle.loads(pipe.recv_bytes())
                    if key is None:
                        unpickler = _Unpickler(io.BytesIO(content), known)
                        self._inbox.put(unpickler.load())
                        known = unpickler.used
                    else:
                        known[key] = content
        finally:
            self._closed.set()


class _Box:
    def __init__(self, merge: Merge | None) -> None:
        self.waiting: deque[Any] = deque()
        self._merge, self._changed = merge, threading.Condition()

    def put(self, message: object, *, apart: bool = False) -> None:
        with self._changed:
            if self._merge and self.waiting and not apart and self.waiting[-1] is not _CLOSE:
                self.waiting[-1] = self._merge(self.waiting[-1], message)
            else:
                self.waiting.append(message)
            self._changed.notify()

    def take(self) -> Any:
        with self._changed:
            self._changed.wait_for(lambda: self.waiting)
            return self.waiting.popleft()

    def wait_for(self, wanted: Callable[[Any], bool], most_s: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: any(map(wanted, self.waiting)), most_s)

    def take_all(self) -> list[Any]:
        with self._changed:
            return [self.waiting.popleft() for _ in range(len(self.waiting))]


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.bulky: dict[int, object] = {}

    def persistent_id(self, part: object) -> int | None:
        if not isinstance(part, _BULKY):
            return None
        self.bulky[id(part)] = part
        return id(part)


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, known: dict[int, object]) -> None:
        super().__init__(file)
        self._known = known
        self.used: dict[int, object] = {}

    def persistent_load(self, key: int) -> object:
        self.used[key] = self._known[key]
        return self.used[key]
