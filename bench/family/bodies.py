"""A clothed person in three dimensions, of any age, build and colour."""

from dataclasses import dataclass
from itertools import product
from typing import Literal

import cv2
import numpy as np
from scipy import sparse

from bench.family.expressions import FACE_UNITS
from bench.family.geometry import Array, X, Y, Z, normals
from bench.family.makehuman import BONES, SKIN_VERTICES, Detail, MakeHuman, Mesh
from bench.family.skeleton import SIDES, Skeleton

Age = Literal["little", "big", "adult"]
HAIRS = ("afro01", "bob02", "braid01", "long01", "ponytail01", "short01", "short02", "short03", "short04")
RACES = ("african", "asian", "caucasian")
HEAD = BONES.index("head")
SPAN_PER_EYES = 1.43  # the distance between the eyes' outer corners, over that between their middles


@dataclass(frozen=True, eq=False)
class Part:
    """One mesh of a person. Its arrays have a row for each corner: a vertex with one place in the texture."""

    texture: Array  # RGBA
    tint: Array
    gloss: float
    casts_shadow: bool
    surface: Array  # the place in the texture, and the colour and strength of paint over it
    triangles: Array
    rest: Array  # the place, then the normal
    weights: Array  # by bone
    expressions: Array | None  # how `rest` changes with each face unit


