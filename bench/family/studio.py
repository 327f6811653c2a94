"""Draws a room and the bodies in it, with OpenGL and no GPU."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import cv2
import moderngl
import numpy as np

from bench.family.bodies import Body, Part
from bench.family.geometry import Array, Y, unit
from bench.family.rooms import Room

VERTEX = """#version 330
uniform mat4 view, sun; uniform vec3 eye, to_lamp, lamp, sky, floor_light, screen; uniform float gloss;
in vec3 place, normal; in vec2 coordinate; in vec4 paint;
out vec3 direct, ambient, in_sun; out vec2 uv; out vec4 over; out float shine;
void main() {
    vec3 n = normalize(normal), to_eye = normalize(eye - place);
    direct = lamp * max((dot(n, to_lamp) + .2) / 1.2, 0.);
    ambient = mix(floor_light, sky, n.y * .5 + .5) + screen * max(dot(n, to_eye), 0.);
    shine = gloss * pow(max(dot(n, normalize(to_lamp + to_eye)), 0.), 24.);
    uv = coordinate; over = paint;
    in_sun = (sun * vec4(place + n * .02, 1)).xyz * .5 + .5;
    gl_Position = view * vec4(place, 1);
}"""
FRAGMENT = """#version 330
uniform sampler2D picture; uniform sampler2DShadow shadow; uniform vec3 tint;
in vec3 direct, ambient, in_sun; in vec2 uv; in vec4 over; in float shine; out vec4 colour;
void main() {
    vec4 own = texture(picture, uv);
    if (own.a < .3) discard;
    float lit = texture(shadow, in_sun - vec3(0, 0, .002)), strand = fract(dot(floor(uv * 700.), vec2(.754, .57)) * 7.);
    vec3 albedo = mix(own.rgb * own.rgb * tint, over.rgb * over.rgb * (.6 + .8 * strand), over.a);
    colour = vec4(sqrt(albedo * (direct * mix(.2, 1., lit) + ambient) + shine * lit), 1);
}"""
SHADOW_VERTEX = "#version 330\nuniform mat4 sun; in vec3 place; void main() { gl_Position = sun * vec4(place, 1); }"
SHADOW_PX = 384


@cache
def _gl() -> tuple[moderngl.Context, moderngl.Program, moderngl.Program]:
    gl = moderngl.create_standalone_context(backend="egl")
    gl.gc_mode = "auto"
    shadowing = gl.program(vertex_shader=SHADOW_VERTEX, fragment_shader="#version 330\nvoid main() {}")
    return gl, gl.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT), shadowing


def _looking(eye: Array, way: Array) -> Array:
    back = -unit(way)
    right = unit(np.cross(Y, back))
    matrix = np.eye(4)
    matrix[:3, :3] = right, np.cross(back, right), back
    matrix[:3, 3] = -matrix[:3, :3] @ eye
    return matrix


def clutter(rng: np.random.Generator, size: tuple[int, int]) -> Array:
    """A wall, with furniture, pictures and windows."""
    wall = np.empty((size[1], size[0], 3), "u1")
    wall[:] = rng.uniform(60, 225) * rng.uniform(0.75, 1.1, 3)
    for _ in range(rng.integers(40)):
        corner, sides = rng.random(2) * size, rng.exponential(0.1, 2) * max(size)
        colour = (rng.uniform(15, 255) * rng.uniform(0.55, 1, 3)).tolist()
        cv2.rectangle(wall, corner.astype(int).tolist(), (corner + sides).astype(int).tolist(), colour, cv2.FILLED)
    shade = cv2.resize(rng.uniform(0.7, 1.1, (3, 4, 1)).repeat(3, axis=2), size, interpolation=cv2.INTER_CUBIC)
    return cv2.multiply(wall, shade, dtype=cv2.CV_8U)


class Drawn:
    """A part, in OpenGL's hands."""

    def __init__(self, part: Part) -> None:
        gl, shading, shadowing = _gl()
        self.part, self.texture = part, gl.texture(part.texture.shape[1::-1], 4, part.texture[::-1].tobytes())
        self.texture.build_mipmaps()
        self.texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        self.corners = gl.buffer((part.rest * (not part.weights.size)).astype("f4").tobytes(), dynamic=True)
        indices, surface = (
            gl.buffer(a.astype(kind).tobytes()) for a, kind in ((part.triangles, "i4"), (part.surface, "f4"))
        )
        content = [(self.corners, "3f 3f", "place", "normal"), (surface, "2f 4f", "coordinate", "paint")]
        self.shaded = gl.vertex_array(shading, content, indices)
        self.shadowing = gl.vertex_array(shadowing, [(self.corners, "3f 12x", "place")], indices)


