"""Counts how often the table agreed with the dealer, over all its games, filmed or not. It keeps numbers alone."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

import msgspec

from flipper import storage
from flipper.errors import BadInput, FlipperError
from flipper.events import Verdict
from flipper.recording.agreement import Agreement, agreement
from flipper.recording.reader import Recording, Ruled
from flipper.table.happenings import Awarded, CallJudged, Corrected, GameEvent, GameOver, GameStarted

VERSION = 1
NAME = "agreement.json"
NOTHING = Agreement(0, 0, 0, 0, 0)


@dataclass(frozen=True)
class _Stored:
    version: int
    counts: Agreement


def tally_path() -> Path:
    return storage.home() / "calibration" / NAME


def stored_agreement(path: Path) -> Agreement:
    return storage.read_stored(path, _Stored, VERSION, "Delete it.").counts if path.exists() else NOTHING


class Tally:
    """For one visit to the table. With no `path`, or a file there that it cannot read, it writes nothing."""

    def __init__(self, path: Path | None) -> None:
        self._path, self._before = path, NOTHING
        self._visit: Recording | None = None
        try:
            self._before = stored_agreement(path) if path else NOTHING
        except BadInput:
            self._path = None

    def note_events(self, events: Sequence[GameEvent]) -> None:
        for event in events:
            if isinstance(event, GameStarted) and self._visit is None and event.settings.game != "practice":
                self._visit = Recording(Path(), event.profile, event.listen_for, hearing=True, sight=True)
            if self._visit is None:
                continue
            match event:
                case Verdict():
                    self._visit.verdicts[event.round] = event
                case Awarded():
                    self._visit.rulings.append(Ruled("award", event.t, event.number, event.seat, event.how))
                case CallJudged():
                    self._visit.rulings.append(Ruled("call", event.t, event.number, event.seat, event.result))
                case Corrected():
                    self._visit.rulings.append(Ruled("correction", event.t, event.number, event.seat))
                case GameOver():
                    self.save()

    def save(self) -> None:
        if self._path and self._visit and self._visit.verdicts:
            now = agreement(self._visit, self._visit.verdicts.values())
            total = Agreement(*(sum(pair) for pair in zip(astuple(self._before), astuple(now), strict=True)))
            with suppress(FlipperError):  # the saved game is beside it, and reports a full disk
                storage.write_atomically(self._path, msgspec.json.encode(_Stored(VERSION, total)))
