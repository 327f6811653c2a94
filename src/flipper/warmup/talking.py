"""Whose mouth was talking, by what sight has lately shown."""

from collections import deque
from statistics import mean

from flipper.sight.view import SightView

KEPT_VIEWS, FEWEST_VIEWS = 100, 3
STILL, TALKING = 0.1, 0.4  # the mean chance of talk


class Mouths:
    def __init__(self) -> None:
        self._views: deque[SightView] = deque(maxlen=KEPT_VIEWS)

    def note(self, sight: SightView) -> None:
        if not self._views or sight.t != self._views[-1].t:
            self._views.append(sight)

    def talker(self, asked: int, start_s: float, end_s: float) -> int | None:
        """Another seat that talked, if the one that was `asked` to speak was seen to keep still."""
        during: dict[int, list[float]] = {}
        for view in (view for view in self._views if start_s <= view.t <= end_s):
            for seat, sight in enumerate(view.seats):
                if sight.talking is not None:
                    during.setdefault(seat, []).append(sight.talking)
        talked = {seat: mean(chances) for seat, chances in during.items() if len(chances) >= FEWEST_VIEWS}
        if talked.get(asked, STILL) >= STILL:
            return None
        most = max(talked, key=talked.__getitem__)
        return most if talked[most] > TALKING else None
