"""Writes the game into the journal, and keeps the evening's ledger in step with it."""

from collections.abc import Iterable, Sequence

from flipper.errors import FlipperError
from flipper.journal.agreement import judged
from flipper.journal.entries import Call, Correction, Entry, Pile, Result
from flipper.journal.game_log import GameLog
from flipper.journal.journal import Draft, Visit, new_id
from flipper.journal.ledger import Ledger
from flipper.journal.saved import SavedGame
from flipper.rules.common import Game
from flipper.settings.ages import waits_by_age_s
from flipper.table.happenings import Awarded, CallJudged
from flipper.table.race_results import RaceResults
from flipper.table.stage import Stage

NO_GAME = GameLog("", "")


class Scorekeeper:
    """Entries gather until `commit`, which the table calls before it lets anything be seen or heard."""

    def __init__(self, stage: Stage, visit: Visit, saved: SavedGame | None) -> None:
        self._stage, self._visit = stage, visit
        logs = visit.journal.logs(visit.evening, *([saved.evening] if saved else []))
        resumed = (
            next((log for log in logs if log.id == saved.id), GameLog(saved.id, saved.settings.game))
            if saved
            else NO_GAME
        )
        self._cup, self._replaces = resumed.cup, visit.replaces
        self._before = Ledger.new(stage.names)  # this game
        for log in logs:
            if log is not resumed:
                self._before = self._before.with_log(log, in_cup=self._in_cup(log))
        self.first_race = max((entry.race + 1 for log in logs for entry in log.entries), default=0)
        self._unwritten: dict[str, Draft] = {}  # by game. There is more than one only while the disk fails
        self.failure: str | None = None  # why the last commit failed
        self._saved: SavedGame | None = None
        self._ledger: Ledger | None = None  # until it is asked for
        self._open(resumed)

    @property
    def log(self) -> GameLog:
        return self._log

    @property
    def places(self) -> tuple[int, ...]:
        """By seat: whose entries are theirs."""
        return self._places

    @property
    def ledger(self) -> Ledger:
        if self._ledger is None:
            self._ledger = self._before.with_log(self._log, in_cup=self._in_cup(self._log))
        return self._ledger

    @property
    def evens_up(self) -> bool:
        """Whether handicaps follow who wins."""
        return self._stage.settings.auto_handicaps

    def handicap_s(self, seat: int) -> float:
        settings = self._stage.settings
        if settings.game == "practice":
            return 0.0
        by_age_s = waits_by_age_s(settings, self._stage.profile)
        automatic_s = self.ledger.handicap_s(seat, by_age_s) if self.evens_up else by_age_s[seat]
        return settings.handicaps_s.get(seat, 0.0) + automatic_s

    def begin_game(self) -> None:
        self._end_game()
        settings = self._stage.settings
        self._cup = self._cup or (new_id() if settings.cup else None)
        self._open(GameLog(new_id(), settings.game, self._cup if settings.cup else None, self._replaces))

    def begin_cup(self) -> None:
        self._end_game()
        self._before, self._cup = self._before.with_new_cup(), None
        self._open(NO_GAME)

    def add_race(self, results: RaceResults) -> None:
        """At its verdict."""
        measured = self._visit.measures_dealer and self._log.game != "practice"
        if measured and results.verdict and (entry := judged(results.verdict, self._places)):
            self._add(entry)
        self.add_finishes(results)

    def add_finishes(self, results: RaceResults) -> None:
        """Those that are news."""
        for seat in results.by_seat:
            raced = results.raced(seat, self._places[seat])
            if raced and raced != self._log.standing.races.get((raced.race, raced.place)):
                self._add(raced)

    def add_pile(self, award: Awarded, racers: Iterable[int], faces: Sequence[str]) -> None:
        place, rivals = self._places[award.seat], self._placed(racers)
        self._add(Pile(award.number, place, award.cards, award.how, rivals, tuple(faces), self.evens_up))

    def add_call(self, call: CallJudged, racers: Iterable[int]) -> None:
        place, rivals = self._places[call.seat], self._placed(racers)
        self._add(Call(call.number, place, call.call, call.result, rivals, call.faces, call.numbers))

    def correct(self, number: int, struck: Iterable[int], to: int | None) -> None:
        """These seats lose their pile from that race. If it goes `to` somebody, add their pile next."""
        self._add(Correction(number, self._placed(struck), None if to is None else self._places[to]))

    def save(self, game: Game) -> None:
        """The cards as they now lie, and the result if they have one."""
        stage = self._stage
        self._saved = SavedGame(self._log.id, self._visit.evening, stage.names, stage.settings, stage.played_s, game)
        self._changed = True
        if game.outcome and not self._log.standing.result:
            last = max((entry.race for entry in self._log.entries), default=-1)
            cards = dict(zip(self._places, game.counts, strict=True))
            self._add(Result(last, self._placed(game.outcome.winners), cards))

    def commit(self) -> None:
        """One transaction. What could not be written is tried again with the next, and `failure` says why."""
        if self._changed:
            self._turn_page()
            self.retry()

    def retry(self) -> None:
        try:
            if self._unwritten:
                self._visit.journal.write(self._unwritten.values(), self._visit.evening, self._visit.id)
            self._unwritten, self.failure = {}, None
        except FlipperError as error:
            self.failure = str(error)

    def _open(self, log: GameLog) -> None:
        self._log = log.with_players(self._stage.names)
        self._places = self._log.places(self._stage.names)
        self._paged, self._changed = len(log.entries), False
        self._saved, self._ledger = None, None

    def _end_game(self) -> None:
        if self._changed:
            self._turn_page()
        if self._saved and (self._waits or self._log.standing.result):
            self._replaces = self._log.id
        self._before = self.ledger

    def _turn_page(self) -> None:
        earlier = self._unwritten.get(self._log.id)
        from_entry = earlier.from_entry if earlier else self._paged
        self._unwritten[self._log.id] = Draft(self._log, from_entry, self._saved, self._waits)
        self._paged, self._changed = len(self._log.entries), False

    @property
    def _waits(self) -> bool:
        """Whether the family would lose anything with it: piles, or a cup's points."""
        if self._saved is None:
            return False
        cup = self.ledger.cup
        in_mid_cup = self._in_cup(self._log) and bool(cup.games) and not cup.is_over
        return in_mid_cup or (self._saved.played_s > 0 and not self._log.standing.result)

    def _add(self, entry: Entry) -> None:
        self._log, self._ledger, self._changed = self._log.with_entry(entry), None, True

    def _in_cup(self, log: GameLog) -> bool:
        return log.cup is not None and log.cup == self._cup

    def _placed(self, seats: Iterable[int]) -> tuple[int, ...]:
        return tuple(self._places[seat] for seat in seats)
