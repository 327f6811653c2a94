"""Writes one recording on a thread of its own, so that a slow disk never holds up the game."""

import json
import queue
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import msgspec

from flipper.errors import FlipperError
from flipper.events import AudioBlock, Frame, Gap
from flipper.formats.profile_file import save_profile
from flipper.profile import Profile
from flipper.recording import folders, lines, shelf
from flipper.recording.lines import Heading, Line
from flipper.storage import MOST_TEXT_BYTES, cure_for

SPARE_BYTES = 200_000_000  # left free on the disk, for the saved game and for everything else
MOST_FRAMES_WAITING = 30
MOST_WAITING = 5000  # about a minute of sound
CHECK_EVERY = 30  # items, between looks at the size

_CUT = "cut"
_Work = AudioBlock | Frame | Gap | Line | str | None  # None ends the recording


class Recorder:
    """Every method returns at once. If writing falls behind, frames are dropped; a `patient` recorder waits instead.

    After a `failure`, the recording is whole up to that moment, and the rest is ignored.
    """

    def __init__(self, folder: Path, began: datetime, heading: Heading, profile: Profile, *, patient: bool) -> None:
        self.failure: str | None = None  # words for the user
        self._folder, self._began, self._heading, self._profile = folder, began, heading, profile
        self._patient = patient
        self._work: queue.SimpleQueue[_Work] = queue.SimpleQueue()
        self._frame_places = threading.Semaphore(MOST_FRAMES_WAITING)
        self._thread = threading.Thread(target=self._run, name="flipper-recorder", daemon=True)
        self._thread.start()

    def add(self, item: AudioBlock | Frame | Gap | Line) -> None:
        if self._work.qsize() > MOST_WAITING and not self._patient:
            self._fail("the disk is too slow. Choose another with FLIPPER_HOME.")
        if not self.failure and (not isinstance(item, Frame) or self._frame_places.acquire(blocking=self._patient)):
            self._work.put(item)

    def cut(self) -> None:
        """Ends the film. The next sound or picture begins another."""
        self._work.put(_CUT)

    def stop(self) -> None:
        self._work.put(None)

    def wait(self, most_s: float | None) -> bool:
        """Whether all has been written since `stop`."""
        self._thread.join(most_s)
        return not self._thread.is_alive()

    def _fail(self, why: str) -> None:
        self.failure = self.failure or f"Recording has stopped: {why}"

    def _run(self) -> None:
        import av  # slow to import, so not on the game's thread

        try:
            self._write_all()
        except FlipperError as error:
            self._fail(str(error))
        except (OSError, av.FFmpegError) as error:
            cure = cure_for(error) if isinstance(error, OSError) else "Free some space there."
            self._fail(f"{self._folder} cannot be written ({error.strerror or error}). {cure}")
        except Exception as error:
            self._fail(f"something went wrong inside Flipper ({error!r}).")
            raise
        finally:
            self._frame_places.release()  # a patient game may be waiting for one

    def _write_all(self) -> None:
        from flipper.recording.film_writer import FilmWriter

        room_bytes = shelf.room_bytes(self._folder)
        self._folder.mkdir(parents=True, exist_ok=True)
        self._check_room(room_bytes)
        path = folders.new_recording(self._folder, self._began)
        save_profile(self._profile, path / folders.PROFILE)
        with ExitStack() as closing:
            log = _logger(closing.enter_context((path / folders.LOG).open("xb", buffering=0)))
            log(self._heading)
            writer = FilmWriter(
                path,
                lambda start_s: log(lines.FilmLine(start_s)),
                lambda gap: log(lines.GapLine(gap.start_s, gap.end_s)),
            )
            closing.callback(writer.cut)
            for count, work in enumerate(self._given()):
                if isinstance(work, AudioBlock | Frame | Gap):
                    writer.add(work)
                elif isinstance(work, Line):
                    log(work)
                else:
                    writer.cut()
                if count % CHECK_EVERY == 0:
                    self._check_room(room_bytes - folders.size_bytes(path))

    def _given(self) -> Iterator[_Work]:
        while (work := self._work.get()) is not None:
            yield work
            if isinstance(work, Frame):
                self._frame_places.release()

    def _check_room(self, room_bytes: int) -> None:
        if room_bytes <= 0:
            raise FlipperError(shelf.full_words())
        with suppress(OSError):  # some network disks do not say; writing will
            if shutil.disk_usage(self._folder).free < SPARE_BYTES:
                raise FlipperError("the disk is nearly full. Free some space.")


def _logger(file: BinaryIO) -> Callable[[Heading | Line], None]:
    def log(line: Heading | Line) -> None:
        text = json.dumps(msgspec.to_builtins(line, enc_hook=lambda number: number.item())).encode() + b"\n"
        if file.tell() + len(text) > MOST_TEXT_BYTES:
            raise FlipperError("this game is too long to keep more of. Start another.")
        if file.write(text) != len(text):
            raise FlipperError("the disk is full. Free some space.")

    return log
