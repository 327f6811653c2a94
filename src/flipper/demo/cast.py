"""Who plays in `flipper demo`, and under which settings. It is the same in the window and headless."""

from dataclasses import dataclass, replace

from flipper.calibration.plans import Plan, Turn, teaching_plan
from flipper.demo.family import Family
from flipper.events import ACTIONS, CALLS, HAND_ACTIONS, SLAP
from flipper.profile import Profile
from flipper.table.settings import Durations, GameName, Settings

NAMES = ("Dad", "Jill", "Jack")
TAKES = 2  # fewer than a real warm-up asks for, to get on with the game
BRISK = Durations(party_s=50, plain_flip_s=1.0, race_s=3.0, result_s=1.8, open_round_s=3.0, most_wait_s=1.0)


@dataclass(frozen=True)
class Demo:
    game: GameName = "birds"
    seed: int = 0
    sight: bool = True  # whether the camera's models can be had

    @property
    def names(self) -> tuple[str, ...]:
        return NAMES

    def family(self) -> Family:
        """They sit at a laptop. Where nobody can see them, each has a microphone, as the manual advises."""
        return (
            Family(len(NAMES), self.seed, rig="stereo")
            if self.sight
            else Family(len(NAMES), self.seed, size=None, rig="mics")
        )

    @property
    def profile(self) -> Profile:
        """Before the warm-up."""
        plain = Profile.plain(len(NAMES))
        named = tuple(replace(player, name=name) for player, name in zip(plain.players, NAMES, strict=True))
        return replace(plain, players=named)

    @property
    def plan(self) -> Plan:
        """A short warm-up of what this game needs."""
        actions = ACTIONS if self.game == "birds" else HAND_ACTIONS
        turns = [Turn(seat, action, 1 if action == SLAP else TAKES) for action in actions for seat in range(len(NAMES))]
        calls = teaching_plan(self.profile, () if self.game == "birds" else CALLS)
        return Plan("warm_up", (*turns, *calls.turns), calls.most_s)

    def settings(self, warmed_up: Profile) -> Settings:
        """Calls that the warm-up could not learn are made by hand."""
        hand_calls = self.game == "flip-flap-flop" and not set(CALLS) <= set(warmed_up.room.taught)
        return Settings(self.game, durations=BRISK, hand_calls=hand_calls)
