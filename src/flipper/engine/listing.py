"""Takes each sound and movement by itself, outside any race: for `detect`, the menus and Tuning."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from flipper.engine.senses import Senses
from flipper.events import ACTIONS, MOST_SEATS, RAISE_HAND, Deed, Evidence, Forming, Gesture, Press, Sound, Try
from flipper.fusion.dials import deed_of
from flipper.fusion.parameters import Parameters
from flipper.fusion.tries import MOMENT_S, REACH_S, is_echo, try_of_movement, try_of_sound
from flipper.profile import Profile

Clue = Sound | Gesture | Forming | Press
KEPT_TRIES = 64


class Listing:
    def __init__(self, senses: Senses, actions: tuple[str, ...], parameters: Parameters) -> None:
        self.by_lips = (
            False  # whether pursed lips with a mere breath, or no sound, are tries, as where a race wants them
        )
        self._senses, self._actions, self._parameters = senses, actions, parameters
        self._waiting: list[Clue] = []
        self._recent: deque[Try] = deque(maxlen=MOST_SEATS)
        self._tries: deque[Try] = deque(maxlen=KEPT_TRIES)

    def new_tries(self) -> list[Try]:
        """Those since the last call, whether they counted or not."""
        tries = list(self._tries)
        self._tries.clear()
        return tries

    def deeds(self, found: Iterable[Evidence], profile: Profile, *, ended: bool) -> list[Deed]:
        """Each clue waits until the other sense has had its say."""
        new = (one for one in found if isinstance(one, Clue) and (self.by_lips or not isinstance(one, Forming)))
        clues, self._waiting, deeds = [*self._waiting, *new], [], []
        for clue in clues:
            if not (ended or self._is_ripe(clue)):
                self._waiting.append(clue)
            elif deed := self._deed(clue, profile):
                deeds.append(deed)
        return sorted(deeds, key=lambda deed: deed.t)

    def _is_ripe(self, clue: Clue) -> bool:
        senses = self._senses
        if isinstance(clue, Sound):
            return senses.seen_until_s() > clue.t + MOMENT_S / 2
        return isinstance(clue, Press) or senses.heard_until_s(ACTIONS) > clue.t - senses.lag_s + REACH_S[type(clue)][1]

    def _deed(self, clue: Clue, profile: Profile) -> Deed | None:
        if isinstance(clue, Press):
            return Deed(clue.t, clue.seat, clue.action)
        if not isinstance(clue, Sound):
            clue = replace(clue, t=clue.t - self._senses.lag_s)
        if isinstance(clue, Gesture) and RAISE_HAND in clue.chances:
            return Deed(clue.t, clue.seat, RAISE_HAND, clue.chances[RAISE_HAND])
        if (tried := self._try(clue, profile)) is None:
            return None
        self._recent.append(tried)
        self._tries.append(tried)
        return deed_of(tried, profile)

    def _try(self, clue: Sound | Gesture | Forming, profile: Profile) -> Try | None:
        clues = self._senses.clues(clue.t, clue.t)
        if not isinstance(clue, Sound):
            return try_of_movement(clue, clues, profile, self._actions, self._parameters)
        tried = try_of_sound(clue, clues, profile, self._actions, self._parameters, blows=self.by_lips)
        return None if tried is None or any(is_echo(clue, tried, earlier) for earlier in self._recent) else tried
