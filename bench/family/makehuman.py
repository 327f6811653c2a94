"""Reads MakeHuman's meshes, shapes and rig, and thins the meshes. bench/README.md says where to get them."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from bench.family.geometry import Array
from flipper.errors import BadInput

SKIN_VERTICES = 13_380  # the rest of the base mesh only helps to fit joints and clothes
FINGERS = [f"finger{finger}-{joint}" for finger in range(2, 6) for joint in (1, 2, 3)]
_LIMBS = ["upperarm01", "lowerarm01", "lowerarm02", "wrist", "finger1-1", *FINGERS, "upperleg01", "lowerleg01"]
# Those that ever bend, parents first. Any other moves with the nearest of these above it.
BONES = ["root", "spine05", "spine04", "spine03", "neck01", "head", *(f"{b}.{side}" for side in "LR" for b in _LIMBS)]

# Drawing costs by the triangle, so vertices that share a cell are merged. The cell, in metres, of the face, of the
# hands and of the rest; 0 keeps every vertex, and None leaves that part out.
Detail = Literal["far", "film", "face"]
CELLS_M = {"far": (0.035, 0.024, 0.065), "film": (0.004, 0.011, 0.03), "face": (0.0035, None, 0.04)}
FACE_REACH_M, BUST_REACH_M, BROW_ABOVE_M = 0.085, 0.26, 0.1  # from the lips


@dataclass(frozen=True, eq=False)
class Mesh:
    """Each vertex is a mix of the base mesh's, plus an offset that grows with the body."""

    mix: sparse.csr_matrix
    offsets: Array
    scales: dict[int, tuple[int, int, float]]  # by axis: two vertices, and their distance when the offsets were made
    coordinates: Array  # in the texture
    triangles: Array  # of pairs: a vertex and a coordinate

    def on(self, base: Array) -> Array:
        spans = [abs(base[a, axis] - base[b, axis]) / usual for axis, (a, b, usual) in sorted(self.scales.items())]
        return self.mix @ base + self.offsets * (spans or 1)


def _means(groups: Array) -> sparse.csr_matrix:
    shares = 1 / np.bincount(groups)[groups]
    return sparse.csr_matrix((shares, (groups, np.arange(len(groups)))))


def _groups(keys: Array) -> Array:
    return np.unique(keys, axis=0, return_inverse=True)[1].ravel()


@cache
def makehuman_in(folder: Path) -> "MakeHuman":
    if not (folder / "body/base.obj").is_file():
        raise BadInput(f"{folder} does not hold MakeHuman's data. bench/README.md says where to get it.")
    return MakeHuman(folder)


