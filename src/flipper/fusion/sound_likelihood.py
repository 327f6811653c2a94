"""What sound says: how well each deed would explain a sound, and how easily a deed could have gone unheard."""

from collections.abc import Sequence

import numpy as np

from flipper.events import BLOW, HAND_ACTIONS, Sound
from flipper.fusion.clues import Clues, Floats
from flipper.fusion.parameters import Parameters
from flipper.profile import Profile

# A deed a little before a reported onset may be part of the same report.
IMPACT_BLUR_S = 0.004
MOUTH_BLUR_S = 0.03
SPUTTER_S = 0.25


def seat_ratios(sound: Sound, profile: Profile, actions: Sequence[str], parameters: Parameters) -> Floats:
    """Shape (seats, actions). Each column averages about 1, and is all ones where the sound does not tell."""
    ratios = np.ones((profile.seats, len(actions)))
    for column, action in enumerate(actions):
        if len(chances := sound.seat_chances.get(action, ())) == profile.seats:
            tempered = np.array(chances) ** (
                parameters.impact_seat_power if action in HAND_ACTIONS else parameters.mouth_seat_power
            )
            ratios[:, column] = (1 - parameters.seat_doubt) * tempered / tempered.mean() + parameters.seat_doubt
    return ratios


def sound_weights_s(sound: Sound, others: Sequence[Sound], actions: Sequence[str], parameters: Parameters) -> Floats:
    """For each action: how much likelier this sound is from such a deed than from a second of other noise."""
    likeliest = max(sound.chances, key=lambda action: sound.chances[action])
    if likeliest in HAND_ACTIONS:
        power, weight_s, doubt = parameters.impact_power, parameters.impact_weight_s, parameters.impact_doubt
    else:
        like = max((one.chances.get(likeliest, 0.0) for one in others if 0 < sound.t - one.t < SPUTTER_S), default=0.0)
        power, weight_s, doubt = (
            parameters.mouth_power,
            parameters.mouth_weight_s,
            parameters.mouth_doubt + like * parameters.sputter_doubt,
        )
    chances = np.array([sound.chances.get(action, 0.0) for action in actions])
    acted = chances.sum()
    noise = 1 - sum(chance for action, chance in sound.chances.items() if action != BLOW)
    strength = (acted / (max(0.0, noise) + doubt)) ** power
    return np.asarray(weight_s * strength * (chances / max(acted, 1e-12) + parameters.mix_up))


def miss_chances(
    clues: Clues, profile: Profile, actions: Sequence[str], times_s: Floats, parameters: Parameters
) -> Floats:
    """The chance that a deed would go unheard, shape (seats, actions, times)."""
    if not clues.hears:
        # With neither sense the players use keys, which miss nothing.
        return np.full((profile.seats, len(actions), len(times_s)), float(clues.seen_until_s is not None))
    heard = np.ones((len(actions), len(times_s)))
    for sound in clues.sounds:
        heard *= 1 - _covered_by(sound, actions, times_s - sound.t, parameters)
    if clues.masked:
        within = np.array([(times_s >= one.start_s) & (times_s < one.end_s) for one in clues.masked])
        warned = np.array([[one.miss_chances.get(action, 0.0) for one in clues.masked] for action in actions])
        by_device = np.array([one.by_device for one in clues.masked])
        heard *= 1 - parameters.masked_weight * np.minimum((warned * ~by_device) @ within, 1)
        heard *= 1 - np.minimum((warned * by_device) @ within, 1)
    for gap in clues.gaps:
        heard[:, (times_s >= gap.start_s) & (times_s < gap.end_s)] = 0
    return np.broadcast_to(1 - heard * (1 - parameters.miss_in_quiet), (profile.seats, *heard.shape))


def _covered_by(sound: Sound, actions: Sequence[str], since_s: Floats, parameters: Parameters) -> Floats:
    def fading(lasts_s: float, blur_s: float) -> Floats:
        return np.exp(np.minimum(-since_s / lasts_s, since_s / blur_s))

    impact = sum(sound.chances.get(action, 0.0) for action in HAND_ACTIONS)
    mouth = sum(sound.chances.values()) - impact
    merged = impact * fading(parameters.impact_merges_s, IMPACT_BLUR_S)
    ringing = impact * fading(parameters.impact_covers_s, MOUTH_BLUR_S)
    sounding = fading(parameters.mouth_covers_s, MOUTH_BLUR_S)
    rows = []
    for action in actions:
        if action in HAND_ACTIONS:
            rows.append(parameters.impact_under_impact * merged + parameters.impact_under_mouth * mouth * sounding)
        else:
            like = sound.chances.get(action, 0.0)
            under_mouth = parameters.mouth_under_like * like + parameters.mouth_under_unlike * (mouth - like)
            rows.append(parameters.mouth_under_impact * ringing + under_mouth * sounding)
    return np.clip(rows, 0, 1)
