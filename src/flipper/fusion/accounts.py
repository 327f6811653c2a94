"""The likely accounts of a race.

Every sound is somebody's deed or mere noise, and every moment may hold a deed that was not heard. Each such
possibility is weighed by sound (`sound_likelihood.py`), by sight (`sight_likelihood.py`) and by how players
pace themselves (`reaction_times.py`), and `beam.py` keeps the likely combinations.
"""

from collections.abc import Sequence

import numpy as np

from flipper.events import Accounts, Press, Race
from flipper.fusion.beam import Beam, Candidates
from flipper.fusion.clues import Clues, Floats
from flipper.fusion.parameters import FITTED, Parameters
from flipper.fusion.sight_likelihood import sight_ratios
from flipper.fusion.sound_likelihood import miss_chances, seat_ratios, sensitivities, sound_weights_s
from flipper.profile import Profile

GRID_S = 0.005
GRID_IN_A_MOMENT = 24
# A gesture must first have its chance to explain a sound, or the accounts that wait for one would be resampled away.
UNHEARD_DEFERRED_S = 0.1
UNHEARD_AND_UNASKED_ODDS = 0.05
NEGLIGIBLE_S = 1e-4  # of a weight
NEGLIGIBLE_SHARE = 1e-5  # of the best of the same candidates


def accounts_of(
    race: Race,
    clues: Clues,
    profile: Profile,
    actions: tuple[str, ...],
    span_s: tuple[float, float],
    parameters: Parameters = FITTED,
) -> Accounts:
    """What may have happened within `span_s`."""
    start_s, until_s = span_s
    sounds = [sound for sound in clues.sounds if start_s <= sound.t <= until_s]
    moments = max(1, int(np.ceil((until_s - start_s) / (GRID_S * GRID_IN_A_MOMENT))))
    grid_s = start_s + GRID_S * (np.arange(moments * GRID_IN_A_MOMENT) + 0.5)
    times_s = np.concatenate([[sound.t for sound in sounds], grid_s])
    sigmas_s = np.concatenate([[sound.sigma_s for sound in sounds], np.zeros_like(grid_s)])
    seen = sight_ratios(clues, profile, actions, times_s, sigmas_s, parameters)
    sliders = sensitivities(profile, actions)

    timed = []
    for index, sound in enumerate(sounds):
        heard = sound_weights_s(sound, clues.sounds, actions, parameters) * seat_ratios(
            sound, profile.seats, actions, parameters
        )
        weights_s = heard * sliders * seen[..., index]
        timed.append(
            (sound.t, _candidates(weights_s, np.full_like(heard, sound.t), np.full_like(heard, sound.sigma_s)))
        )

    unheard = seen[..., len(sounds) :] * miss_chances(clues, actions, grid_s, parameters) * (grid_s <= until_s)
    if clues.hears:
        unheard[:, [action not in race.needs for action in actions]] *= UNHEARD_AND_UNASKED_ODDS
    else:
        # With no sound, a race in which nobody was seen to act is empty.
        unheard *= sliders[..., None] * (unheard.max() > 1)
    timed += _unheard_candidates(unheard, grid_s)

    beam = Beam(race, profile.seats, actions)
    for _, candidates in sorted(timed, key=lambda timed: timed[0]):
        if len(candidates.seats):
            beam.extend(candidates)
    presses = [press for press in clues.presses if start_s <= press.t <= until_s and press.action in actions]
    return _with_presses(beam.accounts(until_s), presses)


def _candidates(weights_s: Floats, times_s: Floats, sigmas_s: Floats) -> Candidates:
    """Each array has shape (seats, actions)."""
    seats, kinds = np.nonzero(weights_s > max(NEGLIGIBLE_S, NEGLIGIBLE_SHARE * weights_s.max()))
    return Candidates(seats, kinds, times_s[seats, kinds], sigmas_s[seats, kinds], weights_s[seats, kinds])


def _unheard_candidates(ratios: Floats, grid_s: Floats) -> list[tuple[float, Candidates]]:
    """For each moment, the candidates of each seat that was seen to act, and those of the rest together."""
    grid_s = grid_s.reshape(-1, GRID_IN_A_MOMENT)
    ratios = ratios.reshape(*ratios.shape[:2], *grid_s.shape)
    sums = ratios.sum(axis=-1)
    shares = ratios / np.maximum(sums, 1e-12)[..., None]
    times_s = (shares * grid_s).sum(axis=-1)
    sigmas_s = np.sqrt((shares * (grid_s - times_s[..., None]) ** 2).sum(axis=-1) + GRID_S**2 / 12)
    weights_s = sums * GRID_S

    timed = []
    for moment, middle_s in enumerate(grid_s.mean(axis=1)):
        weights, when = weights_s[..., moment], (times_s[..., moment], sigmas_s[..., moment])
        # One set of candidates allows one deed, which is too few where several seats may well have acted at once.
        likely = weights.sum(axis=1) > GRID_S * GRID_IN_A_MOMENT
        for group in (*np.diag(likely)[likely], ~likely):
            timed.append((middle_s + UNHEARD_DEFERRED_S, _candidates(weights * group[:, None], *when)))
    return timed


def _with_presses(accounts: Accounts, presses: Sequence[Press]) -> Accounts:
    """A key leaves no doubt, so every account has it."""
    if not presses:
        return accounts
    shape = (*accounts.kinds.shape[:2], len(presses))
    kinds, times_s = np.full(shape, -1, np.int8), np.full(shape, np.inf)
    for column, press in enumerate(presses):
        kinds[:, press.seat, column], times_s[:, press.seat, column] = accounts.actions.index(press.action), press.t
    return Accounts(accounts.actions, np.dstack([accounts.kinds, kinds]), np.dstack([accounts.times_s, times_s]))
