"""Plays recordings to the ear, and marks each peak that it weighed with what truly began there."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from flipper.events import HAND_ACTIONS, RASPBERRY, Samples
from flipper.hearing.calibrator import OUTCOMES, Calibrator
from flipper.hearing.known_timbres import KnownTimbres
from flipper.hearing.onset_finder import OnsetFinder
from flipper.hearing.peaks import LAST_LOOK, ONSET_GROUPS, Peak
from flipper.hearing.timbre import Timbre
from training.calibrator.tables import Recording
from training.onsets.measure import NEAR_S

SOUNDS_S = 0.8  # how long a toot may go on sounding


@dataclass(frozen=True)
class Example:
    group: int
    inputs: Samples
    outcome: int
    kind: str  # of the recording
    is_sputter: bool  # nothing began, but a toot or a hiss may still be sounding
    by_a_stranger: bool  # at this table, somebody does this action in a way that the network has never heard


@dataclass(eq=False)
class _Weighed:
    peak: Peak
    t: float
    inputs: Samples
    colour: Timbre


class _Recorder(Calibrator):
    def __init__(self, known: KnownTimbres) -> None:
        super().__init__(known)
        self.weighed: list[_Weighed] = []

    def chances(self, peak: Peak, t: float, timbre: Timbre, noise_db: float) -> Samples:
        inputs = self.inputs(peak, t, timbre, noise_db)
        chances = self.outcomes(peak.group, inputs)
        self.weighed.append(_Weighed(peak, t, inputs, timbre))
        return chances


def examples(recording: Recording, known: KnownTimbres, strange: Collection[str], promptly: bool) -> Iterator[Example]:
    """Which peaks get another look depends on the shipped calibrator, as it will in play."""
    recorder = _Recorder(known)
    heard, _ = OnsetFinder(recorder, 0 if promptly else LAST_LOOK).push(recording.samples)
    taken = [one for one in recorder.weighed if any(one.colour is other.timbre for other in heard)]
    for index, group in enumerate(ONSET_GROUPS):
        named = group.kinds[:2]
        truths = [(t, kind) for t, kind in recording.onsets if kind in named]
        for look in range(LAST_LOOK + 1):
            earlier = [one for one in taken if one.peak.group is group and one.peak.look < look]
            now = [one for one in recorder.weighed if one.peak.group is group and one.peak.look == look]
            shares = _share_out(truths, [*earlier, *now], NEAR_S[named[0] in HAND_ACTIONS])
            for one in now:
                counts = Counter(shares[one][:2])
                outcome = OUTCOMES.index((counts[named[0]], counts[named[1]]))
                is_sputter = RASPBERRY in named and not counts and any(0 < one.t - t < SOUNDS_S for t, _ in truths)
                yield Example(
                    index, one.inputs, outcome, recording.kind, is_sputter, any(kind in strange for kind in counts)
                )


def _share_out(truths: list[tuple[float, str]], peaks: list[_Weighed], near_s: float) -> dict[_Weighed, list[str]]:
    """The highest peaks choose first, one onset each. An onset that is left over hides in the nearest peak."""
    shares: dict[_Weighed, list[str]] = {one: [] for one in peaks}
    free = list(truths)
    for one in sorted(peaks, key=lambda one: -one.peak.counts.sum()):
        if free and abs((nearest := min(free, key=lambda truth: abs(truth[0] - one.t)))[0] - one.t) < near_s:
            shares[one].append(nearest[1])
            free.remove(nearest)
    for t, kind in free if peaks else ():
        if abs((host := peaks[np.argmin([abs(one.t - t) for one in peaks])]).t - t) < near_s:
            shares[host].append(kind)
    return shares
