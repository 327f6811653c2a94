"""A table for the calibrator to learn from: one room, one device and the same players, from the warm-up onwards."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from flipper.events import ACTIONS, BLOW, CLAP, HAND_ACTIONS, HISS, RASPBERRY, SLAP, WHISTLE, AudioBlock, Samples
from flipper.hearing.learning import with_timbres
from flipper.hearing.network import KNOCK, NAMED
from flipper.hearing.spectra import RATE_HZ
from flipper.profile import Profile, Take
from flipper.simulator.sounds import LEVELS_DB, between
from training.onsets import devices
from training.onsets.material import SEATS, Clip, Material
from training.onsets.others import Others
from training.onsets.scenes import Scene, Voice

# The network knows every voice of the train split, and a real family is new to it. So some players are strangers:
# their action is played far too fast or too slowly, or is another sound altogether.
STRANGER_SHARES = {SLAP: 0.45, CLAP: 0.12, WHISTLE: 0.1, RASPBERRY: 0.25}
STRANGE_SOUNDS = {
    SLAP: ("clink", "clink", "clink", "footstep", CLAP),
    CLAP: ("tick", SLAP),
    WHISTLE: (),
    RASPBERRY: ("creak", "riffle", "scrape", HISS, BLOW),
}
STRANGE_STRETCHES = ((0.35, 0.6), (1.5, 2.4))
UNLIKE_THEIR_TAKE = 0.1  # the share of deeds that are done in quite another way than in the warm-up
STRANGE_NOISE_SHARE = 0.3  # it knows the noises too
RACE, ONE_BY_ONE, HOUSEHOLD, TIES, CARDS = "race", "one_by_one", "household", "ties", "cards"
KIND_SHARES = {RACE: 0.28, ONE_BY_ONE: 0.12, HOUSEHOLD: 0.48, CARDS: 0.12}
TAKES_S = {RASPBERRY: 0.45, WHISTLE: 1.0, CLAP: 1.5, SLAP: 1.95}  # each is louder than the last one's echo


@dataclass(frozen=True)
class Recording:
    samples: Samples
    onsets: list[tuple[float, str]]
    kind: str  # the method of `TableScene` that staged it


@dataclass
class TableScene(Scene):
    """Each seat keeps to its own voices."""

    voices: dict[tuple[int, str], Voice] = field(default_factory=dict)
    unlike_share: float = UNLIKE_THEIR_TAKE

    def act(self, action: str, voice: Voice, t: float, seat: int, lasts_s: float, db: float) -> float:
        seat %= self.seats
        if self.rng.random() >= self.unlike_share:
            voice = self.voices.get((seat, action), voice)
        return super().act(action, voice, t, seat, lasts_s, db)

    def play(self, clip: Clip, t: float, place: int, level_db: float, stretch: float, lasts_s: float) -> float:
        if clip.kind not in NAMED and self.rng.random() < STRANGE_NOISE_SHARE:
            stretch = _strange_stretch(self.rng)
        return super().play(clip, t, place, level_db, stretch, lasts_s)

    def ties(self) -> None:
        """Single deeds, and pairs that begin as one. Races hold too few of those to learn from."""
        rng = self.rng
        for t in (0.35, 0.9, 1.45, 2.0):
            action = str(rng.choice([SLAP, CLAP, RASPBERRY, WHISTLE], p=[0.32, 0.32, 0.28, 0.08]))
            for seat in rng.permutation(self.seats)[: rng.integers(1, 3)].tolist():
                self.act(action, self.voices[seat, action], t, seat, 0.28, rng.normal(0, 3))
                t += rng.uniform(0, 0.015 if action in HAND_ACTIONS else 0.04)
                action = str(rng.choice(HAND_ACTIONS)) if action in HAND_ACTIONS and rng.random() < 0.3 else action

    def cards(self) -> None:
        """Slaps on a table at which real cards are tossed, gathered and squared."""
        rng = self.rng
        for t in (0.35, 0.9, 1.45, 2.0):
            seat = int(rng.integers(self.seats))
            if rng.random() < 0.55:
                self.act(SLAP, self.voices[seat, SLAP], t, seat, 0.5, rng.normal(0, 3))
            else:
                pool = self.material.made[rng.choice(["card", "gathering", "squaring", "squaring"])]
                self.play(pool[rng.integers(len(pool))][0], t, seat, rng.uniform(58, 72), 1.0, 0.45)

    def put_down(self) -> None:
        """A cup or a card may have the colour of this table's slap or of a clap, and is far fainter."""
        action = str(self.rng.choice(HAND_ACTIONS))
        takes, stretch = self.voices[0, action]
        level_db, t = LEVELS_DB[action] - self.rng.uniform(18, 32), self.rng.uniform(0.3, 2)
        self.play(replace(takes[0], kind=KNOCK), t, int(self.rng.integers(self.seats)), level_db, stretch, 0.6)


