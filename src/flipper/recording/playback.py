"""A recording as a source to watch, with what the table showed at each moment."""

from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

from flipper.events import AudioBlock, Frame, Input, Tick, Verdict, end_of, start_of
from flipper.journal.agreement import Ruled
from flipper.recording.footage import moved, open_film
from flipper.recording.reader import read_recording

RUN_UP_S = 1.5  # shown before the reveal of the race that was skipped to
TICK_S = 0.04
TAIL_S = 3.0  # after the last thing that happened
_HOWS = {
    "picked": ", by the table's pick",
    "slap_off": ", in a slap-off",
    "close_call": ", in a close call",
    "shared": ", as their share",
}


@dataclass(frozen=True)
class ReplayView:
    race: int  # the one on show, or last shown, counting from 0
    faces: tuple[str, ...]
    needs: tuple[str, ...]
    headline: str
    verdict: Verdict | None
    cards: tuple[int, ...]
    over: bool


class Playback:
    """Its clock starts at 0, and leaves out the pauses between films."""

    def __init__(self, path: Path, from_race: int = 0) -> None:
        self.recording = recording = read_recording(path)
        self.profile = recording.profile
        self.names = tuple(player.name for player in self.profile.players)
        self._reveals_s = sorted(recording.races[number].reveal_s for number in recording.verdicts)
        self.races = len(self._reveals_s)
        self.has_sound = recording.hearing and bool(recording.films_s)
        self.has_picture = bool(recording.films_s)
        self._first_race = max(0, min(from_race, self.races - 1))
        first_s = min((*recording.films_s, *(t for t, _ in recording.scores)), default=0.0)
        from_s = self._reveals_s[self._first_race] - RUN_UP_S if self._first_race else first_s
        self._shifts_s = [(0.0, from_s)]  # from each time of ours on, how far ahead the table's clock is
        self._items = self._played(from_s)

    def read(self) -> list[Input] | None:
        item = next(self._items, None)
        return None if item is None else [item]

    def close(self) -> None:
        self._items.close()

    def view_at(self, t: float) -> ReplayView:
        recording = self.recording
        t += next((shift_s for since_s, shift_s in reversed(self._shifts_s) if since_s <= t), self._shifts_s[0][1])
        flip = next((flip for flip in reversed(recording.flips) if flip.reveal_s <= t), None)
        race = recording.races.get(flip.number) if flip else None
        verdict = recording.verdicts.get(flip.number) if flip else None
        verdict = verdict if verdict and verdict.decided_at_s <= t else None
        since_s = flip.reveal_s if flip else 0.0
        ruled = next((ruled for ruled in reversed(recording.rulings) if since_s <= ruled.t <= t), None)
        over = recording.over_s is not None and recording.over_s <= t
        return ReplayView(
            race=max(self._first_race, sum(reveal_s <= t for reveal_s in self._reveals_s) - 1),
            faces=flip.faces if flip and not over else (),
            needs=race.needs or (verdict and verdict.needs) or () if race and not over else (),
            headline=self._champions() if over else self._ruling(ruled) if ruled else _doubt(verdict),
            verdict=verdict,
            cards=next((cards for at_s, cards in reversed(recording.scores) if at_s <= t), (0,) * len(self.names)),
            over=over,
        )

    def _played(self, from_s: float) -> Generator[Input, None, None]:
        recording, now_s = self.recording, 0.0
        for index, start_s in enumerate(recording.films_s):
            superseded = any(later_s <= from_s for later_s in recording.films_s[index + 1 : index + 2])
            skipped_s = max(0.0, from_s - start_s)
            if superseded or not (film := open_film(recording, index, from_s=skipped_s)):
                continue
            by_s = now_s - skipped_s
            self._shifts_s.append((now_s, start_s - by_s))
            with film:
                for item in film:
                    if isinstance(item, AudioBlock | Frame) and start_of(item) >= skipped_s:
                        now_s = max(now_s, end_of(item) + by_s)
                        yield moved(item, by_s)
        # What was never filmed, such as a game by keys, is shown from the log alone.
        moments_s = (*(t for t, _ in recording.scores), *(flip.reveal_s for flip in recording.flips))
        end_s = max(moments_s, default=0.0) + TAIL_S - self._shifts_s[-1][1]
        while now_s < end_s:
            now_s += TICK_S
            yield Tick(now_s)

    def _champions(self) -> str:
        names = [self.names[seat] for seat in self.recording.champions]
        if len(names) > 1:
            return f"{' and '.join(names)} share the win!"
        return f"{names[0]} is the Champion!" if names else "The end"

    def _ruling(self, ruled: Ruled) -> str:
        if ruled.seat is None:
            return "The table takes it back"
        name = self.names[ruled.seat]
        if ruled.kind == "correction" or ruled.how == "overruled":
            return f"The table gives it to {name}"
        if ruled.kind == "call":
            return f"{name} was beaten to it" if ruled.how == "void" else f"{name} called, and was {ruled.how}"
        return f"{name} takes {ruled.pile} card{'s' * (ruled.pile != 1)}{_HOWS.get(ruled.how, '')}"


def _doubt(verdict: Verdict | None) -> str:
    return {"photo_finish": "Too close to call!", "nobody": "Nobody got it"}.get(verdict.why, "") if verdict else ""
