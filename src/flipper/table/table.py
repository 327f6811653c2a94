"""The table hosts an evening: one game after another, with the engine judging each race."""

import math
import random
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from flipper.errors import BadInput, FlipperError
from flipper.events import AudioBlock, Deed, Gap, Input, LockOut, Ruling
from flipper.profile import Profile
from flipper.rules.common import Game, Outcome
from flipper.table.birds import BirdsHost
from flipper.table.commands import Abandon, Command, Configure, DeviceFault, Overrule, Pause, Reseat, Start, Undo
from flipper.table.flip_flap_flop import FlipFlapFlopHost
from flipper.table.flips import cancel_race
from flipper.table.happenings import GameEvent, GameOver, GameStarted
from flipper.table.host import Host
from flipper.table.own_cards.any_deck import AnyDeckHost
from flipper.table.own_cards.printed import PrintedDeckHost
from flipper.table.practice import PracticeHost
from flipper.table.saved import SavedGame, is_from_newer_version, save_game
from flipper.table.settings import GameName, Settings
from flipper.table.stage import GO_ON, Flow, Judge, Message, Stage
from flipper.table.view import Board, SeatView, TableView

HOSTS: Mapping[GameName, type[Host]] = {
    "birds": BirdsHost,
    "flip-flap-flop": FlipFlapFlopHost,
    "practice": PracticeHost,
    "any-deck": AnyDeckHost,
    "printed-deck": PrintedDeckHost,
}
SITTING_DOWN_S = 1.0  # before a hand or a clap may start the first game
APPLAUSE_S = 5.0  # before one may start the rematch
MOST_CATCH_UP_S = 1.0  # when the clock leaps, as after a laptop's sleep, the flips in between are not played unseen

_E = TypeVar("_E", bound=Judge)


