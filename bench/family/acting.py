"""A player's habits: what they do before, in and after a race. Every chance and time is an assumption."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from bench.family.arms import FIST, OTHER, Arms
from bench.family.bodies import Body
from bench.family.card_hands import CardHands
from bench.family.channel import Channel
from bench.family.expressions import Mouth, face
from bench.family.geometry import Array, Y, turn
from bench.family.rooms import Seat
from bench.family.skeleton import SIDES, Poses
from flipper.events import CLAP, HAND_ACTIONS, RAISE_HAND, SLAP
from flipper.simulator.acts import BY_HAND, FEINT, GATHER, TOSS, WITH_CARDS, Act

Habits = Mapping[str, float]  # the chance of each, in each race. A warm-up has none

LIVELY: Habits = {
    "poised": 0.35,  # the hands wait in the air, and strike with no wind-up
    "lap": 0.1,  # they wait in the lap
    "chin": 0.12,  # one props the chin
    "drums": 0.1,  # with the fingers, while waiting
    "reach": 0.25,  # slaps the middle of the table
    "two_handed": 0.15,  # slaps with both
    "overarm": 0.12,  # slaps from high up
    "lunge": 0.45,  # throws the whole body forward
    "pursed": 0.2,  # waits with the lips ready
    "fidget": 0.3,  # a free hand goes to the head, and the head turns
    "gestures": 0.2,  # points, waves, or rubs the hands
    "stands": 0.06,  # half rises afterwards, and drops back
    "cheer": 0.4,  # throws the arms up afterwards, and laughs
}
RESTLESS: Habits = {
    **LIVELY,
    "folded": 0.2,  # waits with the arms folded
    "crosses": 0.25,  # slaps on the other side of the body
    "bounces": 0.25,  # jigs up and down throughout
    "shields": 0.2,  # cups a hand beside the mouth to whistle or toot
    "rocks": 0.2,  # sways from side to side
    "crowds": 0.25,  # leans far over towards a neighbour
}
# No network is trained on these, so that a track can show how sight takes what it has never seen.
UNTRAINED: Habits = {
    "stretches": 0.25,  # waits with both hands at the head
    "flaps": 0.3,  # shakes both hands in the air while waiting
    "slouches": 0.3,  # waits leaning back
    "nods": 0.3,  # throughout
    "snatches": 0.4,  # pulls the hands back to the chest straight after a stroke
}


def _free_s(act: Act) -> float:
    """When the hands can begin on something else."""
    return act.t + (act.lasts_s if act.action in WITH_CARDS and act.action != TOSS else 0.03)


class Player:
    def __init__(self, rng: np.random.Generator, body: Body, seat: Seat, habits: Habits) -> None:
        self.rng, self.body, self.seat, self.habits = rng, body, seat, habits
        self.arms, self.mouth = Arms(rng, body, seat), Mouth(rng)
        self._gaze = np.array([seat.to_screen, rng.uniform(-4, 10), rng.normal(0, 3)])
        self._sway = rng.uniform([0.1, 0], [1.0, 2 * np.pi], (3, 12, 2))  # hertz and phase
        self._restlessness = rng.uniform(0.2, 1.5) * bool(habits)
        self.rehearse([], [])

    def rehearse(self, acts: Sequence[Act], reveals: Sequence[float]) -> None:
        """Takes this player's acts, in order. With no reveals, each stands alone, as in a warm-up."""
        self._swaying = self._restlessness * bool(reveals or not acts)
        self.arms.begin()
        self.mouth.begin()
        self._head, self._hop = Channel(self._gaze), Channel(np.zeros(3))
        self.habits_by_race: list[list[str]] = []
        for act in acts if not reveals else ():
            self.race([act], act.t - 0.9, ())
        for reveal, following in zip(reveals, [*reveals[1:], np.inf], strict=False):
            self.habits_by_race.append([name for name, chance in self.habits.items() if self.rng.random() < chance])
            self.race([act for act in acts if reveal <= act.t < following], reveal, self.habits_by_race[-1])

    def race(self, acts: Sequence[Act], reveal: float, habits: Sequence[str]) -> float:
        """Returns when the player is at rest again."""
        draw, arms = self.rng.uniform, self.arms
        self._wait(reveal, habits, hands_free=not any(act.action in BY_HAND for act in acts))
        raced = [act for act in acts if act.action not in WITH_CARDS]
        afterwards = [act for act in acts if raced and act.t > raced[-1].t]  # a cheer comes before the gathering
        acts = acts[: len(acts) - len(afterwards)]
        last: Act | None = None
        for act in acts:
            if "lunge" in habits and raced and act is raced[0]:
                lunge = arms.upright + [draw(6, 22), draw(-9, 9), draw(-10, 10)]
                arms.lean.go(act.t - draw(0.25, 0.4), act.t + 0.05, lunge)
            if act.action in WITH_CARDS:
                self._with_cards(act, last, habits)
                last = act
            elif act.action in BY_HAND:
                self._by_hand(act, last, reveal, habits)
                last = act
            else:
                self.mouth.sound(act)
                if "shields" in habits and not (last and act.t - last.t < 0.4):
                    arms.channels[OTHER[arms.strong]].go(act.t - 0.35, act.t - 0.05, arms.at_head(OTHER[arms.strong]))
        ends_s = (act.t + act.lasts_s * (act.action not in HAND_ACTIONS) for act in acts)
        done_s = max(ends_s, default=reveal + 1) + draw(0.2, 0.45)
        if "cheer" in habits and raced:
            done_s = self._cheer(done_s)
        if "stands" in habits:
            self._hop.go(done_s, done_s + draw(0.3, 0.5), np.array([0, 0, draw(0.08, 0.3)]))
            self._hop.go(done_s + 0.6, (done_s := done_s + draw(0.78, 1.0)), np.zeros(3), power=1.5)
        back_s = done_s + draw(0.3, 0.6)
        arms.both(done_s, back_s, arms.resting)
        arms.lean.go(done_s, done_s + 0.55, arms.upright)
        self._head.go(done_s, back_s, self._gaze)
        self._hop.go(done_s, back_s, np.zeros(3))
        for act in afterwards:
            self._with_cards(act, last, habits)
            last, back_s = act, max(back_s, act.t + act.lasts_s + 0.5)
        return back_s

    def look_round(self, t: float, most: float = 35) -> None:
        draw = self.rng.uniform
        self._head.go(t, t + draw(0.25, 0.6), self._gaze + [draw(-most, most), draw(-10, 18), draw(-10, 10)])

    def _wait(self, reveal: float, habits: Sequence[str], hands_free: bool) -> None:
        rng, draw, arms = self.rng, self.rng.uniform, self.arms
        start_s, side = reveal - draw(0.9, 1.2), str(rng.choice(list(SIDES)))
        if "pursed" in habits:
            self.mouth.purse(start_s)
        elif self.habits_by_race:
            self.mouth.wear(start_s, face(smile=draw(0, 0.5)) if rng.random() < 0.7 else 0.6 * self.mouth.grimace())
        waits = {"poised": arms.hovering(), "lap": arms.in_lap, "folded": arms.folded, "stretches": arms.at_head}
        for habit in [habit for habit in waits if habit in habits][-1:]:
            arms.both(start_s, start_s + draw(0.35, 0.6), waits[habit])
        if "crowds" in habits or "slouches" in habits:
            lean = [-16, 0, 0] if "slouches" in habits else [draw(0, 10), rng.choice([-1, 1]) * draw(10, 22), 0]
            arms.lean.go(start_s, start_s + draw(0.4, 1.2), arms.upright + lean)
        for beat, t in enumerate(np.arange(start_s, reveal + 1, 0.2) if "nods" in habits else ()):
            self._head.go(t, t + 0.2, self._gaze + [0, 9 * (-1) ** beat, 0])
        if "flaps" in habits:
            arms.flap(start_s, reveal + 0.2)
        elif "chin" in habits:
            arms.channels[side].go(start_s, start_s + 0.5, arms.at_chin(side))
        elif "drums" in habits:
            arms.drum(start_s, reveal + 0.2)
        if "gestures" in habits and rng.random() < 0.3:
            arms.clasp(start_s, rubs=rng.random() < 0.5)
        elif "gestures" in habits:
            arms.gesture(start_s + hands_free * draw(0, 1.2), reveal + (1.2 if hands_free else -0.1))
        if "fidget" in habits:
            self.look_round(t := reveal + draw(-0.7, 0.4))
            if hands_free:
                arms.channels[side].go(t, t + 0.45, arms.at_head(side))
                arms.channels[side].go(t + 0.8, t + draw(1.1, 1.3), arms.resting(side))
        self._hop.go(start_s, start_s + 0.3, np.array(["bounces" in habits, "rocks" in habits, 0], float))

    def _by_hand(self, act: Act, last: Act | None, reveal: float, habits: Sequence[str]) -> None:
        rng, arms = self.rng, self.arms
        free_s = _free_s(last) if last else reveal
        again = bool(last and last.action == act.action and act.t - last.t < 0.35)
        small = again or act.t - free_s < 0.25 or ("poised" in habits and rng.random() < 0.8)
        short_m = rng.uniform(0.035, 0.08) * (act.action == FEINT)
        if act.action == SLAP or (act.action == FEINT and rng.random() < 0.3):
            arms.slap(act.t, free_s, small, habits, short_m, again and not short_m)
        elif act.action in (CLAP, FEINT):
            arms.clap(act.t, free_s, small, short_m, again and not short_m)
        elif act.action == RAISE_HAND:
            arms.channels[arms.strong].go(act.t - 0.4, act.t, arms.aloft(arms.strong))
        if "snatches" in habits and act.action in HAND_ACTIONS:
            arms.both(act.t + 0.03, act.t + 0.22, arms.folded)

    @cached_property
    def _cards(self) -> CardHands:
        return CardHands(self.rng, self.arms)

    def _with_cards(self, act: Act, last: Act | None, habits: Sequence[str]) -> None:
        free_s = _free_s(last) if last else -np.inf
        if act.action == TOSS:
            self._cards.toss(act.t, free_s, "poised" in habits)
        else:
            (self._cards.gather if act.action == GATHER else self._cards.square)(act.t, act.lasts_s, free_s)

    def _cheer(self, t: float) -> float:
        rng, arms = self.rng, self.arms
        curl = rng.choice([0, 25, FIST])
        for side in list(SIDES) if rng.random() < 0.75 else [arms.strong]:
            arms.channels[side].go(t, t + rng.uniform(0.22, 0.4), up := arms.aloft(side, curl))
            if curl == FIST:
                arms.channels[side].go(t + 0.4, t + 0.58, up - 0.12 * np.eye(10)[1])
        self.mouth.wear(t + 0.1, face(jaw=rng.uniform(0.1, 0.5), smile=0.8), 0.2)
        self.mouth.wear(t + 0.8, face(smile=0.3))
        return t + rng.uniform(0.55, 0.75)

    def poses(self, times_s: Array) -> Poses:
        facing, size = turn(Y, self.seat.yaw), self.body.size
        waves = np.sin(2 * np.pi * self._sway[..., 0] * times_s[:, None, None] + self._sway[..., 1])
        sway = self._swaying * waves.mean(axis=1)
        bouncing, rocking, risen_m = self._hop.at(times_s).T
        hop = (0.025 * size * bouncing * np.abs(np.sin(8 * times_s)) + risen_m)[:, None] * Y
        lean = self.arms.lean.at(times_s) + 2 * sway[:, :3] + np.outer(rocking * np.sin(5 * times_s), [0, 11, 0])
        hands = {}
        for index, (side, channel) in enumerate(self.arms.channels.items()):
            own = channel.at(times_s)
            in_air = np.clip(20 * (own[:, 1:2] - self.seat.table_m - 0.05), 0, 1)
            own[:, :3] += in_air * (0.012 * sway[:, 6:9] + 0.003 * sway[:, 9:12] * (-1) ** index + hop)
            lifted_m = np.clip(own[:, 1:2] - self.arms.low_m - 0.04, 0, 0.4)  # such a hand goes along with the body
            own[:, [2, 0]] += 1.3 * lifted_m * np.tan(np.radians(0.8 * lean[:, :2].clip(-30, 35)))
            turned = (own[:, :9].reshape(-1, 3, 3) @ facing.T).reshape(-1, 9)
            turned[:, :3] += self.seat.hips * [1, 0, 1]
            hands[side] = np.hstack([turned, own[:, 9:]])
        head = self._head.at(times_s) + 5 * sway[:, 3:6]
        return Poses(self.seat.hips + hop, facing, self.seat.seated, hands, self.mouth.channel.at(times_s), lean, head)
