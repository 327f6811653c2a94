"""Corrects the network with what the warm-up heard: this table's slap, and these players' other sounds."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from flipper.events import ACTIONS, CLAP, HAND_ACTIONS, SLAP, Samples
from flipper.hearing.onsets import Onset, logistic
from flipper.hearing.timbre import BANDS, Timbre, decibels
from flipper.profile import Learned, Profile

# A row for each take: the decibels of `Timbre.during`, and last those of the room's noise.
# Slaps are kept with the room, and the rest with the player.
KEY = "hearing.{action}.1"
ROW = 2 * BANDS + 1

# Set by hand on synthesised tables and the races of the bench's train split.
_ALIKE_DB = 5.5  # a sound this far from the nearest take is as likely to be something else
_DEPTH_DB = 35  # bands further below a take's loudest say more of the room than of the sound
_FAINT_DB = -12  # against the takes. Fainter sounds of the same colour are a cup put down, or a knee
_ODDS_PER_DB = 1.5
_GAINS_DB = np.arange(-6, 7, 2, dtype=np.float32)


def row_of(timbre: Timbre, noise_db: float) -> Samples:
    return np.append(decibels(timbre.during), noise_db).astype(np.float32)


def stored_rows(learned: Learned, action: str) -> Samples:
    rows = learned.get(KEY.format(action=action), np.zeros(0, np.float32))
    usable = rows.size % ROW == 0 and bool((np.abs(rows) < 300).all())
    return rows.reshape(-1, ROW) if usable else np.zeros((0, ROW), np.float32)


class Familiar:
    def __init__(self, profile: Profile) -> None:
        owners = [profile.room.learned, *(player.learned for player in profile.players)]
        rows = {action: np.concatenate([stored_rows(learned, action) for learned in owners]) for action in ACTIONS}
        self._rows = {action: found for action, found in rows.items() if len(found)}

    def correct(self, onset: Onset, timbre: Timbre, noise_db: float) -> Onset:
        by_hand = SLAP in onset.chances and CLAP in onset.chances
        gaps_db = {a: self.gap_db(a, timbre, noise_db) for a in onset.chances if a in self._rows}
        if not gaps_db:
            return onset
        chances = _impact(onset, gaps_db) if by_hand else _mouth(onset, gaps_db)
        return replace(onset, chances=chances)

    def gap_db(self, action: str, timbre: Timbre, noise_db: float) -> float:
        """How far the sound is from the nearest take, as that would sound over what was sounding already."""
        rows = self._rows[action]
        takes = 10 ** (rows[:, :-1].reshape(-1, 2, BANDS) / 10)
        takes_db = decibels(takes.sum(axis=2).max(axis=1))
        louder_db = timbre.added_db - takes_db
        gains = 10 ** ((louder_db + _GAINS_DB[:, None]) / 10)
        depth = timbre.during.max() * 10 ** (-_DEPTH_DB / 10)
        expected = takes * gains[..., None, None] + timbre.before * np.float32([[0.8], [0.5]])
        errors_db = decibels(expected + depth) - decibels(timbre.during + depth)
        gaps_db = np.sqrt(np.square(errors_db).mean(axis=(2, 3))).min(axis=0)
        # The microphone's gain may have changed since, or the room's noise, so either comparison will do.
        louder_db = np.maximum(louder_db, louder_db - noise_db + rows[:, -1])
        return float((gaps_db + np.maximum(_FAINT_DB - louder_db, 0) / 2).min())


def _log_odds(chance: float, limit: float) -> float:
    return float(np.clip(np.log((chance + 1e-9) / (max(1 - chance, 0) + 1e-9)), -limit, limit))


def _impact(onset: Onset, gaps_db: Mapping[str, float]) -> dict[str, float]:
    """An impact that is like a take is that action, whatever the network took it for."""
    slap_db, clap_db = (gaps_db.get(action, _ALIKE_DB) for action in HAND_ACTIONS)
    nearest_db, acted = min(gaps_db.values()), sum(onset.chances.values())
    likeness = logistic(_ODDS_PER_DB * (_ALIKE_DB - 1 - nearest_db))
    slap_odds = _log_odds(onset.chances[SLAP] / (acted + 1e-9), 6 - 3.5 * likeness)
    slap = logistic(slap_odds * min(acted / onset.anything * 2, 1) + _ODDS_PER_DB * likeness * (clap_db - slap_db))
    acted += (onset.anything - acted) * likeness
    return {SLAP: acted * slap, CLAP: acted * (1 - slap)}


def _mouth(onset: Onset, gaps_db: Mapping[str, float]) -> dict[str, float]:
    """Talk can have the colour of a toot, so likeness only tips the odds."""
    ((action, gap_db),) = gaps_db.items()
    share = onset.chances[action] / onset.anything
    return {action: onset.anything * logistic(_log_odds(share, 7) + float(np.clip(_ALIKE_DB - gap_db, -1, 2)))}
