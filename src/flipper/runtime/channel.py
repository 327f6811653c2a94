"""Messages between the window's process and the runtime's. Neither end ever waits for the other."""

import io
import pickle
import queue
import threading
from collections import deque
from contextlib import closing, suppress
from typing import Any, Protocol

from flipper.events import AudioBlock, Frame
from flipper.profile import Player
from flipper.table.replay import Replay

# These are large and never change, and one snapshot after another holds the same ones. Each crosses once, by itself.
_BULKY = (Player, Frame, AudioBlock, Replay)
_CLOSE = object()


class PipeEnd(Protocol):
    def send_bytes(self, buf: bytes, /) -> None: ...

    def recv_bytes(self) -> bytes: ...

    def poll(self, timeout: float, /) -> bool: ...

    def close(self) -> None: ...


class Channel:
    """A thread sends and a thread receives. A message must not be changed once it has been given."""

    def __init__(self, incoming: PipeEnd, outgoing: PipeEnd) -> None:
        self.silent_s = 0  # since the last message. A laptop's sleep does not count
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._inbox: deque[Any] = deque()
        self._closed = threading.Event()
        threading.Thread(target=self._send_all, args=(outgoing,), name="flipper-sending", daemon=True).start()
        threading.Thread(target=self._receive_all, args=(incoming,), name="flipper-receiving", daemon=True).start()

    @property
    def closed(self) -> bool:
        """The other end has gone, and all that it sent has been taken."""
        return self._closed.is_set() and not self._inbox

    def wait_until_closed(self) -> None:
        self._closed.wait()

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def received(self) -> list[Any]:
        return [self._inbox.popleft() for _ in range(len(self._inbox))]

    def close(self) -> None:
        """What has been given is still sent."""
        self._outbox.put(_CLOSE)

    def _send_all(self, pipe: PipeEnd) -> None:
        known: dict[int, object] = {}  # what the other end holds. Holding it here too keeps its id from being reused
        with closing(pipe), suppress(OSError):
            while (message := self._outbox.get()) is not _CLOSE:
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
                        self._inbox.append(unpickler.load())
                        known = unpickler.used
                    else:
                        known[key] = content
        finally:
            self._closed.set()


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
