"""Short films of one player, from real clips, figures and puppets, through a poor camera and sight's own meter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from flipper.events import CLAP, HAND_ACTIONS, RAISE_HAND, SLAP
from flipper.sight.motion import CORNER, KEPT_FRAMES, PATCH_PX, PX_PER_FACE, MotionMeter, bin_shares
from flipper.sight.nets import Array, Face
from flipper.sight.picture import Picture
from flipper.simulator.acts import FEINT, TOSS, Act
from flipper.simulator.puppets import Puppet
from training.gestures.camera import FILM_S, PoorCamera
from training.gestures.clips import Clip
from training.gestures.drills import FIDGET_SHARES, Shadow, stack_hands
from training.gestures.figures import Figure, Routine

RATES, RATE_SHARES = (30, 25, 20, 15, 12.5), (0.5, 0.1, 0.05, 0.27, 0.08)
PUPPET_PX = (140, 200)
PUPPET_KINDS = ("puppet", "fidget", "stacker")
USUAL_SHARES = {SLAP: 0.4, CLAP: 0.34, FEINT: 0.12, TOSS: 0.1, RAISE_HAND: 0.04}
_X, _Y = np.indices(PATCH_PX[::-1])[::-1] / PX_PER_FACE + CORNER[:, None, None]
_TO_PATCH = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP

Contacts = Sequence[tuple[float, str]]


@dataclass(frozen=True)
class Film:
    """What the meter made of a film. A moment is a frame in which the network would be asked."""

    cells: Array  # int8, of shape (frames, CHANNELS, CELLS, CELLS)
    inside: Array
    times_s: Array  # of the frames
    steps_s: Array
    moments: Array  # which frames
    shares: Array  # shape (moments, bins, KEPT_FRAMES), over the frames that end with the moment's
    contacts: Contacts
    poor: bool  # grey or dim
    kind: str = "figure"  # or one of PUPPET_KINDS, "overlay", or a real clip's label
    person: str = ""  # empty for a drawing
    origin: int = 0  # the number of the clip, or the puppet's seed
    shown: Array | None = None  # for each frame, which of the clip's it is


def real_film(rng: Generator, clip: Clip, number: int) -> Film:
    times_s, picks, patches, inside, contacts = _real_patches(rng, clip)
    film = _measured(rng, times_s, patches, inside, contacts)
    shown = picks[np.searchsorted(times_s, film.times_s)]
    return replace(film, kind=clip.video.label, person=clip.video.source, origin=number, shown=shown)


def overlay_film(rng: Generator, clip: Clip) -> Film:
    """Drawn arms before a real person, so that a real picture's grain and sway are no sign that nothing happened."""
    times_s, _, patches, _, _ = _real_patches(rng, clip)
    routine, inside = _routine(rng, times_s[-1])
    patches = Figure(rng, routine).film(times_s, rng.uniform(0.1, 1) * (times_s[1] - times_s[0]), patches)
    return replace(_measured(rng, times_s, patches, inside, routine.contacts), kind="overlay", person=clip.video.source)


def figure_film(rng: Generator) -> Film:
    (routine, inside), rate = _routine(rng, FILM_S), rng.choice(RATES, p=RATE_SHARES)
    times_s = shown_s = np.arange(0, FILM_S, 1 / rate)
    if rate == 30 and rng.random() < 0.25:  # a slower camera that pads its rate with copies
        real_rate = rng.uniform(15, 30)
        shown_s = np.round(times_s * real_rate) / real_rate
    patches = Figure(rng, routine).film(shown_s, rng.uniform(0.1, 1) / rate)
    if rng.random() < 0.25:  # a table's edge or a box hides the hands, and not the edge of the picture
        for patch in patches:
            patch[routine.bottom < _Y] = patches[0][-1, 0]
        inside = np.broadcast_to(inside[0], inside.shape).copy()
    return _measured(rng, times_s, patches, inside, routine.contacts)


def rehearsed_puppet(seed: int, size: tuple[int, int], kind: str) -> tuple[Puppet, list[Act], Face]:
    """The same seed gives the same player and acts at any size."""
    rng = np.random.default_rng(seed)
    puppet, acts, t = Puppet(rng, size, rng.random() < 0.6), [], rng.uniform(0.5, 0.9)
    shares = FIDGET_SHARES if kind == "fidget" else USUAL_SHARES
    while t < FILM_S:
        action = str(rng.choice(list(shares), p=list(shares.values())))
        acts.append(Act(t, 0, action, 0.3))
        t += 1.5 if action == RAISE_HAND else rng.choice([rng.uniform(0.27, 0.45), rng.uniform(0.6, 1.1)])
    puppet.rehearse(acts)
    if kind == "stacker":
        acts = stack_hands(rng, puppet)
    x, y = puppet.origin_px + np.array([0, 0.4 * (1 - puppet.build)]) * puppet.px_per_m
    return puppet, acts, Face(x, y, 0.15 * puppet.build * puppet.px_per_m)


