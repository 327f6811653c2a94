"""Corrects the network with what the warm-up heard: this table's slap, and these players' other sounds."""

from dataclasses import replace

import numpy as np

from flipper.events import ACTIONS, CLAP, HAND_ACTIONS, RASPBERRY, SLAP, Samples
from flipper.hearing import measurements
from flipper.hearing.onsets import Onset, log_odds, logistic
from flipper.hearing.timbre import BANDS, Timbre, decibels
from flipper.profile import Profile

# Set by hand from the races of the bench's train split. There an action is 2 to 5 dB from the nearest take of it,
# and other sounds are 6 to 16 dB away.
_ALIKE_DB = 5.2  # a sound this far from the nearest take is as likely to be something else
_OWN_TOOT_DB, _MOST_OWN_TOOT = 3.7, 0.9
_ODDS_PER_DB = 1.4
_PLAIN_DB = 6.0  # a sound that changes the spectrum by less than this shows only part of its colour
_SUDDEN_DB = 15.0  # a rise this great is an onset, however unsure the network is
_FAINT_DB = -12  # against the takes. Fainter sounds of the same colour are a cup put down, or a knee
_TOO_FAINT_DB = -15  # against the faintest take. Each decibel below this takes 1 off the log odds: a tossed card
_AS_LOUD_DB = -3  # against the faintest take. An impact this loud may be a hand on another part of the table
_GAINS_DB = np.arange(-6, 7, 3, dtype=np.float32)
# The least and most that likeness may add to the network's log odds. Talk can have the colour of a toot.
_IMPACT_SHIFT, _MOUTH_SHIFT = (-1.0, 3.0), (-3.0, 1.5)
# In the train split's scenes, 98% of slaps and claps stand more than 34 dB over the noise, and 2% of other impacts.
_HAND_OVER_NOISE_DB, _LOUDNESS_SHIFT = 37.0, (-2.0, 0.7)


def row_of(timbre: Timbre, noise_db: float) -> Samples:
    return np.append(decibels(timbre.during), noise_db).astype(np.float32)


