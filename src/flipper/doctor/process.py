"""Runs `flipper doctor` for the window. A check may hang, or crash in a library, so it has a process of its own."""

import queue
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from flipper import logs
from flipper.doctor.findings import Finding, Progress
from flipper.errors import FlipperError
from flipper.storage import FROZEN


class DoctorProcess:
    def __init__(self, arguments: Sequence[str]) -> None:
        flipper = [sys.executable] if FROZEN else [sys.executable, "-m", "flipper"]
        try:
            self._process = subprocess.Popen(
                [*flipper, "doctor", "--json", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL if FROZEN else None,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise FlipperError(f"The check-up could not be started: {error}. Close some programs.") from None
        self.finished = False
        self._news: queue.SimpleQueue[Progress | None] = queue.SimpleQueue()
        threading.Thread(target=self._read, name="flipper-doctor", daemon=True).start()

    def poll(self) -> list[Progress]:
        """What has come since the last call. It returns at once."""
        news = [self._news.get() for _ in range(self._news.qsize())]
        self.finished |= None in news
        return [each for each in news if each is not None]

    def close(self) -> None:
        self._process.kill()

    def _read(self) -> None:
        assert self._process.stdout
        decoder = msgspec.json.Decoder(Progress)
        unanswered: str | None = "libraries"  # the subject of a step that has had no finding
        with self._process.stdout as lines:
            for line in lines:
                with suppress(msgspec.DecodeError):  # a library's chatter
                    self._news.put(news := decoder.decode(line))
                    unanswered = None if isinstance(news, Finding) else news.subject
        status = self._process.wait()
        if unanswered or status not in (0, 1):
            where = logs.where_to_look()
            words = f"The check-up stopped here, with status {status}. {where}"
            self._news.put(Finding("FAIL", unanswered or "libraries", words, ("stopped",), {"status": status}))
        self._news.put(None)