class Body:
    def __init__(self, rng: np.random.Generator, data: MakeHuman, age: Age, detail: Detail, legs: bool = False) -> None:
        self._rng, self._data, self.age, self._detail, self._legs = rng, data, age, detail, legs
        sex, races = str(rng.choice(["female", "male"])), rng.dirichlet([0.25] * 3)
        self.dark = bool(races[0] > 0.4)
        self._rest = self._shaped(sex, races)
        self.skeleton = Skeleton(data.joints(self._rest), data.parents)
        self.size = float(np.ptp(self._rest[:SKIN_VERTICES, 1])) / 1.7
        self._lips = np.average(self._rest, axis=0, weights=data.lips)
        self._eyes = np.array([self.skeleton.joints[f"eye.{side}"] for side in "RL"])
        self._span_m = SPAN_PER_EYES * float(np.ptp(self._eyes[:, 0]))
        if detail != "far":
            self._rest = self._with_own_mouth()
        self.parts = self._dressed(sex)
        self._ends = np.cumsum([len(part.rest) for part in self.parts])
        rest, weights = (np.vstack([getattr(part, name) for part in self.parts]) for name in ("rest", "weights"))
        points = np.hstack([rest[:, :3], np.ones((len(rest), 1)), rest[:, 3:], np.zeros((len(rest), 1))])
        # A row for each place and each normal, which the bones' stacked matrices multiply.
        skinning = weights.astype("f4")[:, None, :, None] * points.astype("f4").reshape(-1, 2, 1, 4)
        self._skinning = sparse.csr_matrix(skinning.reshape(2 * len(rest), -1))
        still = [np.zeros((len(FACE_UNITS), *part.rest.shape), "f4") for part in self.parts]
        moves = np.hstack(
            [z if p.expressions is None else p.expressions for p, z in zip(self.parts, still, strict=True)]
        )
        self._mobile = np.flatnonzero(np.abs(moves[..., :3]).max(axis=(0, 2)) > 1e-4)
        self._expressions = np.ascontiguousarray(moves[:, self._mobile]).reshape(len(FACE_UNITS), -1)

    def posed(self, matrices: Array, face: Array) -> list[Array]:
        """Each part's places and normals in the room, for one moment."""
        matrices = matrices.astype("f4")
        corners = (self._skinning @ matrices.swapaxes(1, 2).reshape(-1, 3)).reshape(-1, 6)
        moves = (face.astype("f4") @ self._expressions).reshape(-1, 3) @ matrices[HEAD, :, :3].T
        corners[self._mobile] += moves.reshape(-1, 6)
        return np.split(corners, self._ends[:-1])

    def marks(self, matrices: Array) -> Array:
        """Shape (moments, 5, 3): the outer corners of the right and left eyes, the lips, the left and right palms."""
        joints, middle = self.skeleton.joints, self._eyes.mean(axis=0) + 0.008 * Z
        marks = [(HEAD, middle + way * X * self._span_m / 2) for way in (-1, 1)] + [(HEAD, self._lips + 0.005 * Z)]
        marks += [(BONES.index(f"wrist.{side}"), joints[f"finger3-1.{side}"]) for side in SIDES]
        return np.stack([matrices[:, bone] @ np.append(point, 1) for bone, point in marks], axis=1)

    def _shaped(self, sex: str, races: Array) -> Array:
        rng, target = self._rng, self._data.target
        older, build = rng.random(), rng.uniform(-0.6, 0.9)
        stages = {
            "little": {"baby": 0.28 * (1 - older), "child": 0.72 + 0.28 * older},
            "big": {"child": 1 - 0.4 * older, "young": 0.4 * older},
            "adult": {"young": 1 - older**2, "old": older**2},
        }[self.age]
        shape = self._data.base.copy()
        for stage, share in stages.items():
            shape += share * sum(
                part * target(f"shapes/{race}-{sex}-{stage}") for race, part in zip(RACES, races, strict=True)
            )
            weight = "max" if build > 0 else "min"
            shape += share * abs(build) * target(f"shapes/universal-{sex}-{stage}-averagemuscle-{weight}weight")
        return shape

    def _with_own_mouth(self) -> Array:
        """Wider or narrower, fuller or thinner, and with a nose and a chin of its own."""
        draw, apart = self._rng.normal, (self._rest - self._lips) / self._span_m
        moves = np.exp(-np.sum((apart / [0.5, 0.22, 0.5]) ** 2, axis=1))[:, None] * (
            apart * [draw(0.03, 0.15), draw(-0.05, 0.25), 0] + [0, draw(0, 0.015), draw(0, 0.02)]
        )
        for up in (0.35, -0.4):
            near = np.exp(-np.sum(((apart - up * Y) / [0.35, 0.2, 0.5]) ** 2, axis=1))[:, None]
            moves += near * (apart * X * draw(0, 0.15) + [0, draw(0, 0.025), draw(0, 0.035)])
        return self._rest + moves * self._span_m

    def _dressed(self, sex: str) -> list[Part]:
        rng, data = self._rng, self._data
        years = rng.choice(["young", "middleage", "old"]) if self.age == "adult" else "young"
        skin = rng.choice(data.names(f"textures/{years}_{'dark' if self.dark else 'light'}skinned_{sex}*"))
        tone = (rng.uniform(0.6, 2.0) if self.dark else rng.uniform(0.45, 1.05)) * rng.normal([1, 0.95, 0.9], 0.04)
        clothes, hair = rng.choice(data.names("wear/*casualsuit*.obj")), rng.choice(HAIRS)
        hair_tint = rng.uniform(0.1, 1.1) * rng.uniform(0.8, 1.1, 3)
        bearded = self.age == "adult" and sex == "male" and rng.random() < 0.5
        bare = data.mesh(clothes, self._detail, self._legs, skin=True)
        parts = [
            self._part(bare, self._texture(skin), tone, rng.uniform(0.01, 0.1), True, self._face_paint(bare, bearded)),
            self._part(self._mesh(clothes), self._cloth(f"{clothes}_diffuse"), np.ones(3), 0, True),
        ]
        worn = [(hair, f"{hair}_diffuse", hair_tint, 0.02)] * (rng.random() < 0.92)
        if self._detail != "far":
            brows, eyes = rng.choice(data.names("wear/eyebrow*.obj")), rng.choice(data.names("textures/*_eye.png"))
            tongue_tint = rng.uniform(0.35, 1.5) * rng.uniform([0.85, 0.6, 0.65], [1.15, 1.35, 1.5])
            worn += [
                ("teeth_base", "teeth", np.full(3, rng.uniform(0.3, 1.1)), 0),
                ("tongue01", "tongue01_diffuse", tongue_tint, rng.uniform(0, 0.3)),
            ]
            worn += [("high-poly", eyes, np.full(3, 0.7), 0.2), (brows, brows, np.ones(3), 0)] * (
                self._detail == "film"
            )
        parts += [self._part(self._mesh(name), self._texture(picture), *look) for name, picture, *look in worn]
        return [part for part in parts if len(part.triangles)] + ([self._glasses()] if rng.random() < 0.25 else [])

    def _mesh(self, name: str) -> Mesh:
        return self._data.mesh(name, self._detail, self._legs)

    def _texture(self, name: str) -> Array:
        return self._data.texture(name, 128 if self._detail == "far" else 512)

    def _cloth(self, name: str) -> Array:
        """As it comes, or dyed: plain, striped, checked or blotched, and now and then in the colour of skin."""
        rng, cloth = self._rng, self._texture(name).copy()
        if rng.random() < 0.7:
            cells = [(1, 1), (1, 1), (60, 1), (1, 60), (40, 40), (9, 9)][rng.integers(6)]
            dyes = rng.uniform(10, 255, (2, 1)) * rng.uniform(rng.uniform(0.1, 0.9), 1, (2, 3))
            dyes[0] = rng.uniform(90, 230) * np.array([1, 0.75, 0.6]) if rng.random() < 0.15 else dyes[0]
            pattern = cv2.resize(dyes[rng.integers(2, size=cells)], cloth.shape[:2], interpolation=cv2.INTER_NEAREST)
            weave = cv2.cvtColor(cloth, cv2.COLOR_RGBA2GRAY)[..., None] + 40.0
            cloth[..., :3] = (pattern * (weave / weave.mean()) ** 0.3).clip(0, 255)
        return cloth

    def _face_paint(self, skin: Mesh, bearded: bool) -> Array:
        """The lips' own colour, and stubble, a moustache or a beard."""
        rng, lips = self._rng, skin.mix @ self._data.lips
        x, y, z = ((skin.on(self._rest) - self._lips) / self._span_m).T
        colour = rng.uniform(0.35, 0.8) * rng.uniform([0.9, 0.3, 0.35], [1, 0.7, 0.7]) * (0.7 if self.dark else 1)
        paint = np.column_stack([np.tile(colour, (len(x), 1)), lips * rng.choice([0, 0.3, 0.6, 0.9])])
        if bearded:
            moustache = (np.abs(x) < 0.38) & (y > 0) & (y < 0.22)
            jaw = (y < 0.1 + 0.25 * np.abs(x)) & (y > -0.75) & (np.abs(x) < rng.choice([0, 0.4, 1, 1]))
            hairy = (moustache | jaw) & (z > -1) & (lips < 0.25)
            paint[hairy] = [*(rng.choice([0.08, 0.15, 0.3, 0.7]) * rng.uniform([1, 0.7, 0.5], 1)), rng.uniform(0.3, 1)]
        return paint

    def _part(
        self,
        mesh: Mesh,
        texture: Array,
        tint: Array,
        gloss: float,
        casts_shadow: bool = False,
        paint: Array | None = None,
    ) -> Part:
        vertices, weights = mesh.on(self._rest), (mesh.mix @ self._data.weights).clip(0)
        corners, triangles = np.unique(mesh.triangles[..., 0] * 2**20 + mesh.triangles[..., 1], return_inverse=True)
        own, coordinates = np.divmod(corners, 2**20)

        def shaped(moved: Array) -> Array:
            return np.hstack([moved, normals(moved, mesh.triangles[..., 0])]).astype("f4")[own]

        rest, expressions = shaped(vertices), None
        if self._detail != "far" and (mesh.mix @ self._data.target("face/jawOpen")).any():
            moves = [mesh.mix @ sum(self._data.target(f"face/{t}") for t in targets) for targets in FACE_UNITS.values()]
            moves = [move * self._span_m / 0.088 for move in moves]
            if mesh is self._mesh("tongue01"):
                moves[list(FACE_UNITS).index("tongue")] = self._own_tongue(
                    vertices, moves[list(FACE_UNITS).index("tongue")]
                )
            expressions = np.array([shaped(vertices + move) - rest for move in moves])
        surface = np.hstack([mesh.coordinates[coordinates], np.zeros((len(own), 4)) if paint is None else paint[own]])
        weights = weights[own] / weights[own].sum(axis=1, keepdims=True).clip(1e-9)
        return Part(texture, tint, gloss, casts_shadow, surface, triangles.reshape(-1, 3), rest, weights, expressions)

    def _own_tongue(self, vertices: Array, moves: Array) -> Array:
        """Long or short, broad or pointed, thick or thin, and hanging or level."""
        draw, out = self._rng.uniform, vertices + moves
        tip = np.clip((out[:, 2] - self._lips[2] + 0.025) / 0.025, 0, 1)[:, None]
        girth = (out - np.average(out, axis=0, weights=tip[:, 0] ** 2 + 1e-9)) * [draw(-0.35, 0.3), draw(-0.2, 0.6), 0]
        return moves + tip * (girth + [draw(-0.003, 0.003), draw(-0.006, 0.005), draw(-0.003, 0.012)])

    def _glasses(self) -> Part:
        rng, angles = self._rng, np.linspace(0, 2 * np.pi, 11)
        ring = np.column_stack([np.cos(angles), rng.uniform(0.6, 0.95) * np.sin(angles), 0 * angles]) * self._span_m
        rims = product(self._eyes + 0.028 * Z, (0.34, 0.34 - rng.uniform(0.025, 0.06)))
        places = np.vstack([eye + radius * ring for eye, radius in rims])
        firsts = np.concatenate([np.arange(10), 22 + np.arange(10)])[:, None]
        triangles = np.vstack([firsts + [0, 1, 11], firsts + [1, 12, 11]])
        frame = np.append(rng.uniform(0, 110, 3), 255).astype("u1").reshape(1, 1, 4)
        rest, weights = np.hstack([places, np.tile(Z, (44, 1))]), np.eye(len(BONES))[[HEAD] * 44]
        return Part(frame, np.ones(3), 0.2, False, np.zeros((44, 6)), triangles, rest, weights, None)
