"""The `flipper` command. Each subcommand is a module here, with `add_arguments(parser)` and `run(options)`."""

import argparse
import difflib
import importlib
import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

from flipper import __version__
from flipper.errors import BadInput, FlipperError

COMMANDS = {
    "demo": "watch a simulated family play",
    "calibrate": "warm up, and tune the dealer to the room and the players",
    "detect": "list the actions in a sound or video file",
    "judge": "rule on the races in a sound or video file",
    "replay": "show a recorded game, or judge it again",
    "records": "list each person's games, wins, piles and best times",
    "forget": "delete all that is kept of one person",
    "deck": "write the deck as a PDF, to print",
    "doctor": "check devices, models and speed, and say what to mend",
}
INTERRUPTED = 130
# Libraries read these as they load, so they are set before any does. The game's other processes inherit them.
LIBRARY_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",  # the matrices are small, so more threads would only spin
    "OMP_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # on Linux, what one thread frees is then of use to another
    "OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS": "0",  # Media Foundation can take 10 s to set them up
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def print_failure(words: str) -> None:
    print("flipper:", *words.splitlines(), file=sys.stderr)


def set_up_libraries() -> None:
    for name, value in LIBRARY_SETTINGS.items():
        os.environ.setdefault(name, value)


def main(arguments: Sequence[str] | None = None, tell_failure: Callable[[str], None] = print_failure) -> int:
    set_up_libraries()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a Windows console or pipe may lack a name's letters
    try:
        return _run(list(sys.argv[1:] if arguments is None else arguments))
    except FlipperError as error:
        tell_failure(str(error))
        return 2 if isinstance(error, BadInput) else 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        tell_failure(f"{where}{error.strerror or error}. Check the disk and the permissions.")
        return 1
    except ModuleNotFoundError as error:  # an update that needs a new library, on a computer with no network
        if (error.name or "flipper").startswith("flipper"):
            raise
        tell_failure(f"The library {error.name} is missing. Connect to the internet, and install Flipper again.")
        return 1


def _run(arguments: list[str]) -> int:
    if arguments and not arguments[0].startswith("-"):
        name = arguments.pop(0)
        if name not in COMMANDS:
            near = difflib.get_close_matches(name.lower(), COMMANDS, n=1)
            cure = f"Did you mean {near[0]}?" if near else f"The commands are {', '.join(COMMANDS)}."
            raise BadInput(f"There is no command {name!r}. {cure}")
        parser = _Parser(f"flipper {name}", description=f"{COMMANDS[name].capitalize()}.", allow_abbrev=False)
    else:
        name = "play"
        parser = _Parser(
            "flipper",
            description="Deal a game, and give each pile to whoever was first.",
            epilog="commands:\n" + "\n".join(f"  flipper {one:10} {does}" for one, does in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        parser.add_argument("--version", action="version", version=f"flipper {__version__}")
    command = importlib.import_module(f"{__name__}.{name}")
    command.add_arguments(parser)
    return int(command.run(parser.parse_args(arguments)))
