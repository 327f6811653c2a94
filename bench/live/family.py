"""The family of the live benchmarks: puppets, or with a corpus the lively family and its real sounds."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from bench.live.clips import CAMERA_LAG_S, DrawnWebcam, planes_of
from bench.live.moves import BEFORE_S, DRUMS, LAUGH, SILENT
from bench.live.room import RATE
from flipper.events import ACTIONS, HAND_ACTIONS, RAISE_HAND, SLAP, Pixels, Samples
from flipper.simulator import sounds
from flipper.simulator.acts import WITH_CARDS, Act
from flipper.simulator.family import Family
from flipper.simulator.microphone import SimulatedMicrophone
from flipper.simulator.puppets import Puppet

if TYPE_CHECKING:
    from bench.clips import SoundClip

CLIP_RATE = 60  # pictures a second, so that a move is shown within 8 ms of its time
HELD_S, AFTER_S = 0.2, 0.7  # a clip: while the sound lasts, and back to rest
WALL = (170, 175, 160)
SWAY = 0.008  # from side to side, as a share of the picture's height
GRAIN_ROWS = 64
FADE_S = 0.03
CARDS_DB = 68  # as in the tracks
DRUM_BEAT_S, DRUM_GAIN = 0.2, 0.3  # against a slap


class LivingFamily(Family):
    """The same people every time. With `i420` the frames are in the camera's own format, and not BGR."""

    def __init__(self, seats: int, size: tuple[int, int], fps: int, corpus: Path | None, *, i420: bool = False) -> None:
        super().__init__(seats, size=size, fps=fps, rate=RATE)
        self._webcam = DrawnWebcam(corpus) if corpus else ClipWebcam(seats, size, i420=i420)
        if corpus:
            self._microphone = CorpusMicrophone(seats, corpus)


class CorpusMicrophone(SimulatedMicrophone):
    """Each seat has a source of the `dev` split for each action. Its first three takes are never heard again."""

    def __init__(self, seats: int, corpus: Path) -> None:
        from bench.clips import Corpus  # the tests have no corpus, and need none of its libraries
        from bench.family.mixing import Casting
        from bench.family.scripts import WARM_UP_TAKES
        from bench.tracks.own_cards import card_sounds

        super().__init__(rng := np.random.default_rng(0), seats, "mono", RATE)
        self._casting = Casting(rng, Corpus(corpus, "dev"), seats)
        self._laughs = Corpus(corpus, "dev").noises({"laugh", "shout"})
        self._cards = card_sounds(Corpus(corpus, "dev"))
        self._first = {(seat, action): list(range(WARM_UP_TAKES)) for seat in range(seats) for action in ACTIONS}

    def hear(self, act: Act) -> None:
        if act.action not in SILENT:
            super().hear(act)

    def _take(self, act: Act) -> Samples:
        if act.action == DRUMS:
            beats = range(round(act.lasts_s / DRUM_BEAT_S))
            beat, wave = Act(act.t, act.seat, SLAP, DRUM_BEAT_S), np.zeros((len(beats), round(DRUM_BEAT_S * RATE)))
            for row in wave:
                take = self._played(self._casting.racing_take(beat), beat)
                row[: len(take)] = take
            return (DRUM_GAIN * wave.ravel()).astype(np.float32)
        if act.action == LAUGH:
            return self._played(self._laughs[self._rng.integers(len(self._laughs))], act)
        if clips := self._cards.get(act.action):
            return self._played(clips[self._rng.integers(len(clips))], act)
        if act.action not in ACTIONS:
            return super()._take(act)
        first = self._first[act.seat, act.action]
        return self._played(
            self._casting.warm_up_take(act, first.pop(0)) if first else self._casting.racing_take(act), act
        )

    def _played(self, clip: "SoundClip", act: Act) -> Samples:
        wave = clip.samples()[round(clip.onset_s * RATE) :][: round(act.lasts_s * RATE)]
        fade = min(round(FADE_S * RATE), len(wave) // 4)
        wave[-fade:] *= np.linspace(1, 0, fade)
        return sounds.at_level(wave, CARDS_DB if act.action in WITH_CARDS else sounds.LEVELS_DB[act.action], RATE)


class ClipWebcam:
    """Copies each seat's column from the clip of its latest act, and adds sway and grain."""

    lag_s = CAMERA_LAG_S

    def __init__(self, seats: int, size: tuple[int, int], *, i420: bool) -> None:
        self.size, self._i420, self._rng = size, i420, np.random.default_rng(0)
        column = (size[0] // seats // 2 * 2, size[1])
        puppets = [Puppet(self._rng, column, table_in_view=True) for _ in range(seats)]
        self._clips = [{move: _clip(each, move, column) for move in (*ACTIONS, RAISE_HAND)} for each in puppets]
        self._sway_hz = self._rng.uniform(0.1, 0.5, seats)
        self._grain = self._rng.integers(0, 6, (size[1] + GRAIN_ROWS, size[0]), np.uint8)
        self._acts: list[Act] = []

    def rehearse(self, acts: Sequence[Act]) -> None:
        self._acts = sorted(acts, key=lambda act: act.t)

    def shoot(self, stamp_s: float) -> Pixels:
        t, (width, height) = stamp_s - self.lag_s, self.size
        picture = np.full((height * 3 // 2, width), 128, np.uint8)
        for seat, hz in enumerate(self._sway_hz):
            shift = round(SWAY * height * np.sin(2 * np.pi * hz * t))
            for plane, column, scale in zip(
                planes_of(picture), planes_of(self._column(seat, t)), (1, 2, 2), strict=True
            ):
                across = column.shape[1]
                plane[:, seat * across : (seat + 1) * across] = np.roll(column, shift // scale, axis=1)
        row = self._rng.integers(GRAIN_ROWS)
        cv2.add(picture[:height], self._grain[row : row + height], picture[:height])
        return picture if self._i420 else cv2.cvtColor(picture, cv2.COLOR_YUV2BGR_I420)

    def _column(self, seat: int, t: float) -> Pixels:
        clips = self._clips[seat]
        begun = [act for act in self._acts if act.seat == seat and act.action in clips and act.t - BEFORE_S <= t]
        if not begun:
            return clips[RAISE_HAND][0]
        act = begun[-1]
        since_s, clip = t - act.t, clips[act.action]
        if act.action not in HAND_ACTIONS:  # lips, or a hand in the air, are held for as long as the act lasts
            since_s = min(since_s, max(HELD_S / 2, since_s - act.lasts_s + HELD_S))
        return clip[min(round((BEFORE_S + since_s) * CLIP_RATE), len(clip) - 1)]


def _clip(puppet: Puppet, action: str, size: tuple[int, int]) -> list[Pixels]:
    puppet.sway[:] = 0
    puppet.rehearse([Act(0.0, 0, action, HELD_S)])
    pictures = []
    for t in np.arange(-BEFORE_S, HELD_S + AFTER_S + 1 / CLIP_RATE, 1 / CLIP_RATE):
        puppet.draw(column := np.full((size[1], size[0], 3), WALL, np.uint8), t)
        pictures.append(cv2.cvtColor(column, cv2.COLOR_RGB2YUV_I420))
    return pictures
