"""A simulated family, as a source of sound and pictures."""

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from flipper.events import FLIP_FLAP, FLIP_FLAP_FLOP, RAISE_HAND, AudioBlock, Frame, Input
from flipper.simulator.acts import TALK, Act, act_of
from flipper.simulator.microphone import Rig, SimulatedMicrophone
from flipper.table.commands import Command
from flipper.table.view import TableView

if TYPE_CHECKING:
    from flipper.simulator.webcam import Webcam

BLOCK_S = 0.04
WHISTLE_STEP = 1.15
REMEMBERED_ACTS = 10_000
SETTLED_S = 1.5  # after an act has ended, by when its player is at rest again
_LASTS_S = {RAISE_HAND: 2.4, TALK: 1.2, FLIP_FLAP: 0.52, FLIP_FLAP_FLOP: 0.79}


class Family:
    """Does what it is told with `do`. `flipper.simulator.players.play_along` lets it play by itself.

    Its clock starts at 0 and moves only as it is read. The same seed and the same acts give the same input.
    """

    def __init__(
        self,
        seats: int = 3,
        seed: int = 0,
        *,
        size: tuple[int, int] | None = (640, 360),
        fps: float = 15,
        rig: Rig | None = "mono",
        rate: int = 48_000,
        stand_ins: Mapping[tuple[int, str], str] | None = None,
        length_s: float | None = None,
        at_home: bool = False,
    ) -> None:
        """With no `size` there is no picture, and with no `rig` no sound.

        `stand_ins` says, by seat and action, what a player does instead, such as "tweet" or "hiss".
        `at_home` gives up to three seats the demo's looks and living room, in place of chance ones and a bare wall.
        """
        self.seats, self.seed, self.length_s = seats, seed % 2**64, length_s  # numpy takes no negative seed
        self.has_sound, self.has_picture = rig is not None, size is not None
        self.acts: deque[Act] = deque(maxlen=REMEMBERED_ACTS)  # the script, for tests to check verdicts against
        self.stand_ins = dict(stand_ins or {})
        self.reached_s = 0.0
        self.on_read: Callable[[], object] | None = None
        self._rng, sound_rng, picture_rng = np.random.default_rng(self.seed).spawn(3)
        self._fps = fps
        self._microphone = SimulatedMicrophone(sound_rng, seats, rig, rate) if rig else None
        self._webcam = _webcam(picture_rng, seats, size, at_home=at_home) if size else None
        self._unheard: list[Act] = []
        self._moving: list[Act] = []
        self._rehearsed = True
        self._blocks = self._frames = 0

    @property
    def camera_lag_s(self) -> float | None:
        return self._webcam.lag_s if self._webcam else None

    def do(self, t: float, seat: int, action: str, lasts_s: float | None = None) -> Act:
        """Besides the four actions: "raise_hand", "feint", "talk", "laugh", "hiss", "blow", and any words to say.

        Hands and lips move before the sound, so give 0.3 s of notice.
        """
        if t < self.reached_s or seat not in range(self.seats):
            raise ValueError(f"Seat {seat} cannot act at {t} s: {self.seats} sit here, and it is {self.reached_s} s.")
        act = act_of(self._rng, t, seat, self.stand_ins.get((seat, action), action))
        act = replace(act, lasts_s=lasts_s or _LASTS_S.get(act.action, act.lasts_s) * self._rng.uniform(0.95, 1.05))
        for script in (self.acts, self._unheard, self._moving):
            script.append(act)
        self._rehearsed = False
        return act

    def handle_cards(self, view: TableView, send: Callable[[Command], object]) -> TableView:
        """For a family with real cards, which may know more of a flip than the screen shows."""
        return view

    def change_whistle(self, seat: int, *, higher: bool) -> None:
        if self._microphone:
            self._microphone.whistles_hz[seat] *= WHISTLE_STEP if higher else 1 / WHISTLE_STEP

    def read(self) -> list[Input] | None:
        if self.length_s is not None and self.reached_s >= self.length_s - 1e-9:
            return None
        if self.on_read:
            self.on_read()
        self._blocks += 1
        start_s, self.reached_s = self.reached_s, round(self._blocks * BLOCK_S, 6)
        return [*self._sound(start_s), *self._pictures()]

    def until(self, end_s: float) -> list[Input]:
        """Reads on to `end_s`."""
        items: list[Input] = []
        while self.reached_s < end_s - 1e-9 and (more := self.read()) is not None:
            items += more
        return items

    def film(self, path: Path, end_s: float) -> None:
        """Reads on to `end_s`, into a media file: .mkv, or for sound alone also .wav or .flac."""
        from flipper.recording.film import Film, Shape

        microphone, webcam = self._microphone, self._webcam
        shape = Shape((microphone.rate, microphone.channels) if microphone else None, webcam.size if webcam else None)
        with closing(Film(path, shape, self.reached_s)) as film:
            while self.reached_s < end_s - 1e-9 and (items := self.read()) is not None:
                for item in items:
                    film.add(item)

    def close(self) -> None:
        self.length_s = self.reached_s

    def _sound(self, start_s: float) -> list[Input]:
        due = [act for act in self._unheard if act.t < self.reached_s]
        self._unheard = [act for act in self._unheard if act.t >= self.reached_s]
        if self._microphone is None:
            return []
        for act in due:
            self._microphone.hear(act)
        return [AudioBlock(start_s, self._microphone.read(self.reached_s), self._microphone.rate)]

    def _pictures(self) -> list[Input]:
        self._moving = [act for act in self._moving if act.t + act.lasts_s + SETTLED_S > self.reached_s]
        frames: list[Input] = []
        while self._webcam and (t := round(self._frames / self._fps, 3)) < self.reached_s - 1e-9:
            if not self._rehearsed:
                self._webcam.rehearse(self._moving)
                self._rehearsed = True
            frames.append(Frame(t, self._webcam.shoot(t)))
            self._frames += 1
        return frames


def _webcam(rng: np.random.Generator, seats: int, size: tuple[int, int], *, at_home: bool) -> "Webcam":
    # Imported here, since a family that is only heard should not wait for OpenCV.
    from flipper.simulator.looks import HomeWebcam
    from flipper.simulator.puppets import Puppet
    from flipper.simulator.webcam import Webcam

    if at_home:
        return HomeWebcam(rng, size, seats)
    return Webcam(rng, [Puppet(rng, (size[0] // seats, size[1]), table_in_view=True) for _ in range(seats)], size)
