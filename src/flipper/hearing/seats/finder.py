"""Gives each seat's chance of having made a sound."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from flipper.events import WHISTLE, AudioBlock, Bearing
from flipper.hearing.measurements import Floats
from flipper.hearing.seats.cells import FINE, MIDDLE, SHARP, Cells, find_cells, join, whiten
from flipper.hearing.seats.excerpt import AFTER_S, FLOOR_S, cut, floor_db
from flipper.hearing.seats.layout import Direction, Layout, Nearness
from flipper.hearing.seats.scorer import Clue, weigh
from flipper.hearing.seats.voices import VoiceLevels, measure_voice_levels
from flipper.hearing.seats.warm_up import layout_of, pitches_of, timbres_of
from flipper.hearing.seats.wiring import are_distinct
from flipper.profile import Profile
from flipper.recent_sound import RecentSound

_SAME_ONSET_S = 1e-4


class SeatFinder:
    """Keeps the last few seconds of every channel, and says who made the sounds in them."""

    def __init__(self, profile: Profile) -> None:
        self._recent = RecentSound()
        self._layout = layout_of(profile)
        self._timbres = timbres_of(profile)
        self._pitches = pitches_of(profile)
        self._sounds: dict[tuple[float, ...], tuple[_Sound | None, Layout | None]] = {}  # since the last push

    def push(self, block: AudioBlock) -> None:
        """Takes the source's own channels and rate, not lined up."""
        self._recent.push(block)
        self._sounds.clear()

    def seat_chances(
        self, t: float, actions: Iterable[str], others_s: Sequence[float] = ()
    ) -> dict[str, tuple[float, ...]]:
        """By action, each seat's chance of having made the sound that began at `t`, were it that action.

        Call it once every channel has been pushed to 120 ms past `t`; later sound is never used. `others_s` are the
        onsets of other sounds nearby. An action is left out where nothing tells the seats apart.
        """
        chances = {action: weigh(clues, action) for action, clues in self.clues(t, actions, others_s).items()}
        return {action: tuple(own.tolist()) for action, own in chances.items() if np.isfinite(own).all()}

    def bearing(self, t: float, action: str, others_s: Sequence[float], chances: Sequence[float]) -> Bearing | None:
        """Parts a sound's `chances` into place and voice. None where the microphones tell no places."""
        if self._layout is None or not self._layout.cues_for(action):
            return None
        sound, layout = self._measured(t, others_s)
        if sound is None or layout is None:
            return None
        cues, voices = layout.cues_for(action), self._voice_clues(sound, action)
        by_place = weigh([sound.place_clue(cue) for cue in cues], action)
        by_voice = weigh(voices, action) if voices else np.divide(chances, by_place)  # taught sounds weigh their own
        rows = [by_voice / by_voice.sum(), by_place]
        if len(sound.rows) == 2:
            rows.append(weigh([cue.clue(sound.swapped_cells) for cue in cues], action))
        return Bearing(*(tuple(row.tolist()) for row in rows)) if np.isfinite(rows).all() else None

    def clues(self, t: float, actions: Iterable[str], others_s: Sequence[float]) -> dict[str, list[Clue]]:
        """What each cue measures, before it is weighed."""
        actions = list(actions)
        sound, layout = self._measured(t, others_s) if actions and (self._layout or self._timbres) else (None, None)
        if sound is None:
            return {}
        places = {
            action: [sound.place_clue(cue) for cue in layout.cues_for(action)] if layout else [] for action in actions
        }
        return {action: found for action in actions if (found := places[action] + self._voice_clues(sound, action))}

    def _voice_clues(self, sound: "_Sound", action: str) -> list[Clue]:
        found = [self._pitches.clue(sound.fine_cells)] if action == WHISTLE and self._pitches else []
        return found + ([self._timbres[action].clue(sound.timbre, sound.others_s)] if action in self._timbres else [])

    def _measure(self, t: float, others_s: Sequence[float]) -> tuple["_Sound | None", Layout | None]:
        """The sound, and the layout if it fits the channels as they are now."""
        layout, clip = self._layout, self._recent.clip(t - FLOOR_S - AFTER_S, self._recent.end_s)
        if clip is None or not clip.start_s <= t < clip.end_s:
            return None, None
        count = clip.samples.shape[1]
        if layout and len(layout.places.sources) == count and layout.places.live:
            sound = _Sound(clip, t, layout.places.live, layout.delays_s.tolist(), others_s)
        else:
            layout, sound = None, _Sound(clip, t, range(count), [0.0] * count, others_s)
        if not sound.rows.any():
            return None, None
        return sound, layout if are_distinct(sound.rows) else None

    def _measured(self, t: float, others_s: Sequence[float]) -> tuple["_Sound | None", Layout | None]:
        if (key := (t, *others_s)) not in self._sounds:
            self._sounds[key] = self._measure(t, others_s)
        return self._sounds[key]


class _Sound:
    """The measurements of one sound. Each is made once, and only if a cue asks for it."""

    def __init__(
        self, clip: AudioBlock, t: float, channels: Sequence[int], delays_s: Sequence[float], others_s: Sequence[float]
    ) -> None:
        self._clip, self._t, self._channels = clip, t, channels
        self._place_clues: dict[Direction | Nearness, Clue] = {}
        self.rows = cut(clip, t, delays_s, channels)
        self.others_s = [other - t for other in others_s if abs(other - t) > _SAME_ONSET_S and other - t < AFTER_S]

    @cached_property
    def timbre(self) -> VoiceLevels:
        return measure_voice_levels(self.rows, floor_db(self._clip, self._t, self._channels))

    @cached_property
    def fine_cells(self) -> Cells:
        return find_cells(self._white, FINE, self.others_s)

    @property
    def swapped_cells(self) -> Cells:
        return replace(self._cells, spectra=self._cells.spectra[:, ::-1])

    def place_clue(self, cue: Direction | Nearness) -> Clue:
        if cue not in self._place_clues:
            self._place_clues[cue] = cue.clue(self._cells)
        return self._place_clues[cue]

    @cached_property
    def _white(self) -> Floats:
        return whiten(self.rows)

    @cached_property
    def _cells(self) -> Cells:
        return join([*(find_cells(self._white, view, self.others_s) for view in (SHARP, MIDDLE)), self.fine_cells])
