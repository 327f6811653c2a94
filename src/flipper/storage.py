"""Where users' files live, and how they are read and written without loss."""

import errno
import json
import math
import os
import re
import sys
import time
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from flipper.errors import BadInput, FlipperError

MOST_TEXT_BYTES = 10_000_000
MOST_NESTING = 32
RETRIES_S = (0.01, 0.03, 0.06, 0.1, 0.2, 0.4)  # Windows cannot replace a file that a virus scanner or OneDrive has open
SCRATCH = ".saving-"  # begins the name of a file that is not yet whole
FROZEN = hasattr(sys, "frozen")  # this is the downloadable game

T = TypeVar("T")


def home() -> Path:
    """The folder that holds `calibration/` and `recordings/`."""
    if chosen := os.environ.get("FLIPPER_HOME"):
        return Path(chosen).expanduser()
    checkout = Path(__file__).resolve().parents[2]
    if not FROZEN and (checkout / "scripts" / "play.py").is_file():
        return checkout
    return platformdirs.user_data_path("flipper", appauthor=False)


def bundled(name: str) -> Path:
    """A file or folder that the downloadable game carries beside its code."""
    return Path(__file__).parents[1] / name


def read_text(path: Path, most_bytes: int = MOST_TEXT_BYTES) -> str:
    """Reads UTF-8 or UTF-16, with any line ends. A code page is refused: a wrong guess would spoil names for good."""
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except FileNotFoundError:
        raise BadInput(f"{path} does not exist. Check the name and the folder.") from None
    except (OSError, ValueError) as error:
        reason = "it is a folder" if os.path.isdir(path) else getattr(error, "strerror", None) or error
        raise BadInput(f"{path} cannot be read: {reason}. Name a file that you may read.") from None
    if len(raw) > most_bytes:
        raise BadInput(f"{path} is larger than the limit of {most_bytes / 1e6:g} MB. Check that it is the right file.")
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeError:
        raise BadInput(f"{path} is not UTF-8 or UTF-16 text. If it is the right file, save it as UTF-8.") from None
    if not text.strip():
        raise BadInput(f"{path} is empty. Check that it is the right file.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_nesting(text: str, path: Path) -> None:
    """Refuses JSON or TOML whose brackets go deep enough to exhaust a parser."""
    depth = 0
    for token in re.finditer(r'"(?:[^"\\\n]|\\.)*"?|#[^\n]*|([\[{])|([\]}])', text):
        depth = max(0, depth + bool(token[1]) - bool(token[2]))
        if depth > MOST_NESTING:
            raise BadInput(f"{path} nests more than {MOST_NESTING} deep. Check that it is the right file.")


def parse_json(text: str, path: Path) -> Any:
    """Parses JSON, refusing NaN, infinities, and a key that stands twice."""

    def finite(number: str) -> float:
        if not math.isfinite(value := float(number)):
            raise BadInput(f"{path} has {number[:20]} where a number should be. Write an ordinary number.")
        return value

    def whole(number: str) -> int:
        finite(number)
        return int(number)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise BadInput(f"{path} has {key!r} twice in one object. Remove one.")
            found[key] = value
        return found

    check_nesting(text, path)
    try:
        return json.loads(text, parse_float=finite, parse_int=whole, parse_constant=finite, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        raise BadInput(
            f"{path}, line {error.lineno}, column {error.colno}, is not JSON: {error.msg}."
            " Check the commas, brackets and straight double quotes there."
        ) from None


def check_version(content: Mapping[str, Any], newest: int, path: Path) -> int:
    version = content.get("version")
    if isinstance(version, bool) or not isinstance(version, int) or version < 1:
        raise BadInput(f'{path} needs a "version" that is a whole number. Set it to {newest}.')
    if version > newest:
        raise BadInput(f"{path} is version {version}, and this Flipper reads up to {newest}. Update Flipper.")
    return version


def read_stored(path: Path, kind: type[T], newest: int, cure: str, most_bytes: int = MOST_TEXT_BYTES) -> T:
    """Reads JSON that Flipper wrote for itself. Files that people type get line numbers from `formats.fields`."""
    import msgspec  # not needed by the commands that only read media

    content = parse_json(read_text(path, most_bytes), path)
    try:
        json.dumps(content, ensure_ascii=False).encode()
        check_version(msgspec.convert(content, dict[str, Any]), newest, path)
        return msgspec.convert(content, kind, str_keys=True)
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start]).strip("'")
        raise BadInput(f"{path} is damaged: {half} is only half of a letter. {cure}") from None
    except msgspec.ValidationError as error:
        raise BadInput(f"{path} is damaged: {error}. {cure}") from None


def write_atomically(path: Path, content: str | bytes) -> None:
    """After a crash or a full disk, the file is whole: either the old one or the new."""
    scratch = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with (path.parent / f"{SCRATCH}{os.urandom(6).hex()}").open("xb") as file:
            scratch = Path(file.name)
            file.write(content.encode("utf-8") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        _replace(scratch, path)
    except OSError as error:
        if scratch is not None:
            with suppress(OSError):
                scratch.unlink()
        raise FlipperError(f"{path} could not be saved: {error.strerror or error}. {cure_for(error)}") from None


def cure_for(error: OSError) -> str:
    """What to do about a file that could not be written."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "Free some space, or choose another folder."
    if isinstance(error, PermissionError) and sys.platform == "win32":
        return "Close any program that has it open, or choose a folder that you may write to."
    return "Choose a folder that you may write to."


def _replace(scratch: Path, path: Path) -> None:
    for wait_s in RETRIES_S:
        with suppress(PermissionError):
            return os.replace(scratch, path)
        time.sleep(wait_s)
    os.replace(scratch, path)


def file_stem(name: str) -> str:
    """A player's name as a file name that is safe on every system. Different names may share one."""
    letters = unicodedata.normalize("NFC", name).casefold()
    stem = re.sub(r"[\W_]+", "-", letters).strip("-")[:40] or "player"
    return f"{stem}-" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\w", stem) else stem
