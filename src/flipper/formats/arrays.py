"""A learned array as one line of text: its shape, a checksum, and its little-endian 32-bit floats in base64."""

import base64
import zlib

import numpy as np
from numpy.typing import NDArray

from flipper.formats.fields import Field


def pack(array: NDArray[np.float32]) -> str:
    shape = "x".join(map(str, np.shape(array)))
    raw = np.asarray(array, dtype="<f4").tobytes()
    return f"{shape}:{_checksum(shape, raw)}:{base64.b64encode(raw).decode()}"


def unpack(field: Field) -> NDArray[np.float32]:
    try:
        shape, checksum, letters = field.text().split(":")
        raw = base64.b64decode(letters)
        if checksum == _checksum(shape, raw):
            sizes = [int(size) for size in shape.split("x") if size]
            return np.frombuffer(raw, dtype="<f4").astype(np.float32).reshape(sizes)
    except ValueError:
        pass
    field.refuse("this measurement is damaged. Delete its line, and do the warm-up again.")


def _checksum(shape: str, raw: bytes) -> str:
    return f"{zlib.crc32(shape.encode() + raw):08x}"
