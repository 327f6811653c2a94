"""How the downloadable game starts. Its one program is also the runtime's process, and each sound process."""

import ctypes.util
import logging
import multiprocessing
import os
import sys
import threading
from types import TracebackType

from flipper import __version__, cli, logs
from flipper.devices import sound_process
from flipper.storage import bundled

log = logging.getLogger(__name__)


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == [sound_process.FROZEN_FLAG]:
        _be_a_sound_process(int(arguments[1]))
    has_reader = bool(arguments) and sys.stderr is not None  # a double click gives no arguments
    logs.start()
    sys.excepthook = _log_fault
    threading.excepthook = lambda fault: _log_fault(fault.exc_type, fault.exc_value, fault.exc_traceback)

    def tell_failure(words: str) -> None:
        log.error(words)
        if has_reader:
            cli.print_failure(words)
        else:
            from flipper.ui.alert import alert

            alert(f"{words}\n{logs.where_to_look()}")

    # In the runtime's process, this never returns. Its fault must not open a box: the window starts it again.
    try:
        multiprocessing.freeze_support()
    except Exception:
        log.exception("The runtime met a fault of its own.")
        return 1
    log.info("Flipper %s starts on %s.", __version__, sys.platform)
    try:
        return cli.main(arguments, tell_failure)
    except Exception as error:
        log.exception("Flipper met a fault of its own.")
        tell_failure(f"Something went wrong inside Flipper: {error!r}. {logs.where_to_look() if has_reader else ''}")
        return 1


def _be_a_sound_process(parent_id: int) -> None:
    if sys.platform == "linux":  # there, sounddevice looks only among the system's libraries
        ctypes.util.find_library = lambda name: str(bundled(f"lib{name}.so.2"))
    try:
        sound_process.main(parent_id)
    finally:
        os._exit(0)  # skips sounddevice's clean-up, which can hang


def _log_fault(kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
    log.error("A fault was not caught.", exc_info=(kind, error or kind(), trace))