class MakeHuman:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.target, self.texture, self.mesh = cache(self._target), cache(self._texture), cache(self._mesh)
        self._obj = cache(self._read_obj)
        self.base = self._obj("body/base.obj", "body")[0]
        skeleton = json.loads((folder / "body/default.mhskel").read_text())
        self._above = {name: bone["parent"] for name, bone in skeleton["bones"].items()}
        self._heads = {name: skeleton["joints"][bone["head"]] for name, bone in skeleton["bones"].items()}
        self.parents = {bone: self._bending(self._above[bone]) for bone in BONES[1:]}

    def _bending(self, bone: str) -> str:
        return bone if bone in BONES else self._bending(self._above[bone])

    def joints(self, base: Array) -> dict[str, Array]:
        return {bone: base[head].mean(axis=0) for bone, head in self._heads.items()}

    def names(self, pattern: str) -> list[str]:
        return sorted(path.stem for path in self._folder.glob(pattern))

    @cached_property
    def weights(self) -> Array:
        """How far each vertex of the base mesh follows each of BONES."""
        weights = np.zeros((len(self.base), len(BONES)))
        for bone, rows in json.loads((self._folder / "body/default_weights.mhw").read_text())["weights"].items():
            for vertex, weight in rows:
                weights[vertex, BONES.index(self._bending(bone))] += weight
        return weights

    @cached_property
    def lips(self) -> Array:
        """For each vertex of the base mesh, from 0 to 1."""
        _, coordinates, triangles = self._obj("body/base.obj", "body")
        columns, rows = (511 * coordinates[triangles[..., 1].ravel()]).astype(int).T
        red, green = self.texture("young_lightskinned_female_diffuse", 512)[511 - rows, columns, :2].T
        redness = np.zeros(len(self.base))
        redness[triangles[..., 0].ravel()] = 1 - green / np.maximum(red, 1)
        near = np.linalg.norm(self.target("face/mouthPucker"), axis=1) > 0.001
        near &= self.base[:, 2] > np.percentile(self.base[near, 2], 45)
        skin, lips = np.percentile(redness[near & (redness > 0)], [25, 70])
        return np.clip((redness - skin) / (lips - skin), 0, 1) * near

    def _lines(self, name: str) -> list[list[str]]:
        return list(filter(None, map(str.split, (self._folder / name).read_text().splitlines())))

    def _read_obj(self, name: str, group: str | None = None) -> tuple[Array, Array, Array]:
        vertices, coordinates, triangles, current = [], [], [], None
        for kind, *words in self._lines(name):
            if kind == "v":
                vertices.append(words[:3])
            elif kind == "vt":
                coordinates.append(words[:2])
            elif kind == "g":
                current = words[0]
            elif kind == "f" and group in (None, current):
                corners = [[int(index) - 1 for index in word.split("/")[:2]] for word in words]
                triangles += [[corners[0], corners[k], corners[k + 1]] for k in range(1, len(corners) - 1)]
        return np.array(vertices, float) / 10, np.array(coordinates, float), np.array(triangles)

    def _target(self, name: str) -> Array:
        """How far each vertex of the base mesh moves."""
        rows = np.array([words for words in self._lines(f"{name}.target") if words[0].isdigit()], float).reshape(-1, 4)
        moves = np.zeros_like(self.base)
        moves[rows[:, 0].astype(int)] = rows[:, 1:] / 10
        return moves

    def _texture(self, name: str, side_px: int) -> Array:
        picture = cv2.cvtColor(cv2.imread(str(self._folder / f"textures/{name}.png"), -1), cv2.COLOR_BGRA2RGBA)
        return cv2.resize(picture, (side_px, side_px), interpolation=cv2.INTER_AREA)

    def _worn(self, name: str) -> tuple[Mesh, list[int]]:
        """With the vertices of the skin that it hides."""
        rows, scales, hidden, section = [], {}, [], None
        for words in self._lines(f"wear/{name}.mhclo"):
            if words[0] in ("verts", "delete_verts"):
                section = words[0]
            elif words[0].endswith("_scale"):
                scales["xyz".index(words[0][0])] = int(words[1]), int(words[2]), float(words[3]) / 10
            elif words[0].isdigit() and section == "verts":
                rows.append(words if len(words) == 9 else [*words * 3, 1, 0, 0, 0, 0, 0])
            elif words[0].isdigit():
                for k, word in enumerate(words):
                    hidden += range(int(words[k - 1]), int(words[k + 1])) if word == "-" else [int(word)]
        table = np.array(rows, float)
        places = np.repeat(np.arange(len(table)), 3), table[:, :3].astype(int).ravel()
        mix = sparse.csr_matrix((table[:, 3:6].ravel(), places), (len(table), len(self.base)))
        return Mesh(mix, table[:, 6:] / 10, scales, *self._obj(f"wear/{name}.obj")[1:]), hidden

    def _mesh(self, name: str, detail: Detail, legs: bool, skin: bool = False) -> Mesh:
        """A worn thing, or with `skin`, the skin that it leaves bare."""
        whole, hidden = self._worn(name)
        if skin:
            _, coordinates, triangles = self._obj("body/base.obj", "body")
            mix = sparse.identity(len(self.base), format="csr")[:SKIN_VERTICES]
            bare = triangles[~np.isin(triangles[..., 0], hidden).all(axis=1)]
            whole = Mesh(mix, np.zeros((SKIN_VERTICES, 3)), {}, coordinates, bare)
        places, bones = whole.on(self.base), np.array(BONES)[(whole.mix @ self.weights).argmax(axis=1)]
        lips = np.average(self.base, axis=0, weights=self.lips)
        from_lips = np.linalg.norm(places - lips, axis=1)
        hands = np.char.startswith(bones, "finger") | np.char.startswith(bones, "wrist")
        face_m, hands_m, rest_m = CELLS_M[detail]
        cells_m = np.select([hands, from_lips < FACE_REACH_M], [hands_m or 1, face_m], rest_m)
        if detail != "far":
            cells_m[(bones == "head") & (from_lips >= FACE_REACH_M)] = 0.012 if skin else 0.022
            cells_m[:] = {"high-poly": 0.005, "teeth_base": 0.005}.get(name, 0.003 if "brow" in name else cells_m)
        shown = legs | (np.char.find(bones, "leg") < 0)
        shown &= (from_lips < BUST_REACH_M) & (places[:, 1] < lips[1] + BROW_ABOVE_M) | (hands_m is not None)
        if name == "teeth_base":  # the back ones never show
            shown &= places[:, 2] > np.percentile(places[:, 2], 70)
        # Fingers stay apart, and so do the lips.
        apart = [np.char.startswith(bones, f"finger{n}") & (detail != "far" or n == 1) for n in range(1, 6)]
        lower = (whole.mix @ self.target("face/jawOpen"))[:, 1] < -0.008
        keys = np.column_stack([np.floor(places / cells_m[:, None]), cells_m, *apart, lower & (detail != "far")])
        return _merged(whole, _groups(keys), whole.triangles[shown[whole.triangles[..., 0]].all(axis=1)])


def _merged(mesh: Mesh, groups: Array, triangles: Array) -> Mesh:
    """Texture coordinates are merged only within one island of the texture."""
    vertices, coordinates = triangles[..., 0], triangles[..., 1]
    count = len(mesh.coordinates)
    edges = sparse.csr_matrix((np.ones(vertices.size), (coordinates.ravel(), np.roll(coordinates, 1, 1).ravel())))
    edges.resize((count, count))
    islands = connected_components(edges, directed=False)[1]
    corners = _groups(np.column_stack([groups[vertices].ravel(), islands[coordinates].ravel()]))
    merged = np.dstack([groups[vertices], corners.reshape(-1, 3)])
    merged = merged[(merged[..., 0] != np.roll(merged[..., 0], 1, 1)).all(axis=1)]
    used, merged[..., 0] = np.unique(merged[..., 0], return_inverse=True)
    means = _means(groups)[used]
    places = _means(corners) @ mesh.coordinates[coordinates.ravel()]
    return Mesh(means @ mesh.mix, means @ mesh.offsets, mesh.scales, places, merged)
