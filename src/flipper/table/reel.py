"""The best moments of a game. At most three are kept, in memory only, and the next game forgets them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from flipper.events import RASPBERRY
from flipper.table.happenings import Awarded
from flipper.table.race_results import SURE, RaceResults
from flipper.table.races import Races
from flipper.table.replay import Replay
from flipper.table.view import Moment, MomentKind, Part

ORDER: tuple[MomentKind, ...] = ("closest", "fastest", "toot")
FACE_MARGIN = 0.45  # on each side, as a share of the face's size


@dataclass(frozen=True)
class Reel:
    """Frozen, so that taking back an award is going back to the reel before it."""

    best: Mapping[MomentKind, Moment] = field(default_factory=dict)

    @property
    def moments(self) -> tuple[Moment, ...]:
        return tuple(self.best[kind] for kind in ORDER if kind in self.best)

    def without(self, replay: Replay | None) -> "Reel":
        return Reel({kind: moment for kind, moment in self.best.items() if moment.replay is not replay})

    def with_race(self, races: Races, award: Awarded, replay: Replay) -> "Reel":
        """`replay` is of the race that is still on the seats, and that `award` ended."""
        reel, results = self, races.current
        if results is None or not replay.stills:
            return reel
        if not results.of_calls and (second := results.runner_up) is not None and award.how == "first":
            reel = reel._with("closest", results.behind_s(second) or 0.0, (award.seat, second), races, lambda: replay)
        for seat in results.race.racers:
            deed = results.first_deed(seat)
            if deed and replay.start_s < deed.t < replay.end_s and (seat == award.seat or not results.of_calls):
                reel = reel._with("fastest", deed.t - results.race.reveal_s, (seat,), races, lambda: replay)
        return reel._with_toot(races, results)

    def _with_toot(self, races: Races, results: RaceResults) -> "Reel":
        """The best face is the one whose lips were seen to be most pursed, for longest."""
        toots = [
            (races.pursed(seat, deed.t), deed.t, seat)
            for seat, result in results.by_seat.items()
            for deed in result.deeds
            if deed.action == RASPBERRY and deed.confidence >= SURE
        ]
        if not toots:
            return self
        pursed, t, seat = max(toots)
        return self._with("toot", pursed, (seat,), races, lambda: races.replay_around([t + 0.1], ()))

    def _with(
        self, kind: MomentKind, figure: float, seats: tuple[int, ...], races: Races, replay: Callable[[], Replay]
    ) -> "Reel":
        held = self.best.get(kind)
        if held and (figure <= held.figure if kind == "toot" else figure >= held.figure):
            return self
        parts = tuple(_part(races, seat, close_up=kind == "toot") for seat in seats)
        moment = Moment(kind, figure, seats, parts, replay())
        return replace(self, best={**self.best, kind: moment}) if moment.replay.stills else self


def _part(races: Races, seat: int, *, close_up: bool) -> Part:
    sight = races.sight_of(seat)
    if not (close_up and sight.face):
        return sight.span[0], 0.0, sight.span[1], 1.0
    left, top, right, bottom = sight.face
    across, down = FACE_MARGIN * (right - left), FACE_MARGIN * (bottom - top)
    return max(0.0, left - across), max(0.0, top - down), min(1.0, right + across), min(1.0, bottom + down)
