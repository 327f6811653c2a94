"""The table hosts an evening: one game after another, with the engine judging each race."""

import math
import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Generic, TypeVar

from flipper.engine import Conditions
from flipper.errors import BadInput
from flipper.events import RAISE_HAND, Deed, Input, LockOut, Press, Ruling, end_of, start_of
from flipper.games.birds import BirdsHost
from flipper.games.flip_flap_flop import FlipFlapFlopHost
from flipper.games.own_cards.any_deck import AnyDeckHost
from flipper.games.own_cards.printed import PrintedDeckHost
from flipper.games.practice import PracticeHost
from flipper.journal import cup
from flipper.journal.journal import Visit
from flipper.journal.saved import SavedGame
from flipper.profile import Profile
from flipper.rules.common import Game
from flipper.settings.ages import hints_after_s
from flipper.settings.settings import OWN_CARDS, GameName, Settings
from flipper.table.celebration import celebrate
from flipper.table.commands import Busy, Command, Configure, DeviceFault, Finish, Overrule, Pause, Start, Undo
from flipper.table.happenings import Cue, GameEvent, GameStarted
from flipper.table.host import Host
from flipper.table.parts import Parts
from flipper.table.presence import Attendance
from flipper.table.races import RaceEngine, Races
from flipper.table.scorekeeper import Scorekeeper
from flipper.table.signals import HOLD_S, is_held_hand
from flipper.table.stage import Flow, Message, Stage
from flipper.table.view import Board, SeatView, TableView

HOSTS: Mapping[GameName, type[Host]] = {
    "birds": BirdsHost,
    "flip-flap-flop": FlipFlapFlopHost,
    "practice": PracticeHost,
    "any-deck": AnyDeckHost,
    "printed-deck": PrintedDeckHost,
}
LOOK_FOR_PLAYERS_S = 0.5
MOST_CATCH_UP_S = 1.0  # when the clock leaps, as after a laptop's sleep, the flips in between are not played unseen
DEALT_PHASES = ("dealing", "flip", "result")  # the dealer opens every race, and only a raised hand matters in between
DEALT_TO_ALL = ("birds", "flip-flap-flop")
SLOWER_PLAYERS_S = 0.8  # after a verdict, they are still watched for their times and for the reel
USUAL_CONDITIONS = Conditions()

_E = TypeVar("_E", bound=RaceEngine)


