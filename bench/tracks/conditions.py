"""What real homes do to a table. A condition rewrites a built scene's recordings, and leaves its truth alone."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np
import soundfile
from scipy.signal import lfilter

from bench.clips import CLATTER, RATE, VOICES, Corpus, Samples
from bench.family.acoustics import BYSTANDER, SimulatedRoom
from bench.family.filming import X264
from bench.family.mixing import Mixer
from bench.family.scripts import Json, read_json
from bench.tracks.microphone_faults import Duck, Fan, Pump, Thump, swapped
from flipper.simulator.drawing import Picture

BOARD = (60, 80, 120)  # the colour of what hides the hands


@dataclass
class Recording:
    """One recording of a scene: its warm-up, which has no rounds, or its races."""

    room: SimulatedRoom
    corpus: Corpus
    seats: int
    rounds: list[Json]
    scene: Path
    last_picture: Picture | None = None  # for a shutter that stays open

    def device(self) -> np.random.Generator:
        """Draws the same for a table's warm-up as for its races."""
        return np.random.default_rng(round(1e6 * self.room.noise_db))

    def even_seats(self, picture: Picture) -> list[Picture]:
        width = picture.shape[1] // self.seats
        return [picture[:, seat * width : (seat + 1) * width] for seat in range(0, self.seats, 2)]


@cache
def _grain(size: int, deviation: float) -> Picture:
    """Enough for two pictures, around a level of 128. Drawing it afresh for each would cost more than all else."""
    return np.round(np.random.default_rng(0).normal(128, deviation, 2 * size)).astype(np.uint8)


def _darkened(recording: Recording, picture: Picture, gain: float, grain: float) -> Picture:
    start = recording.room.rng.integers(picture.size)
    noise = _grain(picture.size, grain)[start : start + picture.size].reshape(picture.shape)
    return cv2.addWeighted(picture, gain, noise, 1, -128)


def shadow(recording: Recording, picture: Picture, t: float) -> Picture:
    for column in recording.even_seats(picture):
        column[:] = _darkened(recording, column, 0.25, 3)
    return picture


def hidden(recording: Recording, picture: Picture, t: float) -> Picture:
    for column in recording.even_seats(picture):
        height, width = column.shape[:2]
        cv2.rectangle(column, (0, height - round(0.55 * min(height, width / 0.7))), (width, height), BOARD, cv2.FILLED)
    return picture


def dim(recording: Recording, picture: Picture, t: float) -> Picture:
    """The shutter stays open for two frames."""
    blurred = (
        picture if recording.last_picture is None else cv2.addWeighted(picture, 0.5, recording.last_picture, 0.5, 0)
    )
    recording.last_picture = picture
    return _darkened(recording, blurred, 0.4, 5)


def flicker(recording: Recording, picture: Picture, t: float) -> Picture:
    """Three rolling bands of 10%, as from a lamp on 50 Hz mains."""
    gains = 0.91 + 0.09 * np.sin(2 * np.pi * (3 * np.linspace(0, 1, len(picture)) + 100 * t))
    rows = picture.reshape(len(picture), -1)
    bands = np.broadcast_to(np.round(255 * gains[:, None]).astype(np.uint8), rows.shape).copy()
    return cv2.multiply(rows, bands, scale=1 / 255).reshape(picture.shape)


def exposure(recording: Recording, picture: Picture, t: float) -> Picture:
    """The cards light the players at each reveal, and the camera takes a second to adjust."""
    since_s = min((t - race["reveal"] for race in recording.rounds if race["reveal"] <= t), default=np.inf)
    return cv2.transform(picture, np.diag(1 + np.exp(-since_s) * np.array([0.15, 0.3, 0.45])))


def grey(recording: Recording, picture: Picture, t: float) -> Picture:
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def mirror(recording: Recording, picture: Picture, t: float) -> Picture:
    return cv2.flip(picture, 1)


def upside_down(recording: Recording, picture: Picture, t: float) -> Picture:
    return cv2.flip(picture, -1)


