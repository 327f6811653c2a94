"""The demo's puppets before an Eye, with no camera lag."""

from contextlib import closing
from functools import cache
from types import SimpleNamespace

import numpy as np

from flipper.events import Effort, Forming, Frame, Gesture, Lips, Unseen
from flipper.profile import Profile
from flipper.sight.eye import Eye
from flipper.sight.hands import MAY_SHIFT_S
from flipper.sight.models import fetch_models
from flipper.simulator.acts import Act
from flipper.simulator.puppets import Puppet
from flipper.simulator.webcam import Webcam

models = cache(fetch_models)
SEAT_PX, HEIGHT = 320, 400


def puppet(seed, skin=None, *, width=SEAT_PX, table_in_view=True):
    rng = np.random.default_rng(seed)
    made = Puppet(rng, (width, HEIGHT), table_in_view)
    return made if skin in (None, made.skin) else puppet(seed + 1000, skin, width=width, table_in_view=table_in_view)


def film(actors, acts, length_s, *, fps=30):
    """`acts` are tuples of a time, a seat, an action, and perhaps how long it lasts."""
    webcam = Webcam(np.random.default_rng(0), actors, (SEAT_PX * len(actors), HEIGHT))
    webcam.lag_s = 0
    webcam.rehearse([Act(*act) if len(act) == 4 else Act(*act, 0.3) for act in acts])
    return [Frame(index / fps, webcam.shoot(index / fps)) for index in range(round(length_s * fps))]


def watch(frames, profile, *, equal_columns=False, effort=lambda t: Effort.FULL, racing=lambda t: True):
    """All that an Eye makes of the frames. It also holds the Eye to its watermark."""
    profile = Profile.plain(profile) if isinstance(profile, int) else profile
    seen, views, watermarks_s, told_s = [], [], [], {}
    with closing(Eye(profile, models(), equal_columns=equal_columns)) as eye:
        for frame in frames:
            eye.effort, eye.racing = effort(frame.t), racing(frame.t)
            promised_s, unripe = eye.watermark_s, eye.unripe
            new = eye.push(frame)
            earliest_s = min([promised_s, *(each.t - MAY_SHIFT_S for each in unripe)])
            assert all(each.t >= promised_s for each in new if isinstance(each, Lips))
            assert all(each.t >= earliest_s for each in new if isinstance(each, Gesture))
            assert eye.watermark_s >= promised_s
            seen += new
            told_s |= {each.t: frame.t for each in new if isinstance(each, Gesture)}
            views.append(eye.view)
            watermarks_s.append(eye.watermark_s)
        seen += eye.finish()
        gestures = [each for each in seen if isinstance(each, Gesture)]
        return SimpleNamespace(
            seen=seen,
            sure=sorted((g.t, g.seat, action) for g in gestures for action, p in g.chances.items() if p > 0.5),
            lips=[each for each in seen if isinstance(each, Lips)],
            formings=[each for each in seen if isinstance(each, Forming)],
            unseen=[each for each in seen if isinstance(each, Unseen)],
            views=views,
            watermarks_s=watermarks_s,
            told_s=told_s,
            profile=eye.with_seats(profile),
        )


def assert_found(watched, acts, within_s=0.025):
    assert [found[1:] for found in watched.sure] == [act[1:3] for act in acts]
    assert all(abs(found[0] - act[0]) < within_s for found, act in zip(watched.sure, acts, strict=True))
