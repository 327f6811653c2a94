"""How the simulated family plays by itself. They know what the screen shows and what they did, and nothing else."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from flipper.dealer.timing import LOCK_OUT_S
from flipper.events import ACTIONS, CLAP, FLIP_FLAP, FLIP_FLAP_FLOP, RAISE_HAND, SLAP, WHISTLE
from flipper.rules.cards import COSTUMES, needs_of
from flipper.rules.flip_flap_flop import CARDS_TO_SHOW
from flipper.simulator.acts import TALK, reaction_s, until_next_s
from flipper.simulator.family import Family
from flipper.table.commands import Choose, Command, Start
from flipper.table.view import CardView, FlipView, TableView

if TYPE_CHECKING:
    from flipper.warmup.live_host import WarmUpView

NOTICE_S = 0.32  # from deciding to act until the sound: the hand has to swing
# All of these are chosen to make a game worth watching. None is measured.
MOST_LAPSE_S = 0.55  # how long anyone's mind may have wandered at a reveal
FOOLED, MUDDLED, FROZEN = 0.3, 0.04, 0.08  # the chances of falling for a costume, of any slip, and of doing nothing
SEARCH_S = 0.6  # the longest that a match takes to find
SHARP_EYED = 0.5  # the chance that a set falls to the best of the family, which keeps the game short
JOINS_IN, JOINS_AFTER_S = 0.12, 0.25  # the chance that another player calls too, and how much later on average
LOOKS_FOR_A_PAIR = 3  # they hunt for sets, and settle for a pair only after so many looks
READ_S = 1.0  # before they answer a screen
TRY_AGAIN_S = 6.0  # when the dealer has missed a signal
CARD_S = 0.5  # to show each card
_BY_HAND = {FLIP_FLAP: CLAP, FLIP_FLAP_FLOP: SLAP}


def play_along(
    family: Family, look: "Callable[[], TableView | WarmUpView | None]", send: Callable[[Command], object] | None = None
) -> None:
    """From now on the family answers the warm-up, starts the game and races.

    `look` gives the view that is on the screen. `send` is their keyboard, for showing cards.
    They never start a rematch.
    """
    players = _Players(family, send)
    family.on_read = lambda: players.see(look())


class _Players:
    def __init__(self, family: Family, send: Callable[[Command], object] | None) -> None:
        self._family, self._send = family, send
        self._rng = np.random.default_rng([family.seed, 1])
        self._sharp_eyed = int(self._rng.integers(family.seats))
        self._asked = False
        self._scene: object = None  # what they last reacted to
        self._plans: dict[int, tuple[float, list[str]]] = {}  # by seat: when it acts next, and all it means to do
        self._memory: dict[int | None, str | None] = {}  # by number: the faces, as last seen
        self._looks = 0  # at the centre, since the last call
        self._signalled_s = -TRY_AGAIN_S

    @property
    def _soonest_s(self) -> float:
        return self._family.reached_s + NOTICE_S

    def see(self, view: "TableView | WarmUpView | None") -> None:
        if isinstance(view, TableView):
            self._play(self._family.handle_cards(view, self._send) if self._send else view)
        elif view is not None:
            self._warm_up(view)

    def _warm_up(self, view: "WarmUpView") -> None:
        family, turn, asked = self._family, view.turn, self._asked
        self._asked = view.phase == "go"
        if turn and self._asked and not asked:
            if turn.stand_in:
                family.stand_ins.setdefault((turn.seat, turn.action), "tweet" if turn.action == WHISTLE else "boo")
            if turn.pitch and not view.takes:
                family.change_whistle(turn.seat, higher=turn.pitch == "high")
            family.do(self._soonest_s + self._rng.uniform(0.05, 0.15), turn.seat, turn.action)

    def _play(self, view: TableView) -> None:
        if view.phase == "flip" and view.flip and self._family.reached_s >= view.flip.reveal_s:
            if self._is_new(view):
                self._plans = {}
                self._read_cards(view, view.flip)
            self._carry_on(view.flip.needs)
        elif view.phase == "choosing" and view.choice and self._send:
            chosen = sum(card.chosen for card in view.centre)
            recalled = [replace(card, face=self._memory.get(card.number)) for card in view.centre]
            numbers = _match(recalled, view.choice.call)
            if chosen < len(numbers) and view.now_s > view.since_s + CARD_S * (chosen + 1):
                self._send(Choose(numbers[chosen]))
        elif view.phase in ("ready", "paused") and view.now_s > view.since_s + READ_S:
            self._signal()
        elif view.phase == "over" and view.over and self._is_new(view):
            for seat in view.over.champions:
                self._family.do(self._soonest_s, seat, TALK)

    def _is_new(self, view: TableView) -> bool:
        scene, self._scene = self._scene, (view.phase, view.since_s)
        return scene != self._scene

    def _read_cards(self, view: TableView, flip: FlipView) -> None:
        rng = self._rng
        if flip.cards:
            for seat in flip.racers:
                plan, lapse_s = self._race_plan(flip, view), rng.uniform(0, MOST_LAPSE_S)
                self._plans[seat] = (flip.reveal_s + reaction_s(rng) + lapse_s, plan)
        elif flip.racers and (call := self._call_for(view)):
            sharp = call == FLIP_FLAP_FLOP and self._sharp_eyed in flip.racers and rng.random() < SHARP_EYED
            finder = self._sharp_eyed if sharp else rng.choice(flip.racers)
            found_s = flip.reveal_s + reaction_s(rng) + rng.uniform(0, SEARCH_S)
            for seat in flip.racers:
                if seat == finder or rng.random() < JOINS_IN:
                    later_s = 0.0 if seat == finder else rng.exponential(JOINS_AFTER_S)
                    self._plans[seat] = (found_s + later_s, [_BY_HAND[call] if view.settings.hand_calls else call])

    def _race_plan(self, flip: FlipView, view: TableView) -> list[str]:
        faces = [card.face for card in flip.cards if card.face]
        needs = needs_of(faces, view.wilds)
        if not needs or (self._rng.random() < FROZEN and not flip.slap_off):
            return []
        slips = [COSTUMES[face] for face in faces if face in COSTUMES and self._rng.random() < FOOLED]
        slips += [ACTIONS[self._rng.integers(len(ACTIONS))]] if self._rng.random() < MUDDLED else []
        wrong = [action for action in slips if action not in needs]
        return [*wrong[:1], *(needs[i] for i in self._rng.permutation(len(needs)))]

    def _call_for(self, view: TableView) -> str | None:
        self._memory = {card.number: card.face for card in view.centre}
        self._looks += 1
        for call in (FLIP_FLAP_FLOP, FLIP_FLAP) if self._looks >= LOOKS_FOR_A_PAIR else (FLIP_FLAP_FLOP,):
            if _match(view.centre, call):
                self._looks = 0
                return call
        return None

    def _carry_on(self, needs: Sequence[str]) -> None:
        """Each act is begun only when it is due, so those who are beaten stop."""
        for seat, (t, plan) in self._plans.items():
            if plan and t <= self._soonest_s + 0.04:
                action, *rest = plan
                act = self._family.do(max(t, self._soonest_s), seat, action)
                rueful_s = 0.0 if action in needs else LOCK_OUT_S
                self._plans[seat] = (act.t + until_next_s(self._rng, act) + rueful_s, rest)

    def _signal(self) -> None:
        """A held hand, or where there is no camera a clap and then a slap. With no devices, a key."""
        family, t = self._family, self._soonest_s
        if self._send and not (family.has_sound or family.has_picture):
            self._send(Start())
        elif t >= self._signalled_s + TRY_AGAIN_S:
            self._signalled_s, seat = t, int(self._rng.integers(family.seats))
            for after_s, action in ((0, RAISE_HAND),) if family.has_picture else ((0, CLAP), (1.5, SLAP)):
                family.do(t + after_s, seat, action)


def _match(cards: Sequence[CardView], call: str) -> list[int]:
    """The numbers of some cards that would bear out the call, or none. A pair must lie in the centre."""
    usable = [card for card in cards if card.face and (call == FLIP_FLAP_FLOP or card.seat is None)]
    for face, count in Counter(card.face for card in usable).most_common(1):
        if count >= CARDS_TO_SHOW[call]:
            return [card.number for card in usable if card.face == face and card.number][: CARDS_TO_SHOW[call]]
    return []
