"""Who plays in `flipper demo`, and under which settings. It is the same in the window and headless."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from flipper.events import ACTIONS, CALLS, CLAP, Pixels
from flipper.profile import Profile
from flipper.settings.settings import Durations, GameName, Settings
from flipper.simulator.family import Family
from flipper.warmup.plans import Plan, teaching_plan, warm_up_plan

NAMES = ("Dad", "Jill", "Jack")
BRISK = Durations(party_s=50, open_round_s=2.4, pace_s=3.0)  # a short game, at the usual pace


@dataclass(frozen=True)
class Demo:
    game: GameName = "birds"
    seed: int = 0
    sight: bool = True  # whether the camera's models can be had
    deck: Sequence[Pixels] = ()  # for the printed deck: a picture of each card

    @property
    def names(self) -> tuple[str, ...]:
        return NAMES

    def family(self) -> Family:
        """They sit at a laptop. Where nobody can see them, each has a microphone, as the manual advises."""
        seating: Callable[..., Family] = Family
        if self.deck:
            from flipper.simulator.own_cards import CardPlayers  # the other games need not wait for OpenCV

            seating = partial(CardPlayers, self.deck)
        if self.sight:
            return seating(len(NAMES), self.seed, rig="stereo", at_home=True)
        return seating(len(NAMES), self.seed, size=None, rig="mics")

    @property
    def profile(self) -> Profile:
        """Before the warm-up."""
        plain = Profile.plain(len(NAMES))
        named = tuple(replace(player, name=name) for player, name in zip(plain.players, NAMES, strict=True))
        return replace(plain, players=named)

    @property
    def plan(self) -> Plan:
        """A warm-up of what this game needs."""
        actions = (CLAP,) if self.game == "flip-flap-flop" else ACTIONS
        calls = teaching_plan(self.profile, CALLS if self.game == "flip-flap-flop" else ())
        return Plan("warm_up", (*warm_up_plan(self.profile, actions).turns, *calls.turns))

    def settings(self, warmed_up: Profile) -> Settings:
        """Calls that the warm-up could not learn are made by hand."""
        hand_calls = self.game == "flip-flap-flop" and not set(CALLS) <= set(warmed_up.room.taught)
        return Settings(self.game, durations=BRISK, hand_calls=hand_calls, stays_quiet=False)
