"""Writes the clips of one folder, and its index."""

import json
from pathlib import Path

import av
import numpy as np
import soxr

from flipper.devices.mixer import decoded
from flipper.events import Samples
from flipper.voice.clips import Clip, Folder, active_level_db

RATE = 48_000  # Opus's own
BITS_PER_S = {"speech": 28_000, "effects": 48_000, "music": 32_000}


class Library:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._index_path = Path(Clip(folder, "").path).with_name("index.json")
        self._index_path.parent.mkdir(exist_ok=True)
        self.index: dict[str, dict[str, float | str]] = (
            json.loads(self._index_path.read_text(encoding="utf-8")) if self._index_path.exists() else {}
        )

    def write(self, name: str, samples: Samples, rate: int, **notes: float | str) -> None:
        """The index has the length and levels of the file as it decodes."""
        frame = av.AudioFrame.from_ndarray(soxr.resample(samples, rate, RATE)[None], "flt", "mono")
        frame.sample_rate = RATE
        with av.open(Clip(self._folder, name).path, "w", "ogg", options={"fflags": "bitexact"}) as file:
            stream = file.add_stream("libopus", rate=RATE, layout="mono")
            assert isinstance(stream, av.AudioStream)
            stream.bit_rate = BITS_PER_S[self._folder]
            file.mux([*stream.encode(frame), *stream.encode(None)])
        shipped = self.read(name, RATE)
        self.index[name] = {
            "length_s": round(len(shipped) / RATE, 3),
            "level_db": round(active_level_db(shipped, RATE), 1),
            "peak": round(float(np.abs(shipped).max()), 2),
            **notes,
        }
        self.save()

    def read(self, name: str, rate: int) -> Samples:
        return decoded(Clip(self._folder, name).path, rate)

    def keep_only(self, names: set[str]) -> None:
        for name in self.index.keys() - names:
            Path(Clip(self._folder, name).path).unlink()
            del self.index[name]
        self.save()

    def save(self) -> None:
        rows = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in sorted(self.index.items()))
        self._index_path.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8", newline="\n")
