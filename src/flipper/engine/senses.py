"""Runs hearing and sight step by step, and keeps what they found."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from flipper.engine.conditions import Conditions
from flipper.engine.evidence_store import KEPT_S, EvidenceStore
from flipper.engine.steps import Step
from flipper.events import (
    ACTIONS,
    CLAP,
    HAND_ACTIONS,
    RAISE_HAND,
    WHISTLE,
    Effort,
    Evidence,
    Forming,
    Frame,
    Gap,
    Gesture,
    Lips,
    Masked,
    Press,
    Sound,
    Unseen,
)
from flipper.flaws import Flaw
from flipper.fusion.channel_order import ChannelOrder
from flipper.fusion.clues import Clues, Floats
from flipper.fusion.lag_tracker import NO_LAG, Lag, LagTracker
from flipper.fusion.parameters import FITTED
from flipper.fusion.sight_likelihood import sight_ratios
from flipper.fusion.visibility import Noticing
from flipper.profile import Profile

if TYPE_CHECKING:
    from flipper.hearing.ear import Ear
    from flipper.sight.eye import Eye, Seen

CONTEXT_S = 0.7  # how far outside a stretch its evidence may lie: lips form early, and sounds ring on
STALLED_S = 0.25  # a sense that has had no input for this long holds nothing up
MUTED_S = 3.0  # of pure zeros, after which hands are judged by sight alone
SURE_SOUND = 0.9  # so likely to be a deed that sight should have seen somebody do it
SHOWN_WITHIN_S = 0.15
SURE_LAG = 0.98


class Look(NamedTuple):
    """What the eye made of one frame."""

    seen: "Sequence[Seen]"
    unripe: Sequence[Gesture]
    watermark_s: float


class Senses:
    def __init__(self, profile: Profile, ear: "Ear | None", eye: "Eye | None") -> None:
        self.ear, self.eye = ear, eye
        self.now_s = -math.inf
        self.conditions = Conditions()
        self.flaws: set[Flaw] = set()  # all that have been found. The ear and the eye give theirs among their evidence
        self._profile = profile
        self._store = EvidenceStore()
        self._lag = LagTracker(profile)
        self._noticing = {action: Noticing(profile.players, action) for action in ACTIONS}
        self._channels = ChannelOrder(profile.seats)
        self._unchecked: list[Sound] = []
        self._ignored: list[tuple[float, float]] = []
        self._looked: WeakKeyDictionary[Frame, Look] = WeakKeyDictionary()
        self._look = Look((), (), -math.inf)  # at the last frame of any step
        self._last_block_s = self._last_noise_s = self._last_frame_s = self._last_deaf_s = -math.inf

    @property
    def hearing(self) -> bool:
        return self.ear is not None and self.conditions.hearing

    @property
    def seeing(self) -> bool:
        return self.eye is not None and self.conditions.seeing

    @property
    def lag(self) -> Lag:
        """With a camera alone, or a microphone that has given nothing, the camera's clock is the only one."""
        return self._lag.lag if self.eye and self._last_noise_s > -math.inf else NO_LAG

    @property
    def lag_s(self) -> float:
        return self.lag.likely_s

    def ignore(self, start_s: float, end_s: float) -> None:
        self._ignored = [span for span in self._ignored if span[1] > self.now_s - KEPT_S] + [(start_s, end_s)]
        if self.ear:
            self.ear.note_speaker(start_s, end_s)

    def take(self, step: Step) -> list[Evidence]:
        """Returns what is new, with what was seen still on the camera's clock."""
        self.now_s = step.end_s
        found: list[Evidence | Flaw] = [*step.notes]
        if self.ear:
            if not self.hearing:
                found += self.ear.finish()
                self._last_deaf_s = self.now_s
            for block in step.blocks:
                found += self.ear.push(block)
                self._last_block_s = block.end_s
                self._last_noise_s = block.end_s if block.samples.any() else self._last_noise_s
        if self.eye:
            for frame, effort in step.frames:
                self._look = self.look(frame, effort)
                found += self._look.seen
                self._last_frame_s = frame.t
                self._lag.note_frame(frame.t)
            if not self.seeing or self.now_s - self._last_frame_s > STALLED_S:
                found += [Unseen(self.now_s - 2 * STALLED_S, self.now_s, seat) for seat in range(self._profile.seats)]
        return self._keep(found)

    def look(self, frame: Frame, effort: Effort) -> Look:
        """The eye looks at each frame only once, which may be before the frame's step."""
        assert self.eye
        if frame not in self._looked:
            self.eye.effort = effort
            self._looked[frame] = Look(self.eye.push(frame), self.eye.unripe, self.eye.watermark_s)
        return self._looked[frame]

    def finish(self) -> list[Evidence]:
        self._look = Look((), (), math.inf)
        return self._keep([*(self.ear.finish() if self.ear else ()), *(self.eye.finish() if self.eye else ())])

    def _keep(self, found: Collection[Evidence | Flaw]) -> list[Evidence]:
        self.flaws.update(item for item in found if isinstance(item, Flaw))
        kept = [item for item in found if not isinstance(item, Flaw) and self._is_play(item)]
        self._store.add(kept)
        self._store.forget(self.now_s)
        if self.hearing and self.eye:
            self._track_lag(kept)
        if self.hearing:
            self._cross_check([item for item in kept if isinstance(item, Sound)])
        return kept

    def _is_play(self, item: Evidence) -> bool:
        if isinstance(item, Sound):
            late_s = max(0.0, -self.lag_s)  # a microphone that is behind the camera is as far behind the speaker
            return not any(start_s <= item.t <= end_s + late_s for start_s, end_s in self._ignored)
        if isinstance(item, Gesture):
            return item.seat not in self.conditions.key_seats or RAISE_HAND in item.chances
        return not isinstance(item, Press) or 0 <= item.seat < self._profile.seats

    def _track_lag(self, found: list[Evidence]) -> None:
        noticing = self._noticing[CLAP], self._noticing[WHISTLE]
        told_until_s = min([self._watched_until_s(), *(one.t for one in self._look.unripe)])
        self._lag.note(found, self.heard_until_s(HAND_ACTIONS), told_until_s, noticing)
        self.flaws |= self._lag.flaws

    def _cross_check(self, sounds: list[Sound]) -> None:
        """Each sure sound shows how much sight notices, and whether the microphones still place the players rightly."""
        self._unchecked += [one for one in sounds if max(one.chances.values()) >= SURE_SOUND]
        while self._unchecked and self._unchecked[0].t + SHOWN_WITHIN_S < self.seen_until_s():
            sound = self._unchecked.pop(0)
            action = max(sound.chances, key=lambda name: sound.chances[name])
            ratios = self._seen_ratios(sound, action) if self.eye and action in ACTIONS else None
            if ratios is not None:
                self._noticing[action].observe(ratios)
            if sound.bearing:
                self._channels.observe(sound.bearing, ratios if self.lag.sureness >= SURE_LAG else None)
                self.flaws.update([Flaw.SWAPPED_CHANNELS] * self._channels.has_changed)

    def _seen_ratios(self, sound: Sound, action: str) -> Floats:
        """By seat: sight's evidence that it made this sound."""
        clues = self.clues(sound.t, sound.t)
        impacts = [one for one in clues.sounds if sum(one.chances.get(hand, 0.0) for hand in HAND_ACTIONS) > 0.5]
        own = [g for g in clues.gestures if all(abs(g.t - sound.t) <= abs(g.t - other.t) for other in impacts)]
        when = np.array([sound.t]), np.array([sound.sigma_s])
        return sight_ratios(replace(clues, gestures=own, noticed={}), self._profile, [action], *when, FITTED)[:, 0, 0]

    def heard_until_s(self, actions: Collection[str]) -> float:
        if self.ear is None or not self.hearing:
            return self.now_s
        if self.now_s - self._last_block_s > STALLED_S:
            return self.now_s - STALLED_S
        return min(self.ear.watermark_of(action) for action in actions)

    def all_heard_until_s(self, actions: Collection[str]) -> float:
        """Not even a faint sound is still to come from before this."""
        return min(self.heard_until_s(actions), self.ear.watermark_s if self.ear and self.hearing else math.inf)

    def seen_until_s(self) -> float:
        """While the lag is in doubt, the pictures of anything later may be still to come."""
        stalled = self.now_s - self._last_frame_s > STALLED_S
        if self.eye is None or not self.seeing or (stalled and self.conditions.effort == Effort.NO_SIGHT):
            return self.now_s
        return min(self.now_s, self._watched_until_s() - (self.lag.latest_s if self._lag.in_view else self.lag_s))

    def _watched_until_s(self) -> float:
        """On the camera's clock."""
        stalled = self.now_s - self._last_frame_s > STALLED_S
        return self.now_s - STALLED_S if stalled or self.eye is None else self._look.watermark_s

    def count(self, start_s: float, end_s: float) -> int:
        """How many sounds and presses a stretch has so far, and how many gestures there have been since it began."""
        recall = self._store.recall
        gestures = recall(Gesture, start_s + self.lag.earliest_s, math.inf)
        return len(recall(Sound, start_s, end_s)) + len(gestures) + len(recall(Press, start_s, end_s))

    @property
    def likely_strokes(self) -> list[Gesture]:
        """Those that are still unripe. Each frame may change them."""
        return [one for one in self._look.unripe if sum(one.chances.values()) > 0.5]

    def sounds(self, start_s: float, end_s: float) -> list[Sound]:
        return self._store.recall(Sound, start_s, end_s)

    def deafened(self, start_s: float, end_s: float) -> bool:
        """Whether a device may have kept a deed in this stretch from being heard."""
        return any(one.by_device for one in self._store.recall(Masked, start_s, end_s))

    def hears_since(self, start_s: float) -> bool:
        muted = self.eye is not None and self._last_noise_s < min(start_s, self.now_s - MUTED_S)
        return self.hearing and not muted and self._last_deaf_s < start_s

    def clues(self, start_s: float, end_s: float, race_start_s: float | None = None) -> Clues:
        """Gaps and presses, which are few, are given for the whole race."""
        recall, span = self._store.recall, (start_s - CONTEXT_S, end_s + CONTEXT_S, self.lag_s)
        since_s = start_s if race_start_s is None else race_start_s
        whole = (since_s - CONTEXT_S, end_s + CONTEXT_S)
        unripe = (replace(one, t=one.t - self.lag_s) for one in self._look.unripe)
        return Clues(
            sounds=[self._channels.corrected(sound) for sound in recall(Sound, *span)],
            masked=recall(Masked, *span),
            gaps=recall(Gap, *whole),
            gestures=[*recall(Gesture, *span), *(one for one in unripe if span[0] <= one.t <= span[1])],
            lips=recall(Lips, start_s - CONTEXT_S + self.lag_s, end_s + CONTEXT_S + self.lag_s),
            lips_late_s=self.lag_s,
            formings=recall(Forming, *span),
            unseen=recall(Unseen, *span),
            presses=recall(Press, *whole),
            hears=self.hears_since(since_s),
            key_seats=self.conditions.key_seats,
            seen_until_s=self.seen_until_s() if self.eye else None,
            lag_sigma_s=self.lag.sigma_s,
            noticed={action: one.by_seat for action, one in self._noticing.items()},
        )

    def evidence(self, start_s: float, end_s: float) -> list[Evidence]:
        kinds: tuple[type[Evidence], ...] = (Sound, Masked, Gap, Press, Gesture, Lips, Forming, Unseen)
        return [item for kind in kinds for item in self._store.recall(kind, start_s, end_s, self.lag_s)]
