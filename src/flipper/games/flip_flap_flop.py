"""The host of Flip Flap Flop."""

from dataclasses import replace
from functools import partial

from flipper.dealer.timing import SAME_TIME_S
from flipper.events import ACTIONS, CALLS, FLIP_FLAP, Input, Press, Verdict
from flipper.games.calls import BY_HAND, call_of, later_calls
from flipper.journal.entries import Call
from flipper.profile import Profile
from flipper.rules.common import Game, Outcome
from flipper.rules.flip_flap_flop import CARDS_TO_SHOW, FlipFlapFlop
from flipper.settings.settings import Settings
from flipper.table.commands import Choose
from flipper.table.disputes import Win
from flipper.table.flips import Flip
from flipper.table.happenings import CallJudged, CallResult
from flipper.table.host import Correctable, Host
from flipper.table.stage import Flow
from flipper.table.view import Board, CardView, Choice, Disputable
from flipper.words import action_words


class FlipFlapFlopHost(Host):
    game: FlipFlapFlop

    @staticmethod
    def listen_for(settings: Settings, profile: Profile) -> tuple[str, ...]:
        return ACTIONS if settings.hand_calls else (*ACTIONS, *CALLS)  # slap-offs and choices need the four actions

    def begin(self, game: Game | None) -> None:
        if not isinstance(game, FlipFlapFlop):
            game = FlipFlapFlop.new(self.stage.profile.seats, self.stage.luck.getrandbits(32))
        self.game = game
        self._in_view: set[int] = set()  # the cards that stay face up while the next flip is awaited
        self._chosen: list[int] = []
        self._claim: tuple[str, tuple[int, ...]] = (FLIP_FLAP, ())  # the last call heard, and the cards shown
        for entry in self.scores.log.entries:
            if isinstance(entry, Call) and entry.result != "void":
                self._claim = (entry.call, entry.numbers)
        self._unclaimed = True

    def play(self) -> Flow[Outcome]:
        stage, seen = self.stage, False
        while not self.game.outcome:
            opening = not self.game.is_open
            game = self.game.flip() if opening else self.game
            self._unclaimed |= opening
            if not game.laid:
                self.game = game.close()
                continue
            flip = Flip(
                tuple(CardView(card.face) for card in game.laid),
                tuple(BY_HAND.values()) if stage.settings.hand_calls else CALLS,
                game.racers,
                called=opening,
                calls=True,
                seen=seen and not opening,
            )
            verdict = yield from self.flipping.play_flip(flip, partial(self._lay, game))
            seen = False
            self._in_view = set() if stage.settings.prove_it else {card.number for card in game.laid}
            if verdict and verdict.why != "nobody":
                self._unclaimed = False
                yield from self._hear_calls(verdict)
                seen = not stage.settings.prove_it
            elif verdict or not game.racers:
                # A round with nothing to call is no sign that the players have gone.
                if verdict and self._unclaimed and any(game.oldest_match(call) for call in CALLS):
                    self.flipping.count_unanswered()
                self.game, self._in_view = game.close(), {card.number for card in game.laid}
                self.save(self.game)
        return self.game.outcome

    def receive(self, item: Input) -> Input:
        """A call's key works however the calls are made, and in a slap-off it claps or slaps."""
        if isinstance(item, Press) and item.action in CALLS:
            flip = self.stage.scene.flip
            if self.stage.settings.hand_calls or (flip and flip.slap_off):
                return replace(item, action=BY_HAND[item.action])
        return item

    def take_back(self, seat: int | None) -> None:
        self.game = self.game.undo() if seat is None else self.game.undo().call(seat, *self._claim)
        self._in_view, self._chosen = {card.number for card in self.game.laid} & self._in_view, []
        self.save(self.game)

    def board(self) -> Board:
        game, scene = self.game, self.stage.scene
        looking = scene.phase == "flip" and scene.flip is not None and not scene.flip.slap_off
        stay_in_view = not self.stage.settings.prove_it and scene.phase != "paused"
        owners = game.owners
        pairs = {number: place for place, pair in enumerate(game.pairs) for number in pair.numbers}

        def shows(number: int) -> bool:
            called = scene.judged is not None and number in self._chosen
            return looking or scene.phase == "over" or called or (stay_in_view and number in self._in_view)

        centre = (
            CardView(
                card.face if shows(card.number) else None,
                owners.get(card.number),
                card.number,
                fresh=looking and card.number not in self._in_view,
                chosen=card.number in self._chosen,
                pair=pairs.get(card.number),
            )
            for card in sorted(game.laid, key=lambda card: card.number)
        )
        seats = (
            self.seat(
                seat,
                cards=count,
                stack=len(game.stacks[seat]),
                sets=len(game.sets[seat]),
                out=seat in game.out,
                sits_out=game.rounds_to_miss(seat),
                turn=seat == game.turn,
            )
            for seat, count in enumerate(game.counts)
        )
        return Board(tuple(seats), centre=tuple(centre))

    def _lay(self, game: FlipFlapFlop) -> None:
        self._in_view &= {card.number for card in self.game.laid}  # a new card may take the number of one just won
        self.game = game

    def _hear_calls(self, verdict: Verdict) -> Flow[None]:
        """The first caller, and then whoever else had called before the verdict."""
        called_on, results = self.game, self.races.current
        assert results is not None
        sounds = self.races.sounds(results.race.reveal_s, self.stage.now_s)
        later = later_calls(results, verdict, sounds)
        win = yield from self.disputes.settle(verdict)
        if win.how == "shared":  # a match cannot be shared, so it goes as equal calls do
            win = replace(win, seats=win.seats[:1], how="close_call")
        first = call_of(win.seats[0], results, verdict, sounds)
        calls = [first, *later]
        if first.meant(called_on) == FLIP_FLAP != first.heard:  # it went first only for sounding like the long call
            calls.sort(key=lambda call: call.t - SAME_TIME_S * (call is first))
        for call in calls:
            if self.game.outcome:
                return
            meant = call.meant(called_on)
            if self.game.is_void(meant, called_on):
                judged = self._judged(verdict.round, call.seat, meant, "void")
                yield from self.waiting.show_result(f"{self.stage.names[call.seat]} was beaten to it", judged=judged)
            else:
                yield from self._hear(win if call is first else Win((call.seat,), "first", verdict.round), meant)

    def _hear(self, win: Win, call: str) -> Flow[None]:
        stage, game, seat = self.stage, self.game, win.seats[0]
        name = stage.names[seat]
        if proving := stage.settings.prove_it:
            yield from self._choose(Choice(seat, call, CARDS_TO_SHOW[call]))
        else:
            self._chosen = list(game.oldest_match(call))
        self._claim = (call, tuple(self._chosen))
        right = game.is_match(call, self._chosen)
        judged = self._judged(win.number, seat, call, "right" if right else "wrong")
        self.game = game.call(seat, *self._claim)
        if right:
            awards = self.award(win, {seat: len(self._chosen)}, game.racers, judged.faces)
            self.save(self.game)
            prize = "pair" if call == FLIP_FLAP else "set"
            yield from self.show_award(awards, f"{name} takes a {prize}", judged=judged)
        else:
            shown = Disputable(win.number, seat, 0, judged.faces, game.racers)
            self.correctable = Correctable(shown, self.reel, ())
            self.save(self.game)
            self.announcer.sound("wrong")
            late = proving and len(self._chosen) < CARDS_TO_SHOW[call]
            hint = f"{name} sits out {'two rounds' if seat in game.wrong_callers else 'a round'}"
            taken = not late and len(set(judged.faces)) == 1
            hint = "Those are taken already. " * taken + hint
            yield from self.waiting.show_result("Out of time" if late else "No match", hint=hint, judged=judged)
            self.keep_replay()
        self._chosen = []

    def _choose(self, choice: Choice) -> Flow[None]:
        stage, flip = self.stage, self.stage.scene.flip
        headline = f"{stage.names[choice.seat]}: {action_words(choice.call)}!"
        hint = f"Show the {'two' if choice.call == FLIP_FLAP else 'three'} cards that match"
        numbers = {card.number for card in self.game.laid}
        while True:
            until_s = stage.now_s + stage.settings.durations.show_cards_s
            stage.show("choosing", headline, hint=hint, until_s=until_s, flip=flip, choice=choice)
            while self.pause.fault is None:  # any other pause waits, or it would buy time to think
                if stage.now_s >= until_s or len(self._chosen) == choice.count:
                    return
                message = yield until_s
                if isinstance(message, Choose) and message.number in self._chosen:
                    self._chosen.remove(message.number)
                elif isinstance(message, Choose) and message.number in numbers:
                    self._chosen.append(message.number)
            yield from self.waiting.pause_if_wanted()

    def _judged(self, number: int, seat: int, call: str, result: CallResult) -> CallJudged:
        shown = {card.number: card.face for card in self.game.laid if card.number in self._chosen}
        judged = CallJudged(self.stage.now_s, number, seat, call, tuple(shown.values()), result, tuple(shown))
        self.scores.add_call(judged, self.game.racers)
        self.stage.emit(judged)
        return judged