class Studio:
    """Places in the camera's picture are in half-widths from its middle, to the right and down."""

    def __init__(
        self, rng: np.random.Generator, room: Room, bodies: Sequence[Body], size: tuple[int, int], shadows: bool = True
    ) -> None:
        gl, draw, self.size, self._shadows = _gl()[0], rng.uniform, size, shadows
        self._lens = lens_of(room)
        to_lamp = unit(np.array([draw(-1, 1), draw(0.15, 1), draw(-0.3, 0.9)]))
        middle = np.mean([seat.hips for seat in room.seats], axis=0) + [0, 0.3, 0.2]
        reach_m = np.ptp([seat.hips[0] for seat in room.seats]) / 2 + 0.7
        self._sun = (
            (np.diag([1 / reach_m, 1 / reach_m, -1 / 4, 1]) @ _looking(middle, -to_lamp)).T.astype("f4").tobytes()
        )
        sky = draw(0.12, 0.5) * draw(0.85, 1.1, 3)
        self._lights: dict[str, Any] = {
            "eye": (0, room.camera_m, 0),
            "to_lamp": to_lamp,
            "lamp": draw(0.25, 1.0) * np.array([1, draw(0.8, 1), draw(0.55, 1.1)]),
            "sky": sky,
            "floor_light": sky * draw(0.25, 0.8) * [1, 0.85, 0.7],
            "screen": draw(0.03, 0.35) * np.array([0.85, 0.95, 1.15]),
        }
        self._shadow = gl.depth_texture((SHADOW_PX, SHADOW_PX))
        self._shadow.compare_func, self._shadow.repeat_x, self._shadow.repeat_y = "<=", False, False
        self._shadow.filter = moderngl.NEAREST, moderngl.NEAREST
        self._from_sun, self._from_eye = gl.framebuffer(depth_attachment=self._shadow), gl.simple_framebuffer(size)
        self._from_sun.clear(depth=1)
        self._bodies = {body: [Drawn(part) for part in body.parts] for body in bodies}
        self._drawn = [one for parts in self._bodies.values() for one in parts] + [Drawn(_table(rng, room))]
        self._wall, self._rows = clutter(rng, size), size[1]

    def keep_below(self, window: Array, row: int) -> None:
        """Nobody reaches the near end of the table, so from this row down the picture is drawn only once."""
        self._wall[row:] = self.shoot(window)[row:]
        self._rows = row

    def move(self, body: Body, matrices: Array, face: Array) -> None:
        for drawn, corners in zip(self._bodies[body], body.posed(matrices, face), strict=True):
            drawn.corners.write(corners)

    def shoot(self, window: Array) -> Array:
        """In BGR. `window`, of shape (2, 3), takes places in the camera's picture to pixels of this one."""
        gl, shading, shadowing = _gl()
        gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        gl.front_face = "cw"  # since rows count downwards
        if self._shadows:
            self._from_sun.use()
            self._from_sun.clear(depth=1)
            shadowing["sun"].write(self._sun)
            for drawn in self._drawn:
                if drawn.part.casts_shadow:
                    drawn.shadowing.render()
        crop = np.eye(4)
        crop[:2, [0, 1, 3]] = (window + [0, 0, 0.5]) * 2 / np.array(self.size)[:, None] - [0, 0, 1]
        shading["view"].write((crop @ self._lens).T.astype("f4").tobytes())
        shading["sun"].write(self._sun)
        shading["shadow"] = 1
        for name, value in self._lights.items():
            shading[name] = tuple(value)
        self._from_eye.scissor = 0, 0, self.size[0], self._rows
        self._from_eye.use()
        self._from_eye.clear()
        self._shadow.use(1)
        for drawn in self._drawn:
            shading["tint"], shading["gloss"] = tuple(drawn.part.tint), drawn.part.gloss
            drawn.texture.use(0)
            (gl.enable if drawn.part.casts_shadow else gl.disable)(moderngl.CULL_FACE)  # skin and clothes are closed
            drawn.shaded.render()
        shot = np.frombuffer(self._from_eye.read(self._from_eye.scissor, 4), "u1").reshape(self._rows, -1, 4)
        picture = self._wall.copy()
        cv2.copyTo(cv2.cvtColor(shot, cv2.COLOR_RGBA2BGR), cv2.extractChannel(shot, 3), picture[: self._rows])
        return picture


def lens_of(room: Room) -> Array:
    zoom = 1 / np.tan(np.radians(room.view_degrees / 2))
    lens = np.array([[zoom, 0, 0, 0], [0, -zoom, 0, 0], [0, 0, -1.01, -0.1], [0, 0, -1, 0]])
    return lens @ _looking(room.camera_m * Y, np.array([0, room.tilt, -1]))


def projected(room: Room, points: Array) -> Array:
    """Their places in the camera's picture."""
    lens = lens_of(room)
    seen = points @ lens[:, :3].T + lens[:, 3]
    return seen[..., :2] / seen[..., 3:]


def _table(rng: np.random.Generator, room: Room) -> Part:
    """Wood, or a cloth."""
    wooden = rng.random() < 0.6
    grain = rng.normal(1, rng.uniform(0, 0.12 if wooden else 0.3), (100, 5) if wooden else (rng.integers(2, 40),) * 2)
    colour = (
        np.array([165, 118, 75]) * rng.uniform(0.35, 1.4) if wooden else rng.uniform(60, 250) * rng.uniform(0.5, 1, 3)
    )
    top = (cv2.resize(grain, (128, 128))[..., None] * colour).clip(0, 255).astype("u1")
    count, corners = len(room.table), np.insert(room.table, 1, room.seats[0].table_m, axis=1)
    fan = np.array([[0, k, k + 1] for k in range(1, count - 1)])
    surface, rest = np.hstack([room.table / 2, np.zeros((count, 4))]), np.hstack([corners, np.tile(Y, (count, 1))])
    return Part(cv2.cvtColor(top, cv2.COLOR_RGB2RGBA), np.ones(3), 0.05, False, surface, fan, rest, np.empty(0), None)