class Table(Generic[_E]):
    """Synchronous, and on media time. Call its methods from one thread; any thread may read `view`.

    `open_engine(profile, listen_for=...)` is called again when the players or the sounds to listen for change.
    With `saved`, that game is resumed under its own settings, and begins paused.
    With `after`, the evening of that closed table goes on: its scores, automatic handicaps and flip numbers.
    """

    def __init__(
        self,
        profile: Profile,
        settings: Settings,
        open_engine: Callable[..., _E],
        *,
        seed: int | None = None,
        save_path: Path | None = None,
        saved: SavedGame | None = None,
        after: "Table[Any] | None" = None,
    ) -> None:
        if saved and not saved.fits(profile):
            raise BadInput(
                f"The saved game needs {', '.join(saved.names)} in that order, and any wild noises that they taught."
                " Set the table as it was, or start a new game."
            )
        self._settings = settings = saved.settings if saved else settings  # those for the next game
        if problem := settings.problem(profile):
            raise BadInput(problem)
        self._open_engine = open_engine
        self._listen_for = HOSTS[settings.game].listen_for(settings, profile)
        self.engine = open_engine(profile, listen_for=self._listen_for)
        self._stage = Stage(profile, settings, self.engine, random.Random(seed))
        if after:
            self._stage.ledger, self._stage.flips = after._stage.ledger.reseated(self._stage.names), after._stage.flips
        elif saved:
            self._stage.ledger = saved.ledger
        self._host: Host | None = None
        self._clock_s: float | None = None  # the latest time of any input
        self._wake_s = math.inf
        self._save_path = save_path
        self._saved_here = self._saving_fails = False
        if save_path and is_from_newer_version(save_path):
            self._save_path = None
            self._stage.tell(f"{save_path} is from a newer Flipper, so games will not be saved. Update Flipper.")
        self._run(self._resume(saved) if saved else self._ready())
        self.view = self._view()

    def push(self, item: Input) -> list[GameEvent]:
        t = item.end_s if isinstance(item, AudioBlock | Gap) else item.t
        if self._clock_s is None:
            self._begin_at(item.start_s if isinstance(item, AudioBlock | Gap) else t)
        self._clock_s = max(t, self._clock_s or 0.0)
        if self._stage.race_card and self._stage.race_card.verdict is None:
            self._stage.history.push(item)
        return self._take(self.engine.push(self._host.receive(item) if self._host else item))

    def command(self, command: Command) -> list[GameEvent]:
        stage = self._stage
        match command:
            case Pause() if self._playing and stage.scene.phase != "paused":
                stage.pause = stage.pause or "asked"
            case Start() if self._playing and stage.scene.phase != "paused":
                stage.pause = None  # a pause that was waiting for the race
            case DeviceFault(words):
                stage.fault = words
            case Overrule(seat):
                self._correct(seat)
            case Undo():
                self._correct(None)
            case Abandon():
                self._forget_saved()
                self._run(self._ready())
            case Configure(settings):
                self._configure(stage.profile, settings)
            case Reseat() if self._playing:
                stage.tell("Players join and leave between games. Finish this game, or end it.")
            case Reseat(profile, settings):
                self._configure(profile, settings or self._settings)
        self._send(command)
        return self._take([])

    def finish(self) -> list[GameEvent]:
        """The input has ended."""
        return self._take(self.engine.finish())

    def close(self) -> None:
        self._flow.close()
        self._stage.history.clear()
        self.engine.close()

    # Driving the flow.

    @property
    def _playing(self) -> bool:
        return self._stage.scene.phase not in ("ready", "over")

    def _run(self, flow: Flow[None]) -> None:
        """Drops whatever was going on."""
        cancel_race(self._stage)
        self._flow = flow
        self._send(None)

    def _send(self, message: Message) -> None:
        self._wake_s = self._flow.send(message)

    def _begin_at(self, t: float) -> None:
        """A live clock has been running since before the table sat down."""
        stage = self._stage
        stage.now_s = t
        stage.hands_from_s += t
        stage.amend(since_s=t, until_s=None if stage.scene.until_s is None else stage.scene.until_s + t)
        self._send(None)

    def _run_until(self, t: float) -> None:
        # The flow is woken at its own times, not at those of the inputs, so that block size changes no game.
        while self._wake_s <= t:
            self._stage.advance(self._wake_s)
            self._stage.now_s = max(self._stage.now_s, t - MOST_CATCH_UP_S)
            self._send(None)
        self._stage.advance(t)

    def _take(self, rulings: list[Ruling]) -> list[GameEvent]:
        stage = self._stage
        for ruling in rulings:
            self._run_until(ruling.t if isinstance(ruling, Deed | LockOut) else ruling.decided_at_s)
            stage.events.append(ruling)
            if isinstance(ruling, LockOut):
                if stage.race_card:
                    stage.race_card.lock_out(ruling)
                continue
            if isinstance(ruling, Deed):
                stage.hear(ruling)
            self._send(ruling)
        self._run_until(self._clock_s or 0.0)
        self.view = self._view()
        events, stage.events = stage.events, []
        return events

    # The evening.

    def _ready(self) -> Flow[None]:
        stage = self._stage
        self._host, stage.pause = None, None
        self._adopt_settings()
        stage.show("ready", "Ready?", hint=f"{GO_ON}, to start")
        yield from stage.wait_for_go(SITTING_DOWN_S)
        yield from self._games(self._deal())

    def _resume(self, saved: SavedGame) -> Flow[None]:
        stage = self._stage
        stage.pause, self._saved_here = "saved_game", True
        self._seat_host(saved.game.reshuffled())  # the cards flipped since it was saved have been seen
        stage.played_s = saved.played_s
        yield from self._games(stage.pause_if_wanted())

    def _games(self, opening: Flow[None]) -> Flow[None]:
        while True:
            yield from opening
            assert self._host is not None
            self._celebrate(self._host, (yield from self._host.play()))
            yield from self._stage.wait_for_go(APPLAUSE_S)
            opening = self._deal()

    def _deal(self) -> Flow[None]:
        stage = self._stage
        self._adopt_settings()
        self._seat_host(None)
        stage.show("dealing", "Dealing", until_s=stage.now_s + stage.settings.durations.deal_s)
        stage.sound("deal")
        while stage.scene.until_s is not None and stage.now_s < stage.scene.until_s and not stage.must_pause:
            yield stage.scene.until_s

    def _seat_host(self, game: Game | None) -> None:
        stage = self._stage
        stage.played_s, stage.unanswered, stage.race_card = 0.0, 0, None
        stage.events.append(GameStarted(stage.now_s, stage.settings, stage.profile, self._listen_for))
        self._host = HOSTS[stage.settings.game](stage, self._save, game)

    def _celebrate(self, host: Host, outcome: Outcome) -> None:
        stage, board = self._stage, host.board()
        over = GameOver(stage.now_s, outcome.winners, tuple(seat.cards for seat in board.seats), outcome.reason)
        names = stage.named(outcome.winners)
        if host.counts_games:
            stage.ledger = stage.ledger.with_game(outcome.winners)
            headline = f"{names} is the Champion!" if len(outcome.winners) == 1 else f"{names} share the win!"
            self._forget_saved()
        else:
            best_s = min((time_s for time_s in board.practice_s if time_s is not None), default=None)
            headline = "Better luck next time" if best_s is None else f"Best for {names}: {best_s:.2f} s"
        stage.race_card, stage.pause = None, None
        stage.events.append(over)
        stage.show("over", headline, hint=f"{GO_ON}, to play again", over=over)
        stage.sound("champion")

    def _correct(self, seat: int | None) -> None:
        if self._host and self._host.may_correct(seat):
            self._run(self._games(self._host.correct(seat)))

    # Settings and players.

    def _configure(self, profile: Profile, settings: Settings) -> None:
        stage = self._stage
        reseated = profile is not stage.profile
        if reseated and settings.handicaps_s is self._settings.handicaps_s:
            by_name = {name: settings.handicaps_s.get(seat) for seat, name in enumerate(stage.names)}
            moved = {seat: by_name.get(player.name) for seat, player in enumerate(profile.players)}
            settings = replace(settings, handicaps_s={seat: delay_s for seat, delay_s in moved.items() if delay_s})
        if problem := settings.problem(profile):
            stage.tell(problem)
            return
        self._settings = settings
        if reseated:
            stage.profile, self._listen_for = profile, ()
            stage.ledger = stage.ledger.reseated(stage.names)
        if not self._playing and (reseated or self._host is None or settings.game != stage.settings.game):
            self._run(self._ready())
        else:
            fixed = ("game", "ending", "hands_only", "wilds", "dealer_wilds", "hand_calls", "practice_seat")
            stage.settings = replace(settings, **{name: getattr(stage.settings, name) for name in fixed})

    def _adopt_settings(self) -> None:
        stage = self._stage
        stage.settings = self._settings
        listen_for = HOSTS[stage.settings.game].listen_for(stage.settings, stage.profile)
        if listen_for != self._listen_for:
            self.engine.close()
            self._listen_for = listen_for
            self.engine = stage.engine = self._open_engine(stage.profile, listen_for=listen_for)

    # The saved game.

    def _save(self, game: Game) -> None:
        stage = self._stage
        if self._save_path is None or game.outcome:
            return
        try:
            save_game(SavedGame(stage.names, stage.settings, stage.played_s, stage.ledger, game), self._save_path)
        except FlipperError as error:
            if not self._saving_fails:
                stage.tell(f"{error} The game goes on.")
            self._saving_fails = True
        else:
            self._saved_here, self._saving_fails = True, False

    def _forget_saved(self) -> None:
        if self._save_path and self._saved_here:
            self._saved_here = False
            with suppress(OSError):  # at worst, a finished game is offered once more
                self._save_path.unlink()

    def _view(self) -> TableView:
        stage, host = self._stage, self._host
        if host:
            board = host.board()
        else:
            players = enumerate(stage.profile.players)
            board = Board(tuple(SeatView(player, handicap_s=stage.handicap_s(seat)) for seat, player in players))
        return TableView(
            **vars(stage.scene),
            **vars(board),
            now_s=stage.now_s,
            settings=stage.settings,
            pause="device" if stage.fault is not None and self._playing else stage.pause,
            can_correct=host is not None and host.may_correct(None),
            cue=stage.last_cue,
            scoreboard=stage.ledger.scores,
            struggling=None if stage.settings.auto_handicaps else stage.ledger.struggling,
            notice=stage.last_notice,
        )
