"""Films of real mouths and of the demo's puppets, cut out by sight's own tracker.

The stretches of `bench/corpus/mouths.csv` say where a person purses their lips. Talk is model-labelled: it is where
the face mesh's lips keep moving.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from bench.clips import Row, VideoClip
from bench.family.studio import clutter
from flipper.events import RASPBERRY, WHISTLE
from flipper.sight.head import Head
from flipper.sight.mouth_patch import to_spans
from flipper.sight.nets import Array, Nets
from flipper.sight.picture import Picture
from flipper.sight.seating import survey
from flipper.simulator.acts import TALK, Act
from flipper.simulator.puppets import Puppet
from training.mouths.examples import STATES
from training.mouths.films import FILM_S, FPS, PX_PER_SPAN, SIZE, MouthFilm
from training.sight.clips import pictures_of

# In spans, over a third of a second: how much the gap between the lips varies in talk, and at most at rest.
TALKING, STILL = 0.02, 0.008
ROUNDED = 0.9  # of a mouth's usual width. Lips that are narrower may be taken for pursed


def _tracked(pictures: Iterable[Picture], nets: Nets, meshed: bool) -> tuple[Array, Array, Array]:
    """Patches; and by the mesh, each mouth's width and gap. They end where the face is lost."""
    head, patches, times_s, measures = None, [], [], []
    for picture in pictures:
        if head is None:
            face = max(survey(nets, picture, [], 1), key=lambda face: face.size, default=None)
            if (head := face and Head.find(nets, picture, face)) is None:
                continue
        head.follow(picture)
        if meshed:
            if (mesh := nets.mesh(picture.pixels, head.face)) is None:
                break
            if head.needs_mesh(picture.t):
                head.correct(picture, mesh)
            span, *own = np.linalg.norm(mesh[[33, 61, 13]] - mesh[[263, 291, 14]], axis=1)
            measures.append(np.array(own) / span)
        patches.append(head.mouth_in(picture, to_spans(SIZE, PX_PER_SPAN), SIZE))
        times_s.append(picture.t)
    return np.array(patches), np.array(times_s), np.array(measures)


def real_film(video: VideoClip, marked: list[Row], nets: Nets) -> MouthFilm:
    """`marked` has this video's stretches. The film has no frames if no face was found."""
    frames, times_s, measures = _tracked(pictures_of(video), nets, meshed=True)
    if len(frames) < 12:
        return MouthFilm(np.empty((0,)), times_s, [], person=video.source)
    widths, gaps = measures.T
    stir = np.lib.stride_tricks.sliding_window_view(np.pad(gaps, (7, 1), "edge"), 9).std(axis=1)
    unsure = np.zeros((len(frames), len(STATES)), bool)
    unsure[:, 0], unsure[:, 3] = stir < TALKING, stir > STILL
    unsure[:, 1] = widths < ROUNDED * np.percentile(widths, 60)
    shapes = [
        (start_s, end_s, TALK)
        for start_s, end_s in times_s[
            np.flatnonzero(np.diff(stir >= TALKING, prepend=False, append=False)).clip(0, len(frames) - 1)
        ].reshape(-1, 2)
    ]
    shapes = [(start_s - 0.1, end_s, name) for start_s, end_s, name in shapes]
    for row in (row for row in marked if row["shows"] in (WHISTLE, RASPBERRY)):
        start_s, formed_s, end_s = (float(row[key]) for key in ("start_s", "formed_s", "end_s"))
        shapes = [shape for shape in shapes if shape[1] < start_s or shape[0] > end_s]
        shapes.append(((start_s + formed_s) / 2, end_s + 0.04, row["shows"]))
        unsure[(times_s > formed_s) & (times_s <= end_s)] = [False, False, row["shows"] == WHISTLE, False]
        unsure[(times_s > end_s) & (times_s < end_s + (0.3 if video.label == "idle" else 9))] = True
    if video.label in ("pucker", "tongue") and not marked:
        unsure[times_s > video.events_s[0] - 0.2] = True
    return MouthFilm(frames, times_s, shapes, unsure=unsure, person=video.source)


def replayed(rng: Generator, film: MouthFilm, row: Row) -> MouthFilm:
    """One marked stretch, formed, held and released again and again at other speeds, as in a game."""
    draw, (start_s, formed_s, end_s) = rng.uniform, (float(row[key]) for key in ("start_s", "formed_s", "end_s"))
    keys, shapes, t = [(0.0, max(0.0, start_s - draw(0, 0.3)))], [], draw(0.3, 0.7)
    while t < FILM_S:
        corners_s = t + np.cumsum([0, draw(0.1, 0.24), draw(0.3, 0.7), draw(0.12, 0.25)])
        keys += zip(corners_s, (start_s, formed_s, draw(formed_s, end_s), start_s), strict=True)
        shapes.append((corners_s[:2].mean(), corners_s[2:].mean(), row["shows"]))
        t = corners_s[-1] + draw(0.1, 0.9)
        keys.append((t - 0.05, max(0.0, start_s - draw(0, 0.1))))
    times_s = np.arange(0, FILM_S, 1 / FPS)
    places = np.interp(np.interp(times_s, *np.array(keys).T), film.times_s, np.arange(len(film.frames)))
    later = (places % 1)[:, None, None, None]
    frames = film.frames[places.astype(int)] * (1 - later) + film.frames[np.ceil(places).astype(int)] * later
    unsure = np.zeros((len(frames), len(STATES)), bool)
    for half_s, released_s, name in shapes:  # nobody knows that these puckers would not be a lip trill's
        unsure[(times_s > half_s) & (times_s < released_s), 2] = name == WHISTLE and rng.random() < 0.5
    return replace(film, frames=frames.astype(np.uint8), times_s=times_s, shapes=shapes, unsure=unsure)


def puppet_film(rng: Generator, nets: Nets) -> MouthFilm:
    width = int(rng.uniform(150, 330))
    size, acts, t = (width, round(1.15 * width)), [], 0.8
    puppet, wall = Puppet(rng, size, True), clutter(rng, size)
    while t < FILM_S:
        acts.append(Act(t, 0, str(rng.choice([WHISTLE, RASPBERRY, RASPBERRY, WHISTLE, TALK])), rng.uniform(0.2, 0.5)))
        t += acts[-1].lasts_s + rng.uniform(0.55, 1.0)
    puppet.rehearse(acts)

    def picture(t: float) -> Picture:
        puppet.draw(pixels := wall.copy(), t)
        return Picture(t, np.ascontiguousarray(pixels[..., ::-1]))

    frames, times_s, _ = _tracked(map(picture, np.arange(0, FILM_S, 1 / FPS).tolist()), nets, meshed=False)
    return MouthFilm(
        frames,
        times_s,
        [(formed - 0.06, released + 0.06, act.action) for act, (formed, released) in puppet.lips.items()],
    )
