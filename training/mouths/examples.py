"""Cuts a short run of one mouth's patches from a film, as an unsteady tracker and a poor camera would give it."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from flipper.events import RASPBERRY, WHISTLE
from flipper.sight.mouth_patch import PX_PER_SPAN, SIZE, features, looks_of, to_spans
from flipper.sight.nets import Array, cut
from flipper.sight.network import slowness
from flipper.sight.spotter import LIP_AGES
from flipper.simulator.acts import TALK
from training.mouths import films as filmed
from training.mouths.films import MouthFilm
from training.mouths.model import UNITS
from training.sight.camera import poorly_shot, timed
from training.sight.fitting import Batch, Example, stacked
from training.sight.model import IGNORED, event_labels

FRAMES, FILMS, RESTS = 16, 18, 3
MOST_GRAIN = 3.0
STATES = (None, WHISTLE, RASPBERRY, TALK)
BLURRED_S = 0.03  # this near a change, either state will do
RESTING_EVERY = 4  # between races, sight looks at one frame in so many
LOST_BEYOND, SURE_WITHIN = 0.42, 0.28  # spans between the lips and the patch's middle


def batches(rng: Generator, kinds: Sequence[tuple[float, Sequence[MouthFilm]]]) -> Iterator[Batch]:
    """`kinds` has each kind of film with its share."""
    shares = np.array([share * bool(films) for share, films in kinds])
    while True:
        chosen = (kinds[kind][1] for kind in rng.choice(len(kinds), FILMS, p=shares / shares.sum()))
        yield stacked([example(rng, films[rng.integers(len(films))]) for films in chosen])


def _states(film: MouthFilm, times_s: Array) -> Array:
    states = np.zeros(len(times_s), int)
    for start_s, end_s, name in film.shapes:
        states[(times_s >= start_s) & (times_s < end_s)] = STATES.index(name)
    return states


def _slips(rng: Generator, count: int) -> Array:
    """For each frame: the shift in spans, the zoom, the stretch and the tilt. It drifts, and jumps when corrected."""
    usual, unsteady = np.array([0.05, 0.05, 0.09, 0.05, 0.05]), rng.random() ** 2
    steps = rng.normal(0, 0.25 * unsteady, (count, 5)) + rng.normal(0, 0.6, (count, 5)) * (
        rng.random((count, 1)) < 0.06
    )
    steps[: RESTS + 1] = rng.normal(0, 0.4 * unsteady**0.5, (RESTS + 1, 5))
    askew = (
        [0, 0, 0.15, 0.1, 0.2] * rng.standard_normal(5).clip(-1.8, 1.8) * (rng.random() < 0.2)
    )  # as with hair over an eye
    return usual * (rng.normal(0, 1, 5) + steps.cumsum(axis=0)).clip(-2.7, 2.7) + askew


def _strays(rng: Generator, margins: Array) -> Array:
    """Now and then the patch has slid off the lips. Mostly it is on its way back."""
    way = rng.uniform(-1, 1, 2) * margins * (rng.random() < 0.28)
    return np.outer(rng.choice([1, 0.9, 0.78]) ** np.arange(FRAMES), way)


def _covered(rng: Generator, patches: Array) -> Array:
    """A hand, a sleeve or a cup passes over. Returns how far its edge is from the lips in each frame, in pixels."""
    draw, middle = rng.uniform, np.array(SIZE) / 2
    colour = patches[-1].mean(axis=(0, 1)) * draw(0.6, 1.4) if rng.random() < 0.7 else draw(0, 255, 3)
    way, radius = np.array([np.cos(angle := draw(-0.5, 3.6)), np.sin(angle)]), draw(14, 30)
    gaps = draw(-20, 14) + np.maximum(
        np.abs(np.arange(len(patches)) - rng.integers(len(patches))) - draw(0, 12), 0
    ) * draw(3, 12)
    fingers = draw(-radius, radius, (rng.choice([0, 0, 2, 4]), 4))
    for patch, gap in zip(patches, gaps, strict=True):
        centre = middle + way * (radius + gap)
        cv2.circle(patch, centre.astype(int).tolist(), int(radius), colour.tolist(), cv2.FILLED, cv2.LINE_AA)
        for ends in (0.7 * fingers + np.tile(centre, 2)).astype(int).tolist():
            cv2.line(patch, ends[:2], ends[2:], (0.7 * colour).tolist(), 1, cv2.LINE_AA)
    return gaps


def example(rng: Generator, film: MouthFilm) -> Example:
    starts_s = [start_s for start_s, _, _ in film.shapes if start_s < film.times_s[-1]]
    about_s = rng.choice(starts_s) + 0.1 if starts_s and rng.random() < 0.45 else None
    picks, times_s, step_s = timed(rng, film.times_s, FRAMES, (0.8, 1.25), 0.1, about_s)
    if rng.random() < 0.06:
        picks = (rng.integers(len(film.frames) // 2) + RESTING_EVERY * np.arange(FRAMES)).clip(0, len(film.frames) - 1)
        times_s, step_s = film.times_s[picks], RESTING_EVERY / 30
    speed = (times_s[1] - times_s[0]) / step_s
    in_view = np.ones(len(film.frames), bool) if film.seen is None else film.seen
    at_rest = np.flatnonzero(in_view & np.isin(_states(film, film.times_s), (0, 3) if rng.random() < 0.3 else 0))
    nearness = np.exp(-np.abs(at_rest - picks[0]) / rng.uniform(8, 60))
    rests = rng.choice(at_rest, RESTS, p=nearness / nearness.sum()) if len(at_rest) else picks[:RESTS]

    size = film.frames.shape[2:0:-1]
    margins = np.array(size) / filmed.PX_PER_SPAN / 2 - np.array(SIZE) / PX_PER_SPAN / 2
    mirror, slips = rng.choice([-1, 1]), _slips(rng, RESTS + FRAMES)
    slips[RESTS:, :2] += _strays(rng, margins)
    from_spans, astray = np.linalg.inv(to_spans(size, filmed.PX_PER_SPAN)), np.hypot(*slips[RESTS:, :2].T)
    patches = []
    for frame, (x, y, zoom, stretch, tilt) in zip(film.frames[np.append(rests, picks)], slips, strict=True):
        slip = [[mirror * (1 + zoom + stretch), -tilt, x], [mirror * tilt, 1 + zoom - stretch, y], [0, 0, 1]]
        patches.append(cut(frame, (from_spans @ slip @ to_spans(SIZE, PX_PER_SPAN))[:2], SIZE))
    shot, seen = (
        np.array(patches),
        in_view[picks] * np.select([astray < SURE_WITHIN, astray > LOST_BEYOND], [1, 0], np.nan),
    )
    if rng.random() < 0.18:
        gaps = _covered(rng, shot[RESTS:])
        seen *= np.where(gaps > 7, 1, np.where(gaps < -5, 0, np.nan))
    if rng.random() < 0.3:  # a far face
        small = cv2.resize(
            shot.reshape(-1, SIZE[0], 3),
            None,
            fx=(zoom := rng.choice([0.5, 0.625, 0.75])),
            fy=zoom,
            interpolation=cv2.INTER_AREA,
        )
        shot = cv2.resize(small, (SIZE[0], SIZE[1] * len(shot))).reshape(shot.shape)
    shot = _in_blotches(poorly_shot(rng, shot, MOST_GRAIN), rng)

    events = [(start_s, 2 if name == TALK else 1) for start_s, _, name in film.shapes]
    kinds, ages_s = event_labels(times_s, speed, events, LIP_AGES)
    states = (
        sum(np.eye(len(STATES), dtype=bool)[_states(film, times_s + shift_s)] for shift_s in (-BLURRED_S, BLURRED_S))
        > 0
    )
    if film.unsure is not None:
        states |= film.unsure[picks]
        kinds[(kinds != 1) & (film.unsure[picks, 1] | film.unsure[picks, 3] & states[:, 3] & (rng.random() < 0.7))] = (
            IGNORED
        )
    states[seen != 1], kinds[seen != 1] = True, IGNORED
    units = np.full((FRAMES, UNITS), np.nan)
    if film.units is not None:
        own = film.units[picks]
        units = np.hstack([2 * (own - film.units[rests].mean(axis=0)), 4 * np.diff(own, axis=0, prepend=own[:1])])
        units[seen != 1] = np.nan
    looks = looks_of(shot)
    return {
        "film": np.zeros(1),
        "patches": features(looks[RESTS:], looks[[RESTS, *range(RESTS, len(looks) - 1)]], looks[:RESTS].mean(axis=0)),
        "context": np.full((FRAMES, 1), slowness(step_s)),
        "kinds": kinds,
        "ages_s": ages_s,
        "states": states,
        "seen": seen.astype(np.float32),
        "units": units.astype(np.float32),
    }


def _in_blotches(shot: Array, rng: Generator) -> Array:
    """Skin has shades of its own, and compression blurs colour more than shade."""
    tall = cv2.cvtColor(shot.reshape(-1, SIZE[0], 3), cv2.COLOR_BGR2YCrCb)
    tall[..., 1:] = cv2.blur(tall, (int(rng.choice([1, 3, 3, 5])),) * 2)[..., 1:]
    blotches = cv2.resize(
        1 + rng.uniform(0, 0.12) * rng.standard_normal(rng.integers(2, 12, 2), np.float32),
        SIZE,
        interpolation=cv2.INTER_CUBIC,
    )
    tall[..., 0] = (tall[..., 0] * np.tile(blotches, (len(shot), 1))).clip(0, 255)
    return cv2.cvtColor(tall, cv2.COLOR_YCrCb2BGR).reshape(shot.shape)
