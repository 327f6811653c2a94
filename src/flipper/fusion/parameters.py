"""How far fusion trusts each sense.

The defaults are assumptions, from which the fit starts. `python -m training.fusion` writes the fitted values
to `fitted.json`. See models/fusion.md.
"""

import json
from dataclasses import dataclass
from importlib.resources import files

FITTED_FILE = "fitted.json"


@dataclass(frozen=True)
class Parameters:
    # A sound's odds of being an action, to this power and times this weight, are its evidence. Its doubt is first
    # added to its chance of being no action.
    impact_power: float = 1.3
    impact_weight_s: float = 2.5
    impact_doubt: float = 0.01
    mouth_power: float = 1.3
    mouth_weight_s: float = 1.0
    mouth_doubt: float = 0.01
    sputter_doubt: float = 0.05  # more, just after a like sound: one whistle or toot may seem to begin twice
    mix_up: float = 0.004  # the chance that a sound is an action other than hearing says
    impact_seat_power: float = 1.0  # tempers hearing's opinion of the seat
    mouth_seat_power: float = 1.0
    seat_doubt: float = 0.01  # the chance that this opinion is worthless

    # The chance that an action goes unheard: in quiet, and just after another sound begins.
    miss_in_quiet: float = 0.004
    impact_under_impact: float = 0.7
    impact_under_mouth: float = 0.012
    mouth_under_impact: float = 0.2
    mouth_under_like: float = 0.5
    mouth_under_unlike: float = 0.15
    impact_merges_s: float = 0.02
    impact_covers_s: float = 0.12
    mouth_covers_s: float = 0.25
    masked_weight: float = 0.5  # how far hearing's own warnings add to these

    # Gestures and the forming of lips, as for sounds. A miss is of a deed that is in view.
    sight_doubt: float = 0.01
    gesture_power: float = 1.0
    gesture_weight_s: float = 2.0
    gesture_miss: float = 0.04
    gesture_mix_up: float = 0.03  # the chance that a slap is seen as a clap, or the reverse
    gesture_sigma_scale: float = 1.0
    forming_power: float = 0.6
    forming_weight_s: float = 1.0
    forming_sigma_scale: float = 0.7
    lips_miss: float = 0.04
    held_ratio: float = 0.6  # the evidence of lips that were pursed already
    toot_power: float = 0.7  # tempers sight's opinion of whether they are a whistle's or a toot's


FITTED = Parameters(**json.loads((files("flipper.fusion") / FITTED_FILE).read_text(encoding="utf-8")))