def crop(recording: Recording, picture: Picture, t: float) -> Picture:
    """The middle 4:3, at two thirds of the size."""
    height, width = picture.shape[:2]
    left = (width - 4 * height // 3) // 2
    return cv2.resize(picture[:, left : width - left], (height * 8 // 9, height * 2 // 3), interpolation=cv2.INTER_AREA)


def late(recording: Recording, t: float) -> float:
    return recording.device().uniform(0.5, 1.35)


def early(recording: Recording, t: float) -> float:
    return recording.device().uniform(-1.05, -0.4)


def creep(recording: Recording, t: float) -> float:
    """It starts afresh with each recording."""
    rng = recording.device()
    return t * rng.uniform(0.001, 0.005) * float(rng.choice([-1, 1]))


def jump(recording: Recording, t: float) -> float:
    rng = recording.device()
    return rng.uniform(0.1, 1.0) * float(rng.choice([-1, 1])) * (t >= rng.uniform(10, 60))


def _with_noises(recording: Recording, samples: Samples, kinds: set[str], count: int) -> Samples:
    rng, mixer = recording.room.rng, Mixer(recording.room)
    noises = recording.corpus.noises(kinds)
    recording.room.noise_db = -100  # the scene has its own
    for race in recording.rounds:
        for _ in range(count):
            noise = noises[rng.integers(len(noises))]
            mixer.add(noise, race["reveal"] + rng.uniform(-0.5, 1), BYSTANDER, 2.0)
    return np.asarray(np.clip(samples + mixer.samples(len(samples) / RATE), -1, 1))


def party(recording: Recording, samples: Samples) -> Samples:
    return _with_noises(recording, samples, VOICES, 2)


def clatter(recording: Recording, samples: Samples) -> Samples:
    return _with_noises(recording, samples, CLATTER, 1)


def gate(recording: Recording, samples: Samples) -> Samples:
    """It opens over 25 ms for what is 15 dB above the room's noise, and stays open for 150 ms."""
    power = lfilter([0.005], [1, -0.995], samples.mean(axis=1) ** 2)
    loud = np.cumsum(power > recording.room.amplitude(recording.room.noise_db + 15) ** 2)
    held = round(0.15 * RATE)
    opened = loud > np.pad(loud, (held, 0))[:-held]
    ease = 1 / (0.025 * RATE)
    return np.asarray(samples * lfilter([ease], [1, ease - 1], opened)[:, None])


def duck(recording: Recording, samples: Samples) -> Samples:
    return Duck.drawn(recording.device())(samples, [race["reveal"] for race in recording.rounds])


def pump(recording: Recording, samples: Samples) -> Samples:
    return Pump.drawn(recording.device())(samples)


def fan(recording: Recording, samples: Samples) -> Samples:
    room = recording.room
    return Fan.drawn(recording.device())(samples, room.amplitude(room.noise_db), room.rng)


def slaps_s(recording: Recording, samples: Samples) -> list[float]:
    """A warm-up keeps no truth, but each of its prompts has only one sound."""
    if recording.rounds:
        deeds = (deed for truth in read_json(recording.scene / "truth.json") for deed in truth["deeds"])
        return [deed["t"] for deed in deeds if deed["action"] == "slap"]
    starts_s = []
    for prompt in read_json(recording.scene / "script.json")["prompts"]:
        sizes = np.abs(samples[round(prompt["start"] * RATE) : round(prompt["end"] * RATE)]).max(axis=1)
        starts_s += [prompt["start"] + np.argmax(sizes > sizes.max() / 4) / RATE] * (prompt["action"] == "slap")
    return starts_s


def thump(recording: Recording, samples: Samples) -> Samples:
    return Thump.drawn(recording.device())(samples, slaps_s(recording, samples), recording.room.rng)


def swap(recording: Recording, samples: Samples) -> Samples:
    return swapped(samples, recording.device())


@dataclass(frozen=True)
class Condition:
    picture: Callable[[Recording, Picture, float], Picture] | None = None
    sound: Callable[[Recording, Samples], Samples] | None = None
    keeps_one_frame_in: int = 1
    spares_the_warm_up: bool = False
    picture_late_s: Callable[[Recording, float], float] | None = None  # at each moment, beyond the scene's own lag

    def apply(self, scene: Path, room: SimulatedRoom, corpus: Corpus, out: Path) -> None:
        plan = read_json(scene / "rounds.json")
        for name, rounds in (("warm-up", []), ("races", plan["rounds"])):
            (media,) = scene.glob(f"{name}.*")
            rewrite = self._rewrite_sound if media.suffix == ".wav" else self._rewrite_film
            if self.spares_the_warm_up and not rounds:
                shutil.copy(media, out)
            else:
                rewrite(Recording(room, corpus, plan["seats"], rounds, scene), media, out / media.name)
        for name in ("script.json", "rounds.json", "truth.json"):
            shutil.copy(scene / name, out)

    def _heard(self, recording: Recording, samples: Samples) -> Samples:
        return self.sound(recording, samples) if self.sound else samples

    def _rewrite_sound(self, recording: Recording, media: Path, out: Path) -> None:
        soundfile.write(out, self._heard(recording, soundfile.read(media, always_2d=True)[0]), RATE)

    def _rewrite_film(self, recording: Recording, media: Path, out: Path) -> None:
        with av.open(str(media)) as film:
            layout = film.streams.audio[0].layout
            samples = np.concatenate([block.to_ndarray()[0] for block in film.decode(audio=0)]) / 32768
        pcm = (self._heard(recording, samples.reshape(-1, layout.nb_channels)) * 32767).astype(np.int16)
        with av.open(str(media)) as film, av.open(str(out), "w") as copy:
            source = film.streams.video[0]
            fps = round(source.average_rate or 30)
            every = self.keeps_one_frame_in if fps == 30 else 1
            if self.picture:
                video = copy.add_stream("libx264", fps // every, X264)
            else:
                video = copy.add_stream_from_template(source)
            audio, step = copy.add_stream("flac", RATE, layout=layout.name), RATE // fps
            stamp = -1
            for index, item in enumerate(film.decode(source) if self.picture else film.demux(source)):
                if self.picture:
                    picture = cv2.cvtColor(item.to_ndarray(), cv2.COLOR_YUV2RGB_I420)
                    picture = self.picture(recording, picture, index / fps)
                    if not index:
                        video.height, video.width = picture.shape[:2]
                    if index % every == 0:
                        frame = av.VideoFrame.from_ndarray(cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420), "yuv420p")
                        frame.pts, frame.time_base = index, Fraction(1, fps)
                        copy.mux(video.encode(frame))
                elif item.size:
                    if self.picture_late_s:  # frames that would go back in time crowd up behind the last
                        late_s = self.picture_late_s(recording, index / fps)
                        item.pts = item.dts = stamp = max(stamp + 1, item.pts + round(late_s / item.time_base))
                    item.stream = video
                    copy.mux(item)
                if (part := pcm[index * step : (index + 1) * step]).size:
                    block = av.AudioFrame.from_ndarray(np.ascontiguousarray(part).reshape(1, -1), "s16", layout.name)
                    block.pts, block.time_base, block.rate = index * step, Fraction(1, RATE), RATE
                    copy.mux(audio.encode(block))
            copy.mux([*(video.encode() if self.picture else []), *audio.encode()])


CONDITIONS = {
    "shadow": Condition(picture=shadow),
    "hidden": Condition(picture=hidden),
    "slump": Condition(picture=hidden, spares_the_warm_up=True),
    "dim": Condition(picture=dim, keeps_one_frame_in=2),
    "flicker": Condition(picture=flicker),
    "exposure": Condition(picture=exposure, spares_the_warm_up=True),
    "grey": Condition(picture=grey),
    "mirror": Condition(picture=mirror),
    "mirror_later": Condition(picture=mirror, spares_the_warm_up=True),
    "upside_down": Condition(picture=upside_down),
    "crop": Condition(picture=crop),
    "late": Condition(picture_late_s=late),
    "early": Condition(picture_late_s=early),
    "creep": Condition(picture_late_s=creep),
    "jump": Condition(picture_late_s=jump, spares_the_warm_up=True),
    "party": Condition(sound=party, spares_the_warm_up=True),
    "clatter": Condition(sound=clatter, spares_the_warm_up=True),
    "gate": Condition(sound=gate),
    "duck": Condition(sound=duck, spares_the_warm_up=True),
    "pump": Condition(sound=pump),
    "fan": Condition(sound=fan, spares_the_warm_up=True),
    "thump": Condition(sound=thump),
    "swap": Condition(sound=swap, spares_the_warm_up=True),
}