def puppet_film(rng: Generator, kind: str = "puppet") -> Film:
    seed = int(rng.integers(2**31))
    puppet, acts, face = rehearsed_puppet(seed, PUPPET_PX, kind)
    shadow = Shadow(rng, PUPPET_PX) if kind == "fidget" and rng.random() < 0.5 else None
    wall = rng.uniform(110, 210, 3) + rng.normal(0, 14, (9, 4, 3))
    wall = cv2.resize(wall.clip(0, 255).astype(np.uint8), PUPPET_PX, interpolation=cv2.INTER_NEAREST)
    to_picture, times_s, patches = _placing(rng, face, 0.6), np.arange(0, FILM_S, 1 / rng.choice([30, 30, 15])), []
    for t in times_s.tolist():
        puppet.draw(pixels := wall.copy(), t)
        patches.append(Picture(t, shadow.cast(pixels, t) if shadow else pixels).patch(to_picture, PATCH_PX))
    inside = cv2.warpAffine(np.ones(PUPPET_PX[::-1], np.uint8), to_picture, PATCH_PX, flags=_TO_PATCH)
    contacts = [(act.t, act.action) for act in acts if act.action in HAND_ACTIONS]
    return replace(_measured(rng, times_s, patches, inside, contacts), kind=kind, origin=seed)


def _routine(rng: Generator, length_s: float) -> tuple[Routine, Array]:
    bottom = rng.uniform(1.7, 5.5)
    inside = (bottom > _Y) & (-rng.uniform(1.6, 3.6) < _X) & (rng.uniform(1.6, 3.6) > _X)
    return Routine(rng, length_s, min(bottom, 5)), inside.astype(np.uint8)


def _real_patches(rng: Generator, clip: Clip) -> tuple[Array, Array, list[Array], Array, Contacts]:
    """At another speed and rate, and perhaps with a slow shutter. What is no action may be played backwards."""
    events_s = clip.video.events_s if clip.video.label == CLAP else ()
    speed = np.exp(rng.uniform(np.log(0.8), np.log(1.7 if events_s else 1.25)))
    own_s = np.array([frame.t for frame in clip.frames]) / speed
    step_s, wanted_s = float(np.median(np.diff(own_s))), 1 / rng.choice(RATES, p=RATE_SHARES)
    if rng.random() < 0.4:  # a steady rate, which repeats or drops frames
        times_s = np.arange(rng.uniform(0, wanted_s), own_s[-1], wanted_s)
        picks = np.abs(own_s - times_s[:, None]).argmin(axis=1)
    else:
        every = max(1, round(wanted_s / step_s), int(np.ceil(0.025 / step_s)))
        picks = np.arange(rng.integers(every), len(own_s), every)
        times_s = own_s[picks]
    if not events_s and rng.random() < 0.4:
        picks = picks[::-1]
    to_picture, blurred = _placing(rng, clip.face, 1.0), int(step_s < 0.045 and rng.random() < 0.25)
    pairs = ((clip.frames[pick].pixels, clip.frames[max(0, pick - blurred)].pixels) for pick in picks)
    patches = [Picture(0, cv2.addWeighted(a, 0.5, b, 0.5, 0)).patch(to_picture, PATCH_PX) for a, b in pairs]
    inside = cv2.warpAffine(np.ones(clip.frames[0].pixels.shape[:2], np.uint8), to_picture, PATCH_PX, flags=_TO_PATCH)
    inside &= np.abs(_X) < rng.uniform(2.0, 4.0)
    return times_s, picks, patches, inside, [(t / speed + blurred * step_s / 2, CLAP) for t in events_s]


def _placing(rng: Generator, face: Face, spread: float) -> Array:
    """From the patch to the picture, a little off in size, shape, tilt and place, and perhaps mirrored."""
    tilt = spread * rng.normal(0, 0.12)
    turn = np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]])
    sizes = np.exp(spread * (rng.uniform(-0.25, 0.25) + rng.uniform(-0.1, 0.1, 2))) * [rng.choice([-1, 1]), 1]
    linear, corner = face.size * turn * sizes, CORNER + spread * rng.uniform(-0.45, 0.45, 2)
    return np.column_stack([linear / PX_PER_FACE, face.centre + linear @ corner])


def _measured(rng: Generator, times_s: Array, patches: list[Array], inside: Array, contacts: Contacts) -> Film:
    camera = PoorCamera(rng, PATCH_PX)
    shots = (camera.shoot(t, patch) for t, patch in zip(times_s.tolist(), patches, strict=True))
    meter = MotionMeter(times_s[0], next(shots), inside)
    motions, moments, shares = [], [], []
    for t, shot in zip(times_s[1:].tolist(), shots, strict=True):
        if meter.push(t, shot):
            motions.append(meter.recent[-1])
            if meter.stirred:
                moments.append(len(motions) - 1)
                shares.append(np.pad(bin_shares(meter.recent), ((0, 0), (KEPT_FRAMES - len(meter.recent), 0))))
    return Film(
        np.rint(127 * np.array([motion.cells for motion in motions])).astype(np.int8),
        meter.inside_cells,
        np.array([motion.t for motion in motions]),
        np.array([motion.step_s for motion in motions]),
        np.array(moments, int),
        np.array(shares, np.float16),
        contacts,
        camera.is_poor,
    )
