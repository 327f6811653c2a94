"""The hands that landmarks find in a film just before a stroke, as sight would find them in play."""

import pickle
from dataclasses import replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from flipper.sight.body import CHEST, crop_px
from flipper.sight.models import fetch_models
from flipper.sight.nets import Array, Face, Hand, Nets
from flipper.sight.picture import Picture
from training.gestures.clips import frames_of
from training.gestures.films import PUPPET_KINDS, Film, rehearsed_puppet
from training.gestures.material import Material

PUPPET_PX = (322, 460)
WALL = 160
POOR_GAIN, POOR_GRAIN = 0.4, 4.0


class Landmarks:
    """Each look takes 30 ms, so all are kept."""

    def __init__(self, material: Material) -> None:
        self._material = material
        self._found: dict[tuple[str, int, float, bool], list[Hand]] = material.kept("landmarks", dict)
        self._frames_of = lru_cache(1)(frames_of)

    @cached_property
    def _nets(self) -> Nets:
        return Nets(fetch_models())

    def save(self) -> None:
        (self._material.folder / "landmarks.pkl").write_bytes(pickle.dumps(self._found))

    def at(self, film: Film, t: float) -> list[Hand]:
        """In faces. The film is of a real clip or a puppet."""
        frame = int(np.abs(film.times_s - t).argmin())
        when = round(float(film.times_s[frame]), 3) if film.shown is None else int(film.shown[frame])
        return self.find(film.kind, film.origin, when, poor=film.poor)

    def find(self, kind: str, origin: int, when: float, *, poor: bool) -> list[Hand]:
        key = (kind, origin, when, poor)
        if key not in self._found:
            pixels, face = self._puppet(origin, when, kind) if kind in PUPPET_KINDS else self._person(origin, int(when))
            left, top, right, bottom = crop_px(Picture(0, pixels), face, (0, 1), CHEST)
            crop = pixels[top:bottom, left:right]
            hands = self._nets.hands(_grey_and_dim(crop) if poor else crop, left, top)
            self._found[key] = [replace(hand, points=(hand.points - face.centre) / face.size) for hand in hands]
        return self._found[key]

    def _person(self, number: int, frame: int) -> tuple[Array, Face]:
        clip = self._material.clips[number]
        x, y, size = np.array([clip.face.x, clip.face.y, clip.face.size]) / clip.zoom
        return self._frames_of(clip.video)[frame].pixels, Face(x, y, size)

    @staticmethod
    def _puppet(seed: int, t: float, kind: str) -> tuple[Array, Face]:
        puppet, _, face = rehearsed_puppet(seed, PUPPET_PX, kind)
        puppet.draw(pixels := np.full((*PUPPET_PX[::-1], 3), WALL, np.uint8), t)
        return cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), face


def _grey_and_dim(pixels: Array) -> Array:
    grain = np.random.default_rng(0).normal(0, POOR_GRAIN, pixels.shape[:2])
    grey = POOR_GAIN * cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY) + grain
    return cv2.cvtColor(grey.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)
