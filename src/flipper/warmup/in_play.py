"""Goes on learning the players during a game. It listens to the table, and never speaks to it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from flipper.events import AudioBlock, CallRace, Evidence, Input, Race, Verdict
from flipper.fusion.reliability import Record, record_from, record_of, with_record
from flipper.hearing import seats
from flipper.profile import Profile, Take
from flipper.recent_sound import RecentSound, cut
from flipper.table.happenings import Awarded, Corrected, RaceOpened
from flipper.warmup.play_takes import PlayTake, RaceEvidence, play_takes
from flipper.warmup.responses import BEFORE_S, LONGEST_AFTER_S

CONTEXT_S = 1.0  # of evidence before the reveal
MOST_OPEN_RACES = 8  # whose lessons can be taken back, if no award comes to close them


@dataclass
class _Raced:
    """A race whose lessons can still be changed."""

    evidence: RaceEvidence
    sound: AudioBlock | None
    ruled_for: int | None = None
    undone: bool = False
    profile_after: Profile | None = None  # None until it has been worked out


class PlayLearner:
    """Give it the table's inputs, and then the events that they led to. `profile` has all that it has learned."""

    def __init__(self, profile: Profile, evidence: Callable[[float, float], Sequence[Evidence]]) -> None:
        """`evidence` gives the engine's evidence of a stretch of time."""
        self.profile = self._settled = profile
        self._evidence = evidence
        self._recent = RecentSound()
        self._race: Race | None = None
        self._open: dict[int, _Raced] = {}  # by number, oldest first

    def note_input(self, item: Input) -> None:
        if isinstance(item, AudioBlock):
            self._recent.push(item)

    def note_events(self, events: Iterable[object]) -> bool:
        """Says whether `profile` has changed."""
        closed_before = -1
        for event in events:
            match event:
                case RaceOpened(race):
                    self._race = race
                case Verdict() if self._race and self._race.number == event.round:
                    self._keep(self._race, event)
                case Awarded(number=number, seat=seat, how=how):
                    closed_before = number  # only the last award can be corrected
                    if how in ("picked", "overruled"):
                        self._rule(number, seat)
                case Corrected(number=number, seat=seat):
                    self._rule(number, seat)
        before = self.profile
        self._work_out()
        for number in list(self._open):
            if number < closed_before or len(self._open) > MOST_OPEN_RACES:
                self._settled = self._open.pop(number).profile_after or self._settled
        return self.profile is not before

    def _keep(self, race: Race, verdict: Verdict) -> None:
        # With no known reveal the race has no first action, and a call is none of the four actions.
        if race.reveal_known and not isinstance(race, CallRace):
            start_s, until_s = race.reveal_s - CONTEXT_S, verdict.decided_at_s
            locked_out = any(seat.lock_out for seat in verdict.seats)
            evidence = RaceEvidence(race, self._evidence(start_s, until_s), until_s, locked_out)
            self._open[race.number] = _Raced(evidence, self._recent.clip(start_s, until_s))

    def _rule(self, number: int, seat: int | None) -> None:
        """The table gave this race to `seat`, or with None undid it. Later races were learned on top of it."""
        if raced := self._open.get(number):
            raced.ruled_for, raced.undone = seat, seat is None
            for later in (later for other, later in self._open.items() if other >= number):
                later.profile_after = None

    def _work_out(self) -> None:
        profile = self._settled
        for raced in self._open.values():
            if raced.profile_after is None:
                takes = [] if raced.undone else play_takes(raced.evidence, profile, raced.ruled_for)
                for take in takes:
                    profile = _taught(profile, take, raced)
                raced.profile_after = profile
            profile = raced.profile_after
        self.profile = profile


def _taught(profile: Profile, take: PlayTake, raced: _Raced) -> Profile:
    """A take was found by its sound, so it says nothing of how often the player goes unheard."""
    deed, by_table = take.deed, "table" in take.witnesses
    assert deed.seat is not None
    teaches_ear, teaches_eye = by_table or "sight" in take.witnesses, by_table or "sound" in take.witnesses
    trial = record_from(deed, raced.evidence.evidence, profile)
    lesson = (Record(voice=trial.voice) if teaches_ear else Record()) + (
        Record(seen=trial.seen) if teaches_eye else Record()
    )
    players = list(profile.players)
    players[deed.seat] = with_record(
        players[deed.seat], deed.action, record_of(players[deed.seat], deed.action) + lesson
    )
    profile = replace(profile, players=tuple(players))
    if teaches_ear and raced.sound and raced.sound.start_s < deed.t - BEFORE_S:
        clip = cut(raced.sound, raced.sound.start_s, deed.t + LONGEST_AFTER_S)
        profile = seats.add_take(profile, Take(deed.seat, deed.action, deed.t, clip))
    return profile
