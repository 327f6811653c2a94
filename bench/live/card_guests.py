"""The same family with real cards. They flip at their own pace, and after the start they touch no key."""

import time
from collections import Counter
from statistics import median
from typing import Any

import pygame

from bench.family.scripts import Json, card_race, deal_needs, truth_of
from bench.live.clips import HELD_S, SEATS
from bench.live.guests import HOLD_S, READ_S, Guests
from bench.live.moves import BEFORE_S
from flipper.events import RAISE_HAND, Verdict
from flipper.simulator.acts import GATHER, SQUARE, TOSS, Act
from flipper.table.happenings import Awarded, GameOver
from flipper.table.view import TableView
from flipper.ui.own_cards.set_up import SetUpScreen

CLIPS_APART_S = 0.55  # one player's two actions, so that each clip shows its contact
LOOK_S, NO_RULING_S = 1.8, 4.0  # before they flip again
ANSWER_S = 7.0  # before they try a signal again


class CardGuests(Guests):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._flips: list[Json] = []  # each one's truth, and what the dealer made of it
        self._free_s = self._signalled_s = 0.0
        self._step: object = None  # of a signal, the latest that was taken

    def figures(self) -> dict[str, Any]:
        races, plain = ([flip for flip in self._flips if bool(flip["needs"]) == kind] for kind in (True, False))
        ruled = [flip for flip in races if "said" in flip]
        delays_s = [flip["ruled_s"] - flip["finish"] for flip in ruled if flip["finish"]]
        return {
            **self._moments,
            **self._piles,
            "races": len(races),
            "races_ruled": len(ruled),
            "needs_right": sum(Counter(flip["said"].needs) == Counter(flip["needs"]) for flip in ruled),
            "slap_offs": len(self._racers.races),
            "two_readings": sum(bool(flip["said"].readings) for flip in ruled),
            "plain_flips": len(plain),
            "plain_ruled": sum("said" in flip for flip in plain),
            "ruling_p50_ms": round(1000 * median(delays_s)) if delays_s else None,
        }

    def hear(self, event: object) -> None:
        if isinstance(event, Verdict) and event.needs and event.why != "nobody" and self._flips:
            self._flips[-1] |= {"said": event, "ruled_s": time.monotonic()}
        elif isinstance(event, Awarded) and self._flips:
            if event.how != "shared":
                first = self._racers.races[-1].first if event.how == "slap_off" else self._flips[-1]["winner"]
                self._piles["piles_right" if event.seat == first else "piles_wrong"] += 1
            at_s = time.monotonic() + 1.0
            self._room.order(event.seat, GATHER, at_s, HELD_S[GATHER])
            self._room.order(event.seat, SQUARE, at_s + 1.3, HELD_S[SQUARE])
            self._free_s = at_s + 2.2
        elif isinstance(event, GameOver):
            super().hear(event)

    def _sit_down(self) -> None:
        self.app.evening.options.choose(game="any-deck")
        super()._sit_down()

    def _choose(self) -> None:
        screen, view = self.app.screen, self.app.snapshot.view
        if isinstance(screen, SetUpScreen) and screen.age_s > READ_S:
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0))
        elif not (isinstance(view, TableView) and (view.readings or (view.phase == "paused" and self._has_had_enough))):
            super()._choose()

    @property
    def _has_had_enough(self) -> bool:
        return self._played_s > self._party_s

    def _play(self, view: TableView, step_s: float) -> None:
        self._racers.see(view, self._family.reached_s)  # a slap-off
        self._played_s += step_s * bool(self._flips)
        if view.readings:
            true = [at for at, one in enumerate(view.readings) if one.winner == self._flips[-1]["winner"]]
            if true and not self.app.sound.quiet_in_s:
                self._signal(self.app.screen.controls.options[true[0]].label)
        elif view.phase == "paused" and self._has_had_enough:
            self._signal("End the game")
        elif view.phase == "flip" and not view.photo_finish and time.monotonic() > self._free_s:
            self._signal(None) if self._has_had_enough else self._flip()

    def _signal(self, label: str | None) -> None:
        """Marks that option, if there is one to mark, and holds up a hand."""
        now_s, choosing = time.monotonic(), self.app.screen.controls.choosing
        marks = [action for action, option in choosing.shown.items() if option.label == label]
        if self.app.sound.quiet_in_s or (label and not marks):
            return
        marked = not label or choosing.marked is choosing.shown[marks[0]]
        step = (label, marked)
        if step != self._step or now_s > self._signalled_s + (ANSWER_S if marked else READ_S):
            self._step, self._signalled_s, self._hands = step, now_s, self._hands + 1
            move = (RAISE_HAND, now_s + 2 * BEFORE_S, HOLD_S) if marked else (marks[0], now_s + 3 * BEFORE_S)
            self._room.order(self._hands % SEATS, *move)

    def _flip(self) -> None:
        rng, room = self._rng, self._room
        tosses_s = time.monotonic() + BEFORE_S + rng.uniform(0.05, 0.3, SEATS)
        needs = deal_needs(rng, SEATS) if rng.random() < 0.5 else []
        acts: list[Act] = []
        for act in sorted(card_race(rng, SEATS, float(tosses_s.max()), needs) if needs else (), key=lambda act: act.t):
            t = max([act.t, *(earlier.t + CLIPS_APART_S for earlier in acts if earlier.seat == act.seat)])
            acts.append(Act(t, act.seat, act.action, act.lasts_s))
        for seat, t in enumerate(tosses_s):
            room.order(seat, TOSS, t, HELD_S[TOSS])
        for act in acts:
            room.order(act.seat, act.action, act.t, act.lasts_s)
            self._racers.busy_until_s[act.seat] = act.t
        self._flips.append(truth_of(acts, needs, float("inf")))
        self._free_s = max([*tosses_s, *(act.t for act in acts)]) + (NO_RULING_S if needs else LOOK_S)
