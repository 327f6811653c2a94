"""Whether the dealer takes its own music for an action, and whether the music hides real claps.

python -m bench.music [--rooms N] [--corpus FOLDER]

In each simulated room a small speaker beside the microphone, with no bass and some distortion, plays both tunes.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.signal import butter, fftconvolve, sosfilt

from bench.clips import RATE, USUAL_FOLDER, Corpus, Samples
from bench.family.acoustics import SimulatedRoom
from flipper.devices.mixer import decoded
from flipper.events import CLAP, AudioBlock, Sound
from flipper.hearing.ear import Ear
from flipper.profile import Profile
from flipper.simulator.sounds import room_response
from flipper.ui.widgets.choosing import SURE_MARK
from flipper.voice.clips import Clip, index_of

MUSIC_DB = (60, 82)  # RMS at the microphone, in the quietest room and in the loudest
CLAP_EVERY_S, SAME_SOUND_S = 2.0, 0.05


def signals_in(samples: Samples) -> list[tuple[float, str]]:
    """The sounds that are sure enough to press a button."""
    ear = Ear(Profile.plain(2))
    found = [*ear.push(AudioBlock(0.0, samples.clip(-1, 1).astype(np.float32)[:, None], RATE)), *ear.finish()]
    sounds = (each for each in found if isinstance(each, Sound))
    return [(each.t, action) for each in sounds for action, chance in each.chances.items() if chance >= SURE_MARK]


def through_small_speaker(music: Samples, rng: np.random.Generator) -> Samples:
    thin = sosfilt(butter(2, rng.uniform(150, 600), "highpass", fs=RATE, output="sos"), music)
    strained = np.tanh(thin / np.abs(thin).max() * rng.uniform(0.3, 2))
    wet = fftconvolve(strained, room_response(rng, rng.uniform(0.3, 0.6), -9, RATE))[: len(music)]
    return np.asarray(wet / wet.std())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=6)
    parser.add_argument("--corpus", type=Path, default=USUAL_FOLDER)
    options = parser.parse_args()
    music = np.concatenate([decoded(Clip("music", name).path, RATE) for name in index_of("music")]).astype(float)
    takes = Corpus(options.corpus, "dev").sounds(CLAP)
    for seed, level_db in enumerate(np.linspace(*MUSIC_DB, options.rooms)):
        room = SimulatedRoom(rng := np.random.default_rng(seed), "mono", 3)
        noise = room.amplitude(room.noise_db) * rng.standard_normal(len(music))
        played = room.amplitude(level_db) * through_small_speaker(music, rng)
        claps, claps_s = np.zeros_like(music), []
        for start_s in np.arange(1, len(music) / RATE - 3, CLAP_EVERY_S):
            take, start = takes[rng.integers(len(takes))], round((start_s + rng.uniform(0, 0.5)) * RATE)
            wet, travel_s = room.play(take.samples(), CLAP, int(rng.integers(3)))
            claps[start:][: len(wet)] += wet[: len(claps) - start, 0]
            claps_s.append(start / RATE + take.onset_s + travel_s)
        heard = []
        for scene in (noise + claps, noise + claps + played):
            times_s = [t for t, action in signals_in(scene) if action == CLAP]
            heard.append(sum(any(abs(t - true_s) < SAME_SOUND_S for t in times_s) for true_s in claps_s))
        print(
            f"{len(music) / RATE:.0f} s of music at {level_db:.0f} dB: taken for {signals_in(noise + played)}."
            f" Of {len(claps_s)} claps, {heard[0]} are heard without it and {heard[1]} with it.",
            flush=True,
        )


if __name__ == "__main__":
    main()
