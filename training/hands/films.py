"""Small films of hands, from the drawn family, the demo's puppets and real clips. Places are in a film's pixels."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from bench.family.acting import LIVELY, RESTLESS, Habits, Player
from bench.family.geometry import Array, Y
from bench.family.makehuman import MakeHuman
from bench.family.studio import Studio, clutter, projected
from flipper.events import CLAP, HAND_ACTIONS, RAISE_HAND, SLAP, WHISTLE
from flipper.simulator.acts import FEINT, GATHER, SQUARE, TOSS, WITH_CARDS, Act
from flipper.simulator.drawing import stamp
from flipper.simulator.puppets import Puppet
from training.sight.cast import neighbours, spans_in

FPS, FILM_S = 30, 6.5
FACE_PX, SUPERSAMPLING = 12.0, 1.5
REACH_FACES = np.array([[-4.0, -2.2], [4.0, 6.0]])
SPANS_PER_FACE = 1.6
SHARES = {SLAP: 0.44, CLAP: 0.36, FEINT: 0.07, WHISTLE: 0.06, TOSS: 0.04, RAISE_HAND: 0.03}
# Drills are of what the network gets wrong: feints, and a neighbour's slap that lands before the player.
DRILL_SHARES = {SLAP: 0.36, CLAP: 0.22, FEINT: 0.3, WHISTLE: 0.04, TOSS: 0.08}
DRILL_HABITS = {"reach": 0.55, "stands": 0.15, "lap": 0.2}
LAP = (0.15, 0.7, 0.85, 0.9)  # a puppet's hand, out of the picture

Script = Callable[[Generator, float, bool], list[Act]]  # one player's acts, from a reveal, in a drill or not


@dataclass(frozen=True)
class Filmed:
    """One player. Arrays have a row for each frame, and hands are left and then right."""

    faces: Array  # x, y and size
    contacts: list[tuple[float, str]]
    palms: Array | None = None  # (frames, 2, 2)
    poses: Array | None = None  # (frames, 2, 3): how far the palm faces down, the fingers point up, and they curl
    decoys_s: tuple[float, ...] = ()  # of feints, and of what is done with cards


@dataclass(frozen=True)
class HandFilm:
    frames: Array
    times_s: Array
    players: list[Filmed]
    person: str = ""  # empty for a drawing


def _acts(rng: Generator, reveal: float, drill: bool) -> list[Act]:
    acts, t, shares = [], reveal + rng.normal(0.55, 0.1), DRILL_SHARES if drill else SHARES
    for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3])):
        action = str(rng.choice(list(shares), p=list(shares.values())))
        t += 0.25 * (action in (TOSS, RAISE_HAND))
        acts.append(Act(t, 0, action, 0.3))
        for _ in range(rng.integers(1, 4) if action in HAND_ACTIONS and rng.random() < 0.25 else 0):
            acts.append(Act(t := t + rng.uniform(0.17, 0.32), 0, action, 0.3))
        t += rng.uniform(0.25, 0.5) + 0.5 * (action in (TOSS, RAISE_HAND))
    return acts


def _claps(rng: Generator, reveal: float, drill: bool) -> list[Act]:
    return [replace(act, action=CLAP) if act.action == SLAP else act for act in _acts(rng, reveal, drill)]


def _acts_with_cards(rng: Generator, reveal: float, drill: bool) -> list[Act]:
    """A toss, mostly with a deed hard upon it. Then a pile may be gathered and squared, and a deed may follow that."""
    draw, t = rng.uniform, reveal + rng.uniform(0, 0.35)
    acts = [Act(t, 0, TOSS, 0.2)]
    if rng.random() < 0.6:
        acts += [act for act in _acts(rng, t + draw(-0.2, 0.2), drill) if act.action != TOSS and act.t > t + 0.22]
    for action in (GATHER, SQUARE):
        if rng.random() < 0.3:
            acts.append(Act(acts[-1].t + acts[-1].lasts_s + draw(0.25, 0.6), 0, action, draw(0.4, 0.9)))
    if acts[-1].action in (GATHER, SQUARE) and rng.random() < 0.3:
        acts.append(Act(acts[-1].t + acts[-1].lasts_s + draw(0.25, 0.5), 0, str(rng.choice(HAND_ACTIONS)), 0.3))
    return acts


def _play(rng: Generator, players: list[Player], drill: bool, script: Script, usual: Habits) -> list[list[Act]]:
    """Races come one after another, so that neighbours often strike together."""
    done: list[list[Act]] = [[] for _ in players]
    reveal = rng.uniform(0, 0.4)
    while reveal < FILM_S:
        ends_s = []
        for player, acts in zip(players, done, strict=True):
            own = script(rng, reveal, drill)
            habits = [
                name for name, chance in {**usual, **(DRILL_HABITS if drill else {})}.items() if rng.random() < chance
            ]
            ends_s.append(player.race(own, reveal, habits))
            acts += own
        reveal = max(ends_s) + rng.uniform(0.6, 0.9)
    return done


def _decoys_s(acts: list[Act]) -> tuple[float, ...]:
    midway_s = (act.t + act.lasts_s / 2 for act in acts if act.action == SQUARE)
    return (*(act.t for act in acts if act.action in (FEINT, *WITH_CARDS)), *midway_s)


def drawn_film(
    rng: Generator, data: MakeHuman, drill: bool = False, script: Script = _acts, habits: Habits = LIVELY
) -> HandFilm:
    room, players = neighbours(rng, data, 3 if drill else int(rng.choice([2, 3, 3])), "far", drill)
    done, times_s = _play(rng, players, drill, script, habits), np.arange(0, FILM_S, 1 / FPS)
    strikes_s = np.array([act.t for acts in done for act in acts if act.action in HAND_ACTIONS])
    shutter_s = rng.uniform(0.004, 0.01) * (rng.random() < 0.5)
    blurred = [bool(shutter_s and np.any((strikes_s > t - 0.01) & (strikes_s < t + 0.07))) for t in times_s]
    moments_s = np.concatenate(
        [[t - shutter_s, t + shutter_s] if b else [t] for t, b in zip(times_s, blurred, strict=True)]
    )

    poses = [player.poses(times_s) for player in players]
    marks = [p.body.marks(p.body.skeleton.matrices(own)) for p, own in zip(players, poses, strict=True)]
    spans = [spans_in(room, own) for own in marks]
    centres = [
        projected(room, own[:, :2]).mean(axis=1) + np.outer(span, [0, 0.3])
        for own, span in zip(marks, spans, strict=True)
    ]
    sizes = SPANS_PER_FACE * np.median(spans, axis=1)
    corners = np.vstack(
        [np.median(centre, axis=0) + size * REACH_FACES for centre, size in zip(centres, sizes, strict=True)]
    )
    least, most = corners.min(axis=0).clip(-1.1), np.minimum(corners.max(axis=0), [1.1, 0.7])
    zoom = FACE_PX / sizes.mean()
    size = tuple(np.ceil((most - least) * zoom / 2).astype(int) * 2)
    window = np.column_stack([np.eye(2), -least]) * zoom * SUPERSAMPLING + [0, 0, (SUPERSAMPLING - 1) / 2]
    drawn_size = round(size[0] * SUPERSAMPLING), round(size[1] * SUPERSAMPLING)
    studio = Studio(rng, room, [player.body for player in players], drawn_size, shadows=rng.random() < 0.4)
    matrices = [player.body.skeleton.matrices(player.poses(moments_s)) for player in players]

    def shot(moment: int) -> Array:
        for player, own, pose in zip(players, matrices, poses, strict=True):
            studio.move(player.body, own[moment], pose.face[0])
        return cv2.resize(studio.shoot(window), size, interpolation=cv2.INTER_AREA)

    shots = map(shot, range(len(moments_s)))
    frames = [cv2.addWeighted(next(shots), 0.5, next(shots), 0.5, 0) if b else next(shots) for b in blurred]
    filmed = []
    for acts, pose, own, centre, span in zip(done, poses, marks, centres, spans, strict=True):
        hands = np.stack(list(pose.hands.values()), axis=1)
        shapes = np.dstack([-hands[..., 6:9] @ Y, hands[..., 3:6] @ Y, hands[..., 9] / 40])
        faces = zoom * np.column_stack([centre - least, SPANS_PER_FACE * span])
        contacts = [(act.t, act.action) for act in acts if act.action in HAND_ACTIONS]
        filmed.append(Filmed(faces, contacts, zoom * (projected(room, own[:, 3:]) - least), shapes, _decoys_s(acts)))
    return HandFilm(np.array(frames), times_s, filmed)


def clap_film(rng: Generator, data: MakeHuman) -> HandFilm:
    """People differ far more in how they clap than in how they slap."""
    return drawn_film(rng, data, script=_claps)


def restless_film(rng: Generator, data: MakeHuman) -> HandFilm:
    return drawn_film(rng, data, rng.random() < 0.4, habits=RESTLESS)


def card_film(rng: Generator, data: MakeHuman) -> HandFilm:
    """A family that plays with real cards."""
    return drawn_film(rng, data, script=_acts_with_cards)


def _stack_hands(rng: Generator, puppet: Puppet) -> list[Act]:
    """One hand lies still, and the other is brought gently down on it again and again."""
    draw, acts = rng.uniform, []
    puppet.sprite = np.ascontiguousarray(np.rot90(puppet.sprite))
    side, y, tall = int(rng.choice([-1, 1])), draw(0.26, 0.43), draw(0.6, 0.9)
    lower, met = (draw(-0.02, 0.02), y, 1.0, tall), (draw(-0.02, 0.02), y - draw(0.03, 0.05), 1.0, tall)
    up = (met[0], met[1] - draw(0.07, 0.16), 1.0, tall)
    keys, t = [(-1.0, up, False)], draw(0.6, 1.0)
    while t < FILM_S:
        parts_s = t + draw(0.1, 0.6)
        keys += [(t - draw(0.11, 0.24), up, False), (t, met, True), (parts_s, met, False), (parts_s + 0.35, up, False)]
        acts.append(Act(t, 0, CLAP, 0.3))
        t = keys[-1][0] + draw(0.3, 0.7)
    puppet.keys = {side: [*keys, (np.inf, up, False)], -side: [(-1.0, lower, False), (np.inf, lower, False)]}
    return acts


def puppet_film(rng: Generator) -> HandFilm:
    """The demo's puppets, two abreast. Some sway, wear printed hands, lower their own, or stand up and drop."""
    column, times_s = (100, 150), np.arange(0, FILM_S, 1 / FPS)
    frames, filmed = np.repeat(clutter(rng, (2 * column[0], column[1]))[None], len(times_s), axis=0), []
    in_view, draw = rng.random() < 0.5, rng.uniform
    for seat in range(2):
        puppet, acts, drill = Puppet(rng, column, in_view), [], rng.random() < 0.5
        while not acts or acts[-1].t < FILM_S - 3.2:
            acts += _acts(rng, acts[-1].t + draw(0.2, 0.7) if acts else 0, drill)
        puppet.shirt = draw(0.8, 1) * np.array(puppet.skin) if rng.random() < 0.25 else puppet.shirt
        acts = [replace(act, action=TOSS) if act.action == FEINT and rng.random() < 0.7 else act for act in acts]
        puppet.rehearse(acts)
        if rng.random() < 0.15:
            acts = _stack_hands(rng, puppet)
        free_s, seated, rises_px = acts[-1].t + 1.1, puppet.origin_px, draw(10, 45) * (rng.random() < 0.6)
        keys_s = free_s + np.cumsum([0, draw(0.35, 0.6), draw(0.1, 0.4), draw(0.15, 0.35)])
        for keys in puppet.keys.values() if not (in_view or rises_px) or not in_view and rng.random() < 0.3 else ():
            keys[-1:] = (free_s, puppet.rest, False), (keys_s[1], LAP, False), (np.inf, LAP, False)
        faces, palms, sways = [], [], draw([0, 3], [9, 9]) * (rng.random() < 0.5)  # in pixels, and radians a second
        prints = draw([-0.09, 0.2], [0.09, 0.3], (rng.choice([0, 0, 2]), 2)) * puppet.px_per_m
        for frame, t in zip(frames, times_s.tolist(), strict=True):
            puppet.origin_px = seated - [
                sways[0] * np.sin(sways[1] * t),
                np.interp(t, keys_s, [0, rises_px, rises_px, 0]),
            ]
            puppet.draw(frame[:, seat * column[0] : (seat + 1) * column[0]], t)
            origin, px_per_m = puppet.origin_px + [seat * column[0], 0], puppet.px_per_m
            for place in prints:
                stamp(frame, puppet.sprite, origin + place, (0.7, 0.7))
            faces.append([*origin + [0, 0.4 * (1 - puppet.build) * px_per_m], 0.15 * puppet.build * px_per_m])
            palms.append([origin + puppet.hand_at(side, t)[:2] * [side, 1] * px_per_m for side in (1, -1)])
        contacts = [(act.t, act.action) for act in acts if act.action in HAND_ACTIONS]
        decoys_s = (*_decoys_s(acts), keys_s[1], keys_s[3])
        filmed.append(Filmed(np.array(faces) * 0.6, contacts, np.array(palms) * 0.6, None, decoys_s))
    small = [cv2.resize(frame, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)[..., ::-1] for frame in frames]
    return HandFilm(np.array(small), times_s, filmed)