class Table:
    def __init__(self, material: Material, others: Others, rng: Generator) -> None:
        self._material, self._others, self._rng = material, others, rng
        self._setting = int(rng.integers(2**31))
        self._voices: dict[tuple[int, str], Voice] = {}
        self.strange: set[str] = set()  # the actions that only their takes make known
        scene = self._scene()
        self._seats = scene.seats
        for action in ACTIONS:
            for seat in range(SEATS):
                shared = seat and (action == SLAP or seat >= self._seats)
                self._voices[seat, action] = self._voices[0, action] if shared else self._voice(scene, action)

    def warm_up(self) -> Profile:
        takes = []
        for seat in list(range(self._seats)) * self._rng.choice([1, 1, 2, 3]):
            scene = replace(self._scene(), unlike_share=0)
            for action, t in TAKES_S.items():
                scene.act(action, self._voices[seat, action], t, seat, 0.25, self._rng.normal(0, 3))
            clip = AudioBlock(0.0, scene.heard().T, RATE_HZ)
            takes += [Take(seat, kind, t, clip) for t, kind in scene.onsets]
        return with_timbres(Profile.plain(self._seats), takes)

    def recordings(self, count: int) -> Iterator[Recording]:
        rng = self._rng
        kinds = rng.choice(list(KIND_SHARES), count, p=list(KIND_SHARES.values())).tolist()
        for kind in kinds + [TIES] * count * self._scene().has_a_microphone_each:
            scene = self._scene()
            getattr(scene, kind)()
            if rng.random() < 0.2:
                scene.put_down()
            gain_db = rng.uniform(-30, 12) if rng.random() < 0.1 else 0  # somebody has moved the slider
            samples = np.clip(scene.heard() * np.float32(10 ** (gain_db / 20)), -1, 1)
            before = devices.hush_before(rng, samples) if rng.random() < 0.1 else samples[:, :0]
            onsets = [(t + before.shape[1] / RATE_HZ, sound) for t, sound in scene.onsets]
            yield Recording(np.hstack([before, samples]), onsets, kind)

    def _scene(self) -> TableScene:
        setting = np.random.default_rng(self._setting)
        return TableScene(self._material, self._others, self._rng, setting, voices=self._voices)

    def _voice(self, scene: Scene, action: str) -> Voice:
        rng = self._rng
        takes, stretch = scene.voice(action)
        if rng.random() < STRANGER_SHARES[action]:
            self.strange.add(action)
            if STRANGE_SOUNDS[action] and rng.random() < (0.8 if action == SLAP else 0.5):
                pool = self._material.made[rng.choice(STRANGE_SOUNDS[action])]
                takes, stretch = [_from_its_start(clip) for clip in pool[rng.integers(len(pool))]], 1.0
            else:
                stretch = _strange_stretch(rng)
        character = int(rng.integers(2**31))
        return [replace(clip, kind=action, character=character) for clip in takes], stretch


def _strange_stretch(rng: Generator) -> float:
    return between(rng, *STRANGE_STRETCHES[rng.integers(2)])


def _from_its_start(clip: Clip) -> Clip:
    sizes = np.abs(clip.samples)
    return Clip(np.pad(clip.samples[np.argmax(sizes > 0.2 * sizes.max()) :], (0, RATE_HZ // 10)))