class Table(Generic[_E]):
    """Synchronous, and on media time. Call its methods from one thread; any thread may read `view`.

    `open_engine(profile, listen_for=...)` is called again when the sounds to listen for change.
    It takes up the scores of the `visit`'s evening, and writes each pile there before it gives the events.
    With `saved`, that game is resumed, under `settings` but for what is fixed. It begins paused, or at its champion.
    """

    def __init__(
        self,
        profile: Profile,
        settings: Settings,
        open_engine: Callable[..., _E],
        *,
        seed: int | None = None,
        visit: Visit | None = None,
        saved: SavedGame | None = None,
    ) -> None:
        visit = visit or Visit()
        saved = _for_players(saved, profile, visit) if saved else None
        past = saved is not None and saved.names != tuple(player.name for player in profile.players)
        if saved and past:
            visit = replace(visit, replaces=saved.id)  # it is over, and only its cup goes on
        self._settings = settings.within_game(saved.settings) if saved else settings  # for the next deal
        if self._settings.cup:
            self._settings = replace(settings, cup=True)  # the cup's other games have cards of their own
        settings = _for_next_game(self._settings, cup.Cup(), profile)
        settings = settings.within_game(saved.settings) if saved and not past else settings
        if problem := settings.problem(profile, dealt=saved is not None and not past):
            raise BadInput(problem)
        self._open_engine = open_engine
        self._listen_for = HOSTS[settings.game].listen_for(settings, profile)
        self.engine = open_engine(profile, listen_for=self._listen_for)
        self._stage = stage = Stage(profile, settings, random.Random(seed))
        scores = Scorekeeper(stage, visit, saved)
        races = Races(stage, scores, self.engine)
        parts = Parts(stage, scores, races)
        self._scores, self._races = scores, races
        self._announcer, self._pause = parts.announcer, parts.pause
        self._waiting, self._presence = parts.waiting, Attendance(parts.pause)
        self._looked_s = self._started_s = -math.inf
        self._new_host: Callable[[Game | None], Host] = lambda game: HOSTS[stage.settings.game](parts, game)
        self._host: Host | None = None
        self._clock_s: float | None = None  # the latest time of any input
        self._wake_s = math.inf
        self._run(self._resume(saved) if saved and not past else self._ready())
        self.view = self._view()

    def push(self, item: Input, conditions: Conditions = USUAL_CONDITIONS) -> list[GameEvent]:
        if self._clock_s is None:
            self._stage.begin_clock(start_of(item))
            self._send(None)
        self._clock_s = max(end_of(item), self._clock_s or 0.0)
        self._races.keep(item)
        self._tell_engine(conditions)
        rulings = self.engine.push(self._host.receive(item) if self._host else item)
        if self._host and self._host.reads_cards:
            for cards in self.engine.new_cards():
                self._host.see_cards(cards)
        self._look_for_players(item)
        return self._take(rulings)

    def command(self, command: Command) -> list[GameEvent]:
        pause, under_way = self._pause, self._under_way
        match command:
            case Pause() if under_way:
                pause.ask("asked")
            case Start() if under_way:
                pause.lift()  # a pause that was waiting for the race to end
            case Start():
                self._started_s = self._stage.now_s
            case DeviceFault(words):
                pause.set_fault(words)
            case Busy(busy):
                self._races.set_busy(busy)
            case Overrule(seat, number):
                self._correct(seat, number)
            case Undo():
                self._correct(None, None)
            case Configure(settings):
                self._configure(settings)
            case Finish() if self._playing and self._host and self._host.finish():
                self._flow.close()
                self._run(self._games(None))
            case _ if self._host:
                self._host.note(command)
        self._send(command)
        return self._take([])

    def note_speaker(self, until_s: float) -> None:
        """The speaker sounds from now until then, as when it reads out the rules. No race begins before that."""
        if self._stage.scene.phase in ("ready", "paused", "over"):
            self.engine.ignore(self._stage.now_s, until_s)
            self._announcer.note_sound(until_s)

    def finish(self) -> list[GameEvent]:
        """The input has ended."""
        return self._take(self.engine.finish())

    def close(self) -> None:
        self._flow.close()
        self._scores.retry()
        self._races.free_memory()
        self.engine.close()

    # Driving the flow.

    @property
    def _playing(self) -> bool:
        return self._stage.scene.phase not in ("ready", "over")

    @property
    def _under_way(self) -> bool:
        return self._playing and self._stage.scene.phase != "paused"

    def _look_for_players(self, item: Input) -> None:
        now_s = self._stage.now_s
        if isinstance(item, Press):
            self._presence.note_key(item.seat)
        if now_s >= self._looked_s + LOOK_FOR_PLAYERS_S and self._stage.settings.game in DEALT_TO_ALL:
            self._looked_s = now_s
            self._presence.look(self._races.sight, now_s)
            if self._under_way:
                self._presence.check([seat for seat, seated in enumerate(self.view.seats) if not seated.out], now_s)

    def _tell_engine(self, conditions: Conditions) -> None:
        dealt = self._stage.scene.phase in DEALT_PHASES and self._stage.settings.game not in OWN_CARDS
        conditions = replace(conditions, rests_after_s=SLOWER_PLAYERS_S if dealt else None)
        if conditions != self.engine.conditions:
            self.engine.conditions = conditions

    def _run(self, flow: Flow[None]) -> None:
        """Drops whatever was going on."""
        self._races.clear()
        self._flow = flow
        self._send(None)

    def _send(self, message: Message) -> None:
        self._wake_s = self._flow.send(message)

    def _run_until(self, t: float) -> None:
        # The flow is woken at its own times, not at those of the inputs, so that block size changes no game.
        while self._wake_s <= t:
            self._stage.advance(self._wake_s)
            self._stage.skip_to(t - MOST_CATCH_UP_S)
            self._send(None)
        self._stage.advance(t)

    def _take(self, rulings: list[Ruling]) -> list[GameEvent]:
        for ruling in rulings:
            self._run_until(ruling.t if isinstance(ruling, Deed | LockOut) else ruling.decided_at_s)
            self._stage.emit(ruling)
            if isinstance(ruling, LockOut):
                self._races.lock_out(ruling)
                continue
            if isinstance(ruling, Deed):
                self._hear(ruling)
            else:  # with a verdict, so that no notice appears in mid-race
                self._announcer.tell_of(ruling.flaws)
            self._send(ruling)
        self._run_until(self._clock_s or 0.0)
        self._commit()
        self.view = self._view()
        events = self._stage.take_events()
        for event in events:
            if isinstance(event, Cue):
                self.engine.ignore(event.at_s, event.end_s)
        return events

    def _commit(self) -> None:
        failed = self._scores.failure
        self._scores.commit()
        if self._scores.failure and not failed:
            self._announcer.notify(f"This game is not being saved. {self._scores.failure}")
        elif failed and not self._scores.failure:
            self._announcer.notify("The game is saved again, and nothing was lost.")

    def _hear(self, deed: Deed) -> None:
        if deed.action != RAISE_HAND:
            if self._stage.scene.phase in ("flip", "result"):
                self._races.add_late(deed)
        elif self._stage.scene.readings:  # a held hand picks one
            return
        elif self._under_way and is_held_hand(deed) and deed.t > self._started_s + HOLD_S:  # else it meant "Play on"
            self._pause.ask("asked", deed.seat)

    # The evening.

    def _ready(self) -> Flow[None]:
        yield from self._wait_until_ready()
        yield from self._games(self._deal())

    def _wait_until_ready(self) -> Flow[None]:
        self._host = None
        if self._scores.ledger.cup.is_over:
            self._scores.begin_cup()
        self._pause.lift()
        self._adopt_settings()
        played = len(self._scores.ledger.cup.games)
        headline = f"The Cup: game {played + 1} of {cup.GAMES}" if self._settings.cup else "Ready?"
        self._stage.show("ready", headline)
        yield from self._waiting.wait_for_go()

    def _resume(self, saved: SavedGame) -> Flow[None]:
        if not saved.game.outcome:
            self._pause.ask("saved_game")
        self._seat_host(saved.game.reshuffled(), saved.played_s)  # the cards flipped since it was saved have been seen
        yield from self._games(self._waiting.pause_if_wanted())

    def _games(self, opening: Flow[None] | None) -> Flow[None]:
        while True:
            yield from opening or ()
            assert self._host is not None
            outcome = yield from self._host.play()
            self._races.clear()
            self._pause.lift()
            celebrate(self._stage, self._scores, self._announcer, self._host, outcome)
            yield from self._waiting.wait_for_go()
            while not self._settings.cup and (problem := self._settings.problem(self._stage.profile)):
                self._announcer.notify(problem)  # people have come or gone
                yield from self._waiting.wait_for_go()
            if self._settings.cup:  # its next game has other rules to show
                yield from self._wait_until_ready()
            opening = self._deal()

    def _deal(self) -> Flow[None]:
        stage = self._stage
        self._adopt_settings()
        self._scores.begin_game()
        self._seat_host(None)
        stage.show("dealing", "Dealing", until_s=stage.now_s + stage.settings.durations.deal_s)
        self._announcer.sound("deal")
        while stage.scene.until_s is not None and stage.now_s < stage.scene.until_s and not self._pause.wanted:
            yield stage.scene.until_s

    def _seat_host(self, game: Game | None, played_s: float = 0.0) -> None:
        stage = self._stage
        stage.begin_game(played_s)
        self._pause.reset_unanswered()
        self._presence.begin_game()
        self._races.clear()
        stage.emit(GameStarted(stage.now_s, stage.settings, stage.profile, self._listen_for))
        self._host = self._new_host(game)
        if self._host.game:
            self._scores.save(self._host.game)
        if self._host.reads_cards:
            from flipper.sight.cards import CardWatcher  # other games need not wait for OpenCV

            self.engine.card_watcher = CardWatcher()

    def _correct(self, seat: int | None, number: int | None) -> None:
        if self._host and (correction := self._host.correction(seat, number)):
            self._flow.close()  # and with it any dispute
            self._run(self._games(correction))

    # Settings.

    def _configure(self, settings: Settings) -> None:
        stage = self._stage
        coming = _for_next_game(settings, self._scores.ledger.cup, stage.profile)
        if problem := coming.problem(stage.profile):
            self._announcer.notify(problem)
            return
        self._settings = settings
        if not self._playing and (self._host is None or (coming.game != stage.settings.game and not settings.cup)):
            self._run(self._ready())
        else:
            stage.adopt(coming.within_game(stage.settings))

    def _adopt_settings(self) -> None:
        stage = self._stage
        stage.adopt(_for_next_game(self._settings, self._scores.ledger.cup, stage.profile))
        self.engine.card_watcher = None
        listen_for = HOSTS[stage.settings.game].listen_for(stage.settings, stage.profile)
        if listen_for != self._listen_for:
            self.engine.close()
            self._listen_for = listen_for
            self.engine = self._open_engine(stage.profile, listen_for=listen_for)
            self._races.use_engine(self.engine)

    def _view(self) -> TableView:
        stage, host = self._stage, self._host
        if host:
            board = host.board()
        else:
            players = enumerate(stage.players)
            board = Board(tuple(SeatView(player, handicap_s=self._scores.handicap_s(seat)) for seat, player in players))
        at_rest = stage.scene.phase in ("paused", "over")
        return TableView(
            **vars(stage.scene),
            **vars(board),
            now_s=stage.now_s,
            settings=stage.settings,
            pause="device" if self._pause.fault is not None and self._playing else self._pause.reason,
            pause_seat=self._pause.seat,
            fault=self._pause.fault,
            busy=self._races.busy,
            can_correct=host is not None and host.correctable is not None,
            disputables=host.disputables() if host and at_rest else (),
            hints_after_s=hints_after_s(stage.settings, stage.profile),
            cup=self._scores.ledger.cup if stage.settings.cup else None,
            game_id=self._scores.log.id,
            unsaved=self._scores.failure is not None,
            cue=self._announcer.last_cue,
            scoreboard=self._scores.ledger.scores,
            struggling=None if self._scores.evens_up else self._scores.ledger.struggling,
            notice=self._announcer.last_notice,
        )


def _for_players(saved: SavedGame, profile: Profile, visit: Visit) -> SavedGame:
    dealt_before = [name for log in visit.journal.logs(saved.evening) if log.id == saved.id for name in log.names]
    if (fitted := saved.for_players(profile, dealt_before)) is None:
        raise BadInput(
            f"The saved game needs two of {', '.join(saved.names)}, and any wild noises that they taught."
            " Set the table as it was, or start a new game."
        )
    return fitted


def _for_next_game(chosen: Settings, so_far: cup.Cup, profile: Profile) -> Settings:
    return so_far.next_game(chosen, profile) if chosen.cup else chosen
