"""Decodes and mixes what the dealer plays. It runs in the speaker's process, where it costs the window no frame."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import soxr

from flipper.events import AudioBlock, Samples

Track = Literal["speech", "effects", "music", "recorded"]

FADE_S = 0.02  # of a sound that is cut short, so that it does not click like a clap
GAIN_CHANGE_S = 0.25  # from full to nothing
MUSIC_UNDER_SPEECH = 0.3
JITTER_S = 0.03  # a block that is asked for within this of its due time follows the last without a break


@dataclass(frozen=True, eq=False)
class Play:
    """The parts follow one another. However late it begins, it is silent `most_s` after it was asked for.

    A loop takes the place of whatever its track was playing.
    """

    track: Track
    parts: tuple[str | AudioBlock, ...]  # a string is the path of an Ogg Opus file
    most_s: float = math.inf
    loop: bool = False


@dataclass(frozen=True)
class Stop:
    track: Track


@dataclass(frozen=True)
class SetGains:
    gains: Mapping[Track, float]


Order = Play | Stop | SetGains


@dataclass(eq=False)
class _Playing:
    track: Track
    loop: bool
    silent_s: float
    samples: Samples | None = None  # until it is decoded
    position: int = 0


class Mixer:
    """One thread calls `obey` and another `mix`. `in_background` runs the decoding of files."""

    def __init__(self, rate: int, in_background: Callable[[Callable[[], None]], object]) -> None:
        self._rate, self._in_background = rate, in_background
        self._playing: tuple[_Playing, ...] = ()  # only `obey` replaces it, so neither thread needs a lock
        self._wanted: Mapping[Track, float] = {}
        self._gains: dict[Track, float] = {}  # on their way to the wanted ones
        self._mixed_s = -math.inf

    def obey(self, order: Order, asked_s: float) -> None:
        match order:
            case SetGains(gains):
                self._wanted = gains
            case Stop(track):
                for sound in self._playing:
                    if sound.track == track:
                        sound.silent_s = min(sound.silent_s, max(asked_s, self._mixed_s) + FADE_S)
            case Play(track, parts, most_s, loop):
                if loop:
                    self.obey(Stop(track), asked_s)
                sound = _Playing(track, loop, asked_s + most_s)
                self._playing = (*(each for each in self._playing if each.silent_s > self._mixed_s), sound)
                self._in_background(partial(self._load, sound, parts))

    def mix(self, frames: int, now_s: float) -> Samples:
        """The next block, in one channel."""
        block = np.zeros(frames, np.float32)
        now_s = self._mixed_s if abs(now_s - self._mixed_s) < JITTER_S else now_s
        times_s = now_s + np.arange(frames) / self._rate
        playing = [sound for sound in self._playing if sound.silent_s > now_s and sound.samples is not None]
        tracks = {sound.track for sound in playing}
        gains = {track: self._gain(track, frames, under_speech="speech" in tracks) for track in tracks}
        for sound in playing:
            assert sound.samples is not None
            places = sound.position + np.arange(frames)
            part = sound.samples.take(places, mode="wrap") if sound.loop else sound.samples[places[0] :][:frames]
            fade = ((sound.silent_s - times_s) / FADE_S).clip(0, 1)
            block[: len(part)] += part * (gains[sound.track] * fade)[: len(part)]
            sound.position += frames
            if len(part) < frames:
                sound.silent_s = now_s
        self._gains = {track: float(gain[-1]) for track, gain in gains.items()}
        self._mixed_s = now_s + frames / self._rate
        return block.clip(-1, 1)

    def _gain(self, track: Track, frames: int, *, under_speech: bool) -> Samples:
        wanted = self._wanted.get(track, 1.0) * (MUSIC_UNDER_SPEECH if track == "music" and under_speech else 1)
        gain = self._gains.get(track, wanted)
        most = np.arange(1, frames + 1) / (GAIN_CHANGE_S * self._rate)
        return np.asarray(gain + np.clip(wanted - gain, -most, most), np.float32)

    def _load(self, sound: _Playing, parts: tuple[str | AudioBlock, ...]) -> None:
        sound.samples = np.concatenate([decoded(part, self._rate) for part in parts])


def decoded(part: str | AudioBlock, rate: int) -> Samples:
    """In one channel, at this rate."""
    if isinstance(part, AudioBlock):
        samples, own_rate = part.samples.mean(axis=1, dtype=np.float32), part.rate
    else:
        import av  # the window imports this module for its orders, and need not load FFmpeg

        with av.open(part, format="ogg") as file:
            samples = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)], dtype=np.float32)
            own_rate = file.streams.audio[0].rate
    resampled: Samples = samples if own_rate == rate else soxr.resample(samples, own_rate, rate)
    return resampled
