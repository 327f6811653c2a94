"""Vectors and rotations, many at a time. Lengths are metres, and y is up."""

import numpy as np
from scipy.spatial.transform import Rotation

Array = np.ndarray
X, Y, Z = np.eye(3)


def length(vectors: Array) -> Array:
    return np.linalg.norm(vectors, axis=-1, keepdims=True)


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(length(vectors), 1e-12)


def dot(one: Array, other: Array) -> Array:
    return np.sum(one * other, axis=-1, keepdims=True)


def turn(axis: Array, degrees: Array | float) -> Array:
    return Rotation.from_rotvec(unit(axis) * np.radians(degrees)[..., None]).as_matrix()


def axes(first: Array, second: Array) -> Array:
    """The rotation that takes x to `first`, and y as near to `second` as it can."""
    first = unit(first)
    second = unit(second - first * dot(first, second))
    return np.stack([np.broadcast_to(first, second.shape), second, np.cross(first, second)], axis=-1)


def normals(vertices: Array, triangles: Array) -> Array:
    a, b, c = vertices[triangles.T]
    faces = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    return unit(np.column_stack([np.bincount(triangles.ravel(), faces[:, i], len(vertices)) for i in range(3)]))
