"""Cuts a short run of one player's patches from a film, as a different camera in a different place would see it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from flipper.events import CLAP, HAND_ACTIONS, SLAP
from flipper.sight.hand_patch import ACROSS, CHANGE, CHANNELS, LAST_CHANGE, PLACES, SIDE, cells_at, contexts, features
from flipper.sight.nets import Array
from flipper.sight.network import slowness
from flipper.sight.spotter import HAND_AGES
from training.hands.films import Filmed, HandFilm
from training.hands.model import GRID, POSE
from training.sight.camera import poorly_shot, timed
from training.sight.fitting import Batch, Example, stacked
from training.sight.model import IGNORED, event_labels

FRAMES, RUNS, WAITING = 17, 13, 50
BESIDE = 0.75  # the chance that a neighbour is read too
ABOUT = (0.5, 0.3, 0.2)  # the shares of runs: about a contact, about something that looks like one, and anywhere
MOST_GRAIN = 2.0  # of 255, in a patch, whose pixels are each the mean of many
# For a real person, whose hands' places nobody marked: how far below the face the view must reach to show a clap.
HIDES_FACES, SHOWS_FACES = 1.3, 3.3


@dataclass(frozen=True)
class Shot:
    """What the neighbours in one run share. `picks` and `times_s` begin with the frame before it."""

    picks: Array
    times_s: Array
    step_s: float
    shakes: Array  # of the camera, in faces


def batches(rng: Generator, kinds: Sequence[tuple[float, Sequence[HandFilm]]]) -> Iterator[Batch]:
    """`kinds` has each kind of film with its share. A group is used once more, later and mirrored."""
    shares, waiting = np.array([share * bool(films) for share, films in kinds]), []
    while True:
        groups: list[list[Example]] = []
        while sum(map(len, groups)) < RUNS:
            if len(waiting) > WAITING:
                groups.append([_mirrored(one) for one in reversed(waiting.pop(rng.integers(len(waiting))))])
                continue
            films = kinds[rng.choice(len(kinds), p=shares / shares.sum())][1]
            groups.append(neighbours(rng, films[rng.integers(len(films))]))
            waiting.append(groups[-1])
        yield stacked(_seated(rng, groups))


def _seated(rng: Generator, groups: list[list[Example]]) -> list[Example]:
    """In one long row. Between two groups is an empty seat, or else they sit side by side as strangers."""
    places: list[tuple[float, float] | None] = []
    seats, edge = [], 0.0
    for group in groups:
        places += [None] * (rng.random() < 0.5)
        own = np.array([one["place"] for one in group]) / group[0]["place"][1] * np.exp(rng.normal(0, 0.15))
        own[:, 0] += edge + rng.uniform(3, 7) - own[0, 0]
        seats += range(len(places), len(places) + len(group))
        places, edge = [*places, *map(tuple, own.tolist())], own[-1, 0]
    runs = zip(seats, (one for group in groups for one in group), strict=True)
    return [
        one | {"seat": np.array([seat]), "context": np.tile(contexts(places, one["slowness"][0])[seat], (FRAMES, 1))}
        for seat, one in runs
    ]


def _mirrored(one: Example) -> Example:
    patches = cv2.flip(one["patches"].reshape(-1, SIDE, len(CHANNELS)), 1).reshape(one["patches"].shape)
    patches[..., ACROSS] *= -1
    where = one["where"].reshape(FRAMES, 2, -1, GRID)[:, ::-1, :, ::-1].reshape(FRAMES, 2, -1)
    poses = one["poses"][:, ::-1] * np.float32([1, 1, 1, -1, 1])
    return one | {"patches": patches, "where": where, "poses": poses, "place": one["place"] * [-1, 1]}


def neighbours(rng: Generator, film: HandFilm) -> list[Example]:
    """One player at a telling moment, mostly with those beside them, from left to right."""
    players, real = sorted(film.players, key=lambda one: one.faces[0, 0]), bool(film.person)
    player = players[seat := rng.integers(len(players))]
    speeds = (0.8, 1.7) if real and player.contacts else (0.82, 1.2)
    decoys_s = [*player.decoys_s * 3, *(t for other in players if other is not player for t, _ in other.contacts)]
    moments_s = ([t for t, _ in player.contacts], decoys_s, [])[rng.choice(3, p=ABOUT)]
    about_s = rng.choice(moments_s) if moments_s else None
    picks, times_s, step_s = timed(rng, film.times_s, FRAMES + 1, speeds, 0.55 if real else 0.08, about_s)
    slaps_s = [t for one in players for t, action in one.contacts if action == SLAP and times_s[0] < t < times_s[-1]]
    since_s = times_s - (rng.choice(slaps_s) if slaps_s else rng.uniform(times_s[0], times_s[-1]))
    swings = np.exp(-since_s.clip(0) / 0.13) * np.sin(rng.uniform(50, 90) * since_s) * (since_s > 0)
    shot = Shot(picks, times_s, step_s, swings * rng.uniform(0, 0.1) * (rng.random() < 0.3))
    first, last = max(0, seat - (rng.random() < BESIDE)), seat + (rng.random() < BESIDE)
    return [example(rng, film, one, shot) for one in players[first : last + 1]]


def example(rng: Generator, film: HandFilm, player: Filmed, run: Shot) -> Example:
    draw, real, picks, times_s, step_s = rng.uniform, bool(film.person), run.picks, run.times_s, run.step_s
    speed = (times_s[1] - times_s[0]) / step_s
    usual = np.median(player.faces, axis=0) if rng.random() < 0.6 else player.faces[picks[0]]
    size, tilt = usual[2] * np.exp(rng.normal(0, 0.13 + 0.04 * real)), rng.normal(0, 0.04 + 0.06 * real)
    linear = (
        size * np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]]) * np.exp(rng.normal(0, 0.05, 2))
    )
    sunk = draw(0, 1.2) * (
        rng.random() < (0.12 if real or player.poses is not None else 0.3)
    )  # a patch is slow to follow a player who slumps
    origin = usual[:2] + size * rng.normal([0, -sunk], 0.2)

    def in_faces(points: Array) -> Array:
        return (points - origin) @ np.linalg.inv(linear).T

    places, jolts = (PLACES @ linear.T + origin).astype(np.float32), np.zeros((len(picks), 2), np.float32)
    jolts[:, 1] = run.shakes * size
    frames = film.frames[picks]
    if step_s > 0.06 > film.times_s[1] - film.times_s[0] and rng.random() < 0.4:  # a slow shutter
        frames = frames // 2 + film.frames[(picks - 1).clip(0)] // 2
        times_s = times_s - (film.times_s[1] - film.times_s[0]) / 2
    cuts = zip(frames, jolts, strict=True)
    patches = np.array(
        [
            cv2.remap(f, places + j if j[1] else places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            for f, j in cuts
        ]
    )

    (left, _), (right, bottom) = in_faces(np.array([[0, origin[1]], film.frames.shape[2:0:-1]]))
    bottom = in_faces(np.array([origin[0], film.frames.shape[1]]))[1]
    if rng.random() < 0.25:
        bottom = min(bottom, draw(0.9, 4.5))
    if rng.random() < 0.3:
        left, right = (max(left, -draw(1.1, 3.5)), right) if rng.random() < 0.5 else (left, min(right, draw(1.1, 3.5)))
    x, y = PLACES.transpose(2, 0, 1)
    top = -draw(0.8, 2) if rng.random() < 0.2 else in_faces(np.array([origin[0], 0]))[1]
    inside = (x > left) & (x < right) & (y < bottom) & (y > top)
    if rng.random() < (0.7 if sunk else 0.13):  # a box, or a high table's edge
        bottom = min(bottom, edge := sunk + draw(0.6, 2.8))
        shade = (
            draw(20, 230) * draw(0.4, 1, 3) * (1 + draw(0, 0.15) * np.sin(draw(1, 9) * x + draw(0, 9) * y))[..., None]
        )
        covered = (y > edge) & (np.abs(x) < draw(2.0, 6))
        patches[:, covered] = shade.clip(0, 255)[covered]
    if rng.random() < 0.1:
        patches = _shadowed(rng, patches)
    drowned = rng.random() < 0.025
    shot = _drowned(rng, patches) if drowned else poorly_shot(rng, patches, MOST_GRAIN)
    found = features(shot[1:], shot[:-1], inside, in_faces(player.faces[picks[1:], :2]))
    found[1:, LAST_CHANGE] = found[:-1, CHANGE]

    palms = None if player.palms is None else in_faces(player.palms)
    view = (left, right, -np.inf if drowned else bottom)
    shows = [_shows(film, player, palms, contact, view) for contact in player.contacts]
    events = [
        (t, 1 + HAND_ACTIONS.index(action) if shown > 0 else IGNORED)
        for (t, action), shown in zip(player.contacts, shows, strict=True)
    ]
    kinds, ages_s = event_labels(times_s[1:], speed, events, HAND_AGES)
    seen = [
        [shown for (_, own), shown in zip(player.contacts, shows, strict=True) if own == action]
        for action in HAND_ACTIONS
    ]
    unmarked = 0 if view[2] < HIDES_FACES else 1 if bottom > SHOWS_FACES + 1 else np.nan
    where, poses = np.zeros((FRAMES, 2, GRID, GRID), np.float32), np.full((FRAMES, 2, POSE), np.nan, np.float32)
    if palms is not None:
        now = palms[picks[1:]]
        in_view = (now[..., 0] > left) & (now[..., 0] < right) & (now[..., 1] < bottom + 0.2)
        cells = ((cells_at(now) + 0.5) * GRID / SIDE - 0.5).clip(0, GRID - 1)
        columns, rows = np.maximum(1 - np.abs(cells[..., None] - np.arange(GRID)), 0).transpose(2, 0, 1, 3)
        where[:] = rows[..., None] * columns[..., None, :] * in_view[..., None, None]
        where[:, :, 0, [0, -1]] += ~in_view[..., None] / 2
        poses[..., 3:] = 0.7 * np.arcsinh((now - palms[picks[:-1]]) / 0.12)
        poses[..., :3] = np.nan if player.poses is None else 0.6 * player.poses[picks[1:]]
        poses[~in_view] = np.nan
    return {
        "place": np.array([usual[0], usual[2] * np.exp(rng.normal(0, 0.06))]),
        "patches": cv2.merge([found[:, c].reshape(-1, SIDE) for c in CHANNELS]).reshape(FRAMES, SIDE, SIDE, -1),
        "slowness": slowness(step_s)[None],
        "kinds": kinds,
        "ages_s": ages_s,
        "seen": np.tile(np.array([np.mean(own) if own else unmarked for own in seen], np.float32), (FRAMES, 1)),
        "where": where.reshape(FRAMES, 2, -1),
        "poses": poses,
    }


def _shadowed(rng: Generator, patches: Array) -> Array:
    """Somebody passes the lamp: a soft shadow moves, and stops."""
    draw, start = rng.uniform, rng.integers(len(patches))
    way = draw([-2.5, -0.5], [2.5, 4.5], (2, 2))
    parts = np.clip((np.arange(len(patches)) - start) / draw(4, 12) + 0.5, 0, 1)[:, None]
    centres, radius, depth = way[0] + parts * (way[1] - way[0]), draw(0.6, 1.6), draw(0.2, 0.5)
    apart = np.linalg.norm(PLACES - centres[:, None, None].astype(np.float32), axis=-1, keepdims=True)
    return (patches * (1 - depth * np.clip((radius - apart) / draw(0.25, 0.8) + 0.5, 0, 1))).astype(np.uint8)


def _drowned(rng: Generator, patches: Array) -> Array:
    """In so much grain that no stroke could be trusted."""
    grain = rng.standard_normal(patches.shape, np.float32) * rng.uniform(4.5, 10)
    return (patches * rng.uniform(0.12, 0.3) + grain).clip(0, 255).astype(np.uint8)


def _shows(
    film: HandFilm, player: Filmed, palms: Array | None, contact: tuple[float, str], view: tuple[float, float, float]
) -> float:
    """1 if the stroke is in view, little if it barely is, 0 if it is not, and not a number if nobody knows."""
    (t, action), (left, right, bottom) = contact, view
    if palms is None:
        whole = bottom > min(SHOWS_FACES, (film.frames.shape[1] - player.faces[0, 1]) / player.faces[0, 2] - 0.5)
        return 1 if whole and bottom > HIDES_FACES else 0 if bottom < HIDES_FACES else np.nan
    before, at = palms[np.searchsorted(film.times_s, [t - 0.11, t]).clip(0, len(palms) - 1)]
    x, y = at.mean(axis=0) - [0, 0.3] if action == CLAP else before[np.argmax(at[:, 1] - before[:, 1])] + [0, 0.1]
    return float(np.clip((bottom - y) / 0.5, 0, 1) * (left < x < right))
