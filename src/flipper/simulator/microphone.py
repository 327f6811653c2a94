"""A simulated microphone: hears a row of players, each with a voice of their own, in a small room."""

from typing import Literal

import numpy as np
from numpy.random import Generator

from flipper.events import SLAP, WHISTLE, Samples
from flipper.simulator import sounds, speech
from flipper.simulator.acts import SILENT, WITH_CARDS, Act

Rig = Literal["mono", "stereo", "mics"]  # a laptop's one microphone, its two, or one before each player

SPEED_OF_SOUND_M_S = 343.0
TOSS_DB = 58
SEAT_PITCH_M = 0.55
DISTANCE_M = 1.1
STEREO_SPACING_M = 0.08
OWN_MIC_M = 0.3
RT60_S = 0.3
WHISTLES_HZ = (1150, 2500)  # the lowest whistler and the highest
NOISE_LOOP_S = 3.0
STEPS = 2**15  # of a 16-bit converter, from silence to full scale


class SimulatedMicrophone:
    def __init__(self, rng: Generator, seats: int, rig: Rig, rate: int) -> None:
        self.rate, self._rng = rate, rng
        self._table_voice, *self._voices = map(int, rng.integers(2**31, size=seats + 1))
        self.whistles_hz = rng.permutation(np.geomspace(*WHISTLES_HZ, seats))
        across_m = SEAT_PITCH_M * (np.arange(seats) - (seats - 1) / 2)
        mics_m = {
            "mono": np.zeros(1),
            "stereo": STEREO_SPACING_M * np.array([-0.5, 0.5]),
            "mics": across_m + 1j * (DISTANCE_M - OWN_MIC_M),
        }[rig]
        self.channels = len(mics_m)
        self._responses = [self._responses_at(np.abs(x + 1j * DISTANCE_M - mics_m)) for x in across_m]
        noise = np.hstack([sounds.record([], NOISE_LOOP_S, rng, rate=rate) for _ in mics_m])
        self._noise = np.vstack([noise, noise[::-1]])  # there and back, so that the loop has no click
        self._ringing: list[tuple[int, Samples]] = []  # each sound's first sample, and the sound
        self._position = 0

    def hear(self, act: Act) -> None:
        """The act's sound reaches the nearest microphone at its time."""
        if act.action not in SILENT:
            dry = self._take(act) * 10 ** (self._rng.uniform(-2, 2) / 20)
            wet = np.stack([sounds.convolve(dry, response) for response in self._responses[act.seat]], axis=1)
            self._ringing.append((round(act.t * self.rate), wet))

    def read(self, until_s: float) -> Samples:
        """From where the last read ended, shape (n, channels)."""
        start, end = self._position, round(until_s * self.rate)
        block = self._noise.take(np.arange(start, end), axis=0, mode="wrap")
        for first, wet in self._ringing:
            part = wet[max(start - first, 0) : max(end - first, 0)]
            block[max(first - start, 0) :][: len(part)] += part
        self._ringing = [(first, wet) for first, wet in self._ringing if first + len(wet) > end]
        self._position = end
        return np.asarray(np.clip(np.round(block * STEPS), -STEPS, STEPS - 1) / STEPS, np.float32)

    def _take(self, act: Act) -> Samples:
        if act.action in WITH_CARDS:
            t = np.arange(round(0.12 * self.rate)) / self.rate
            pat_and_slide = np.exp(-t / 0.006) + 0.15 * np.exp(-t / 0.04)
            return sounds.at_level(self._rng.standard_normal(len(t)) * pat_and_slide, TOSS_DB, self.rate)
        voice = self._table_voice if act.action == SLAP else self._voices[act.seat]
        if act.action not in sounds.LEVELS_DB:
            return speech.say(act.action, self._rng, voice, act.lasts_s, self.rate)
        pitch_hz = float(self.whistles_hz[act.seat]) if act.action == WHISTLE else None
        return sounds.make(act.action, self._rng, voice, lasts_s=act.lasts_s, pitch_hz=pitch_hz, rate=self.rate)

    def _responses_at(self, distances_m: sounds.Wave) -> list[Samples]:
        """The direct sound fades and comes later with distance. The echoes are as loud everywhere."""
        responses, gain = [], min(1.0, distances_m.min())  # a near microphone is turned down
        for distance_m in distances_m:
            response = sounds.room_response(self._rng, RT60_S, echo_db=-6, rate=self.rate)
            response[0] = 1 / distance_m
            delay = (distance_m - distances_m.min()) / SPEED_OF_SOUND_M_S * self.rate
            taps = np.sinc(np.arange(round(delay) + 16) - delay)
            responses.append(sounds.convolve(gain * response, taps)[: len(response)])
        return responses
