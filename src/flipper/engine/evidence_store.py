"""The recent evidence of both senses, brought onto the microphone's clock."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile
from typing import TypeVar

from flipper.events import MOST_SEATS, Evidence, Forming, Gap, Gesture, Lips, Masked, Press, Sound, Unseen

KEPT_S = 30.0

Kind = TypeVar("Kind", bound=Evidence)
SEEN = (Gesture, Lips, Forming, Unseen)
# How much older an item may be than one of its kind that came before it. A search stops there.
OUT_OF_ORDER_S: dict[type, float] = {
    Sound: 3.0,
    Masked: 0.5,
    Gap: KEPT_S,
    Press: 1.0,
    Gesture: 2.0,
    Lips: 0.3,
    Forming: 0.5,
    Unseen: 1.0,
}


class EvidenceStore:
    def __init__(self) -> None:
        self._kept: dict[type, list[Evidence]] = {kind: [] for kind in OUT_OF_ORDER_S}
        self._tidied_s = -KEPT_S

    def add(self, evidence: Iterable[Evidence]) -> None:
        for item in evidence:
            self._kept[type(item)].append(self._joined(item) if isinstance(item, Unseen) else item)

    def _joined(self, new: Unseen) -> Unseen:
        """Sight gives a stretch for every frame. Those that touch are kept as one."""
        kept = self._kept[Unseen]
        for index in range(len(kept) - 1, max(len(kept) - MOST_SEATS, 0) - 1, -1):
            old = kept[index]
            if (
                isinstance(old, Unseen)
                and (old.seat, old.miss_chances) == (new.seat, new.miss_chances)
                and old.start_s <= new.start_s <= old.end_s <= new.end_s
            ):
                del kept[index]
                return replace(new, start_s=old.start_s)
        return new

    def forget(self, now_s: float) -> None:
        if now_s - self._tidied_s >= 1:
            self._tidied_s = now_s
            for items in self._kept.values():
                items[:] = dropwhile(lambda item: span_of(item)[1] <= now_s - KEPT_S, items)

    def recall(self, kind: type[Kind], start_s: float, end_s: float, lag_s: float = 0.0) -> list[Kind]:
        """What was seen is kept on the camera's clock, since the lag is known better as time goes on."""
        lag_s = lag_s if kind in SEEN else 0.0
        found: list[Kind] = []
        for item in reversed(self._kept[kind]):
            first_s, last_s = span_of(item)
            if last_s < start_s + lag_s - OUT_OF_ORDER_S[kind]:
                break
            if isinstance(item, kind) and first_s <= end_s + lag_s and last_s >= start_s + lag_s:
                found.append(_earlier(item, lag_s) if lag_s else item)
        return found[::-1]


def span_of(item: Evidence) -> tuple[float, float]:
    return (item.start_s, item.end_s) if isinstance(item, Masked | Gap | Unseen) else (item.t, item.t)


def _earlier(item: Kind, by_s: float) -> Kind:
    names = ("start_s", "end_s") if isinstance(item, Unseen) else ("t",)
    return replace(item, **{name: getattr(item, name) - by_s for name in names})
