"""What a mouth does. Nothing here was measured on people: every shape and time is an assumption."""

import numpy as np

from bench.family.channel import Channel
from bench.family.geometry import Array
from flipper.events import RASPBERRY, WHISTLE
from flipper.simulator.acts import TALK, Act


def _both(name: str) -> tuple[str, str]:
    return f"{name}Left", f"{name}Right"


# Each is the sum of some of ARKit's face shapes.
FACE_UNITS = {
    "pucker": ("mouthPucker",),
    "funnel": ("mouthFunnel",),
    "puff": ("cheekPuff",),
    "tongue": ("tongueOut",),
    "jaw": ("jawOpen",),
    "smile": _both("mouthSmile") + _both("cheekSquint"),
    "smirk": ("mouthSmileLeft",),
    "frown": _both("mouthFrown"),
    "stretch": _both("mouthStretch"),
    "press": _both("mouthPress"),
    "roll": ("mouthRollUpper", "mouthRollLower"),
    "bite": ("mouthRollLower",),
    "shrug": ("mouthShrugLower", "mouthShrugUpper"),
    "snarl": _both("mouthUpperUp"),
    "drop": _both("mouthLowerDown"),
    "aside": ("mouthLeft",),
    "blink": _both("eyeBlink"),
}


def face(**weights: float) -> Array:
    return np.array([weights.get(name, 0.0) for name in FACE_UNITS])


VISEMES = (
    face(jaw=0.4, drop=0.3),
    face(jaw=0.2, stretch=0.4, smile=0.25, drop=0.4, snarl=0.25),
    face(jaw=0.1, smile=0.3, drop=0.5, snarl=0.3),
    face(jaw=0.28, funnel=0.4, pucker=0.2),
    face(jaw=0.08, pucker=0.55, funnel=0.25),
    face(press=0.5, roll=0.25),
    face(bite=0.6, snarl=0.3),
    face(jaw=0.15, drop=0.2),
)
GRIMACES = (
    face(smile=0.9, jaw=0.1, snarl=0.4, drop=0.4),
    face(smile=0.7),
    face(smile=0.8, jaw=0.4, snarl=0.3, blink=0.4),
    face(jaw=0.6),
    face(jaw=0.3, funnel=0.15),
    face(press=0.8, roll=0.6),
    face(bite=0.9, snarl=0.2),
    face(frown=0.8, shrug=0.5),
    face(stretch=0.8, drop=0.6),
    face(aside=0.7, press=0.3),
    face(smirk=0.8),
    face(aside=-0.5, smirk=-0.2),
)


class Mouth:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, draw = rng, rng.uniform
        self.rest = 0.3 * rng.random() * self.grimace() + face(jaw=draw(-0.04, 0.05), pucker=draw(-0.15, 0.12))
        self.lead_s, self._forming_s, self._voice = draw(0.03, 0.15), draw(0.09, 0.2), draw(0.5, 1.2)
        whistle = face(pucker=draw(0.55, 1.1), funnel=draw(0, 0.5), jaw=draw(0, 0.12), puff=draw(-0.25, 0.3))
        tongue = face(tongue=draw(0.65, 1.1), puff=draw(0, 0.9), jaw=draw(0.04, 0.22), pucker=draw(0, 0.45))
        trill = face(puff=draw(0.5, 1.1), pucker=draw(0.15, 0.65), shrug=draw(0, 0.4), press=draw(0, 0.4))
        self._shapes = {WHISTLE: whistle, RASPBERRY: tongue if rng.random() < 0.65 else trill}
        self.begin()

    def begin(self) -> None:
        self.channel, self._waiting = Channel(self.rest), self.rest
        self.shapes: list[tuple[float, float, str]] = []  # from half formed to half released

    def grimace(self) -> Array:
        return GRIMACES[self._rng.integers(len(GRIMACES))] * self._rng.uniform(0.4, 1.1)

    def wear(self, t: float, expression: Array, takes_s: float = 0.3) -> None:
        """The mouth goes back to this after whatever it does next."""
        self._waiting = self.rest + expression
        self._go(t, t + takes_s, self._waiting)

    def purse(self, t: float) -> None:
        self._waiting = self._rng.uniform(0.65, 0.95) * self._shapes[WHISTLE]
        self._go(t, t + self._rng.uniform(0.15, 0.4), self._waiting, WHISTLE)

    def _go(self, start_s: float, end_s: float, value: Array, shape: str | None = None) -> None:
        half_s = (start_s + end_s) / 2
        self.shapes = [
            (since_s, min(until_s, half_s), name) for since_s, until_s, name in self.shapes if since_s < start_s
        ]
        self.shapes += [(half_s, np.inf, shape)] if shape else []
        self.channel.go(start_s, end_s, value)

    def sound(self, act: Act) -> None:
        rng, draw = self._rng, self._rng.uniform
        if act.action == TALK:
            return self._talk(act)
        formed_s = act.t - self.lead_s - abs(rng.normal(0, 0.05))
        released_s = act.t + act.lasts_s + draw(0.03, 0.2)
        shape = self._shapes[act.action] * draw(0.8, 1.1) + 0.25 * rng.random() * face(
            smile=draw(-0.3, 1), aside=draw(-1, 1)
        )
        start_s = formed_s - self._forming_s * draw(0.75, 1.3)
        present = self.channel.at(np.array([start_s]), recent=True)[0]
        if np.linalg.norm(shape - present) < 0.3 * np.linalg.norm(shape - self.rest) and self.shapes:
            self.channel.go(start_s, formed_s, shape)
            self.shapes[-1] = self.shapes[-1][0], np.inf, self.shapes[-1][2]
        else:
            self._go(start_s, formed_s, shape, act.action)
        self.channel.go(formed_s, released_s, shape * draw(0.9, 1.1) + face(puff=draw(0, 0.2)))
        self._waiting = self._waiting if self._waiting[0] < 0.3 else self.rest
        return self._go(released_s, released_s + draw(0.1, 0.28), self._waiting)

    def _talk(self, act: Act) -> None:
        rng, t = self._rng, act.t - 0.05
        self._go(t, t + 0.1, self.rest + self._voice * VISEMES[rng.integers(4)], TALK)
        t += 0.1
        while t < act.t + act.lasts_s:
            step_s, viseme = rng.uniform(0.07, 0.15), VISEMES[rng.integers(len(VISEMES))]
            self.channel.go(t, t + step_s, 0.6 * self._waiting * (self._waiting[0] < 0.3) + self._voice * viseme)
            t += step_s
        self._waiting = self._waiting if self._waiting[0] < 0.3 else self.rest
        self._go(t, t + 0.15, self._waiting)
