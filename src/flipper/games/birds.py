"""The host of Birds, Bugs and Beans."""

from functools import partial

from flipper.events import ACTIONS
from flipper.profile import Profile
from flipper.rules.birds import Birds
from flipper.rules.common import Game, Outcome
from flipper.settings.settings import Settings, known_wilds
from flipper.table.flips import Flip
from flipper.table.host import Host
from flipper.table.stage import Flow, Stage
from flipper.table.view import Board, CardView


def time_left_s(game: Birds, stage: Stage) -> float | None:
    if game.ending != "party":
        return None
    return 0.0 if game.time_up else max(0.0, stage.settings.durations.party_s - stage.played_s)


class BirdsHost(Host):
    game: Birds

    @staticmethod
    def listen_for(settings: Settings, profile: Profile) -> tuple[str, ...]:
        # All that the dealer might pick, so that a rematch needs no new engine.
        spare = known_wilds(profile).values() if settings.dealer_wilds else ()
        return (*ACTIONS, *sorted({*settings.wilds.values(), *spare}))

    def begin(self, game: Game | None) -> None:
        stage = self.stage
        if not isinstance(game, Birds):
            wilds = stage.settings.pick_wilds(stage.profile, stage.luck)
            seed = stage.luck.getrandbits(32)
            game = Birds.new(stage.profile.seats, seed, stage.settings.ending, wilds, stage.settings.hands_only)
        self.game = game
        self._before_flip: Birds | None = None  # on show if a pause withdraws the flip unseen

    def play(self) -> Flow[Outcome]:
        while True:
            tied = self.game.tied
            self._mind_the_clock()
            if self.game.outcome:
                return self.game.outcome
            if self.game.tied != tied:
                yield from self._announce_tie()
            self._before_flip, game = self.game, self.game.flip()
            cards = tuple(CardView(face, seat, fresh=True) for seat, face in game.showing)
            verdict = yield from self.flipping.play_flip(Flip(cards, game.needs, game.racers), partial(self._lay, game))
            self._before_flip = None
            if verdict and verdict.why != "nobody":
                win = yield from self.disputes.settle(verdict)
                self._mind_the_clock()
                self.game = self.game.award(*win.seats)
                awards = self.award(win, self.game.gains_since(game), game.racers, [face for _, face in game.showing])
                self.save(self.game)
                yield from self.show_award(awards, then_call=not self.game.outcome and self.game.tied == game.tied)
                if self.game.tied != game.tied:
                    yield from self._announce_tie()
                continue
            if verdict:
                yield from self.flipping.show_pile_rides()
            if not game.needs and not any(game.stacks):
                yield from self.waiting.let_it_be_seen()
            self.game = game.ride()
            if game.needs:
                self.save(self.game)
            if not self.game.pile:
                self.announcer.sound("deal")
                yield from self.waiting.show_result("No cards left, so the pile is dealt again", flip=None)

    def take_back(self, seat: int | None) -> None:
        self.game = self.game.undo().ride() if seat is None else self.game.overrule(seat)
        self._before_flip = None
        self.save(self.game)

    def takers(self) -> tuple[int, ...]:
        return () if self.game.outcome or self.game.tied else self.game.still_in

    def hand_over(self, giver: int, taker: int, cards: int) -> None:
        self.game = (self._before_flip or self.game).ride().hand_over(giver, taker, cards)
        self._before_flip = None
        self.save(self.game)

    def board(self) -> Board:
        flip = self.stage.scene.flip
        game = self._before_flip if self._before_flip and flip is None else self.game
        middle = game.pile[: len(game.pile) - len(flip.cards)] if flip and not flip.slap_off else game.pile
        seats = (
            self.seat(seat, cards=count, stack=count, out=seat in game.out) for seat, count in enumerate(game.counts)
        )
        return Board(
            tuple(seats), middle, wilds=game.wilds, time_left_s=time_left_s(self.game, self.stage), tie_break=game.tied
        )

    def _lay(self, game: Birds) -> None:
        self.game = game

    def _mind_the_clock(self) -> None:
        if time_left_s(self.game, self.stage) == 0 and not self.game.outcome:
            self.game = self.game.call_time()

    def _announce_tie(self) -> Flow[None]:
        self.races.clear()
        self.announcer.sound("photo_finish", line="tie")
        yield from self.waiting.show_result(
            "A tie!", hint=f"{self.stage.named(self.game.tied)} race for one more", flip=None
        )