class TakeMatcher:
    def __init__(self, profile: Profile) -> None:
        owners = [profile.room.learned, *(player.learned for player in profile.players)]
        rows = {
            action: np.concatenate([measurements.timbres(action).read(learned) for learned in owners])
            for action in ACTIONS
        }
        self._rows = {action: _unpack(found) for action, found in rows.items() if len(found)}

    def correct(self, onset: Onset, timbre: Timbre, noise_db: float) -> Onset:
        by_hand = not onset.chances.keys().isdisjoint(HAND_ACTIONS)
        if by_hand and self._rows.keys().isdisjoint(HAND_ACTIONS):
            return _by_loudness(onset, float(decibels(timbre.during.sum(axis=1).max())) - noise_db)
        if not self._rows:
            return onset
        gaps_db = dict.fromkeys(ACTIONS, _ALIKE_DB) | {a: self._gap_db(a, timbre, noise_db) for a in self._rows}
        plainness = min(timbre.rise_db / _PLAIN_DB, 1) ** 2
        own_db = min(gaps_db[action] for action in onset.chances)
        rival_db = min(gaps_db[action] for action in ((RASPBERRY,) if by_hand else HAND_ACTIONS))
        # Where another action's takes are nearer still, it is probably that action, and has an onset of its own.
        shift = plainness * _ODDS_PER_DB * (min(_ALIKE_DB, rival_db + 0.5) - own_db if self._knows(onset) else 0)
        shift = float(np.clip(shift, *(_IMPACT_SHIFT if by_hand else _MOUTH_SHIFT)))
        if by_hand:
            known = self._rows.keys() & HAND_ACTIONS
            louder_db = max(float(self._louder_db(action, timbre, noise_db).max()) for action in known)
            shift -= max(_TOO_FAINT_DB - louder_db, 0)
            if louder_db > _AS_LOUD_DB:
                shift = max(shift, plainness * _LOUDNESS_SHIFT[1])
        acted = logistic(log_odds(sum(onset.chances.values()), 7) + shift)
        if RASPBERRY in onset.chances and RASPBERRY in self._rows:
            # Whatever a player did when asked for a toot is their toot, whatever the network takes it for.
            likeness = plainness * logistic(2 * _ODDS_PER_DB * (min(_OWN_TOOT_DB, rival_db) - own_db))
            acted = max(acted, likeness * min(_MOST_OWN_TOOT, 1.5 * onset.anything))
        if len(onset.chances) == 1:
            return replace(onset, chances=dict.fromkeys(onset.chances, acted), anything=max(onset.anything, acted))

        # An impact that is like a take is that action, whatever the network took it for.
        likeness = plainness * logistic(2 * _ODDS_PER_DB * (_ALIKE_DB - 1 - own_db))
        sudden = min(timbre.rise_db / _SUDDEN_DB, 1) ** 2 * logistic(_ODDS_PER_DB * (rival_db - own_db))
        acted = max(acted, likeness * max(onset.anything, 0.9 * sudden))
        said = log_odds(onset.chances[SLAP] / (sum(onset.chances.values()) + 1e-9), 6 - 3.5 * likeness)
        # To be unlike the takes of one action is not to be like the other.
        farthest_db = _ALIKE_DB + (self._rows.keys() >= {SLAP, CLAP})
        slap_db, clap_db = min(gaps_db[SLAP], farthest_db), min(gaps_db[CLAP], farthest_db)
        nearer = plainness * logistic(_ODDS_PER_DB * (_ALIKE_DB + 1 - own_db)) * (clap_db - slap_db)
        slap = logistic(said + 1.5 * _ODDS_PER_DB * nearer)
        return replace(
            onset, chances={SLAP: acted * slap, CLAP: acted * (1 - slap)}, anything=max(onset.anything, acted)
        )

    def _knows(self, onset: Onset) -> bool:
        return not self._rows.keys().isdisjoint(onset.chances)

    def _gap_db(self, action: str, timbre: Timbre, noise_db: float) -> float:
        """How far the sound is from the nearest take, as that would sound over what was sounding already."""
        shapes, _, _ = self._rows[action]
        gains = 10 ** ((timbre.added_db + _GAINS_DB) / 10)
        gaps_db = timbre.apart_db(shapes * gains[:, None, None, None] + timbre.lingering).min(axis=0)
        return float((gaps_db + np.maximum(_FAINT_DB - self._louder_db(action, timbre, noise_db), 0) / 2).min())

    def _louder_db(self, action: str, timbre: Timbre, noise_db: float) -> Samples:
        """Than each take. If the room's noise has fallen since, the microphone's gain is taken to have fallen."""
        _, takes_db, takes_noise_db = self._rows[action]
        return np.asarray(timbre.added_db - takes_db + np.maximum(takes_noise_db - noise_db, 0))


def _by_loudness(onset: Onset, over_noise_db: float) -> Onset:
    """Before any warm-up, what tells a slap from a footstep is mostly that it is loud."""
    acted = sum(onset.chances.values()) + 1e-9
    shift = float(np.clip((over_noise_db - _HAND_OVER_NOISE_DB) / 2, *_LOUDNESS_SHIFT))
    shifted = logistic(log_odds(acted, 7) + shift)
    chances = {action: chance * shifted / acted for action, chance in onset.chances.items()}
    return replace(onset, chances=chances, anything=max(onset.anything, shifted))


def _unpack(rows: Samples) -> tuple[Samples, Samples, Samples]:
    """Each take's colour at unit loudness, its loudness, and the room's noise then."""
    takes = 10 ** (rows[:, :-1].reshape(-1, 2, BANDS) / 10)
    loudness = takes.sum(axis=2).max(axis=1)
    return takes / loudness[:, None, None], decibels(loudness), rows[:, -1]
