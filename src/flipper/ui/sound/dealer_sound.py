"""All that the window sounds: speech, effects, music and recordings. It captions them, and knows when they end."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from flipper.devices.mixer import FADE_S, Order, Play, SetGains, Stop, Track
from flipper.events import AudioBlock, Samples
from flipper.profile import Player
from flipper.settings.options import OptionsKeeper, SoundOptions
from flipper.ui.widgets.banners import Banners
from flipper.voice.clips import EFFECT_CAPTIONS, Clip
from flipper.voice.lines import SPEECHES
from flipper.voice.phrasing import Part, Phrasing, Utterance
from flipper.voice.timing import SPEAKER_LATE_S

START_S = 0.06  # the time that a sound has to begin, before its end is cut off
RECORDED_START_S = 0.2
BETWEEN_LINES_S = 0.2
EFFECT_LEAD = 0.6  # the share of an effect that sounds alone, before the words begin
FIRST_LINE_S = 0.9  # of a cue's room, which a second line must leave for the first
REMEMBERED_SOUNDS = 32

Line = tuple[str, Sequence[Player]]  # its name in LINES, and whom it names


class Output(Protocol):
    @property
    def available(self) -> bool: ...

    def send(self, order: Order) -> None: ...

    def follow_default(self) -> None: ...


@dataclass
class _Slot:
    track: Track
    parts: tuple[Part, ...]
    caption: str
    start_s: float
    stop_s: float


def _lead_s(effect: str | None) -> float:
    return EFFECT_LEAD * Clip("effects", effect).length_s if effect else 0.0


class DealerSound:
    """Times are on the app's clock. With no speaker, or muted, the captions still keep the same time."""

    def __init__(self, options: OptionsKeeper, banners: Banners) -> None:
        self.speaker: Output | None = None
        self.options = options  # the family's own, also while the demo has the evening
        self._banners = banners
        self._phrasing = Phrasing()
        self._now_s = 0.0
        self._coming: list[_Slot] = []
        self._sounded: deque[_Slot] = deque(maxlen=REMEMBERED_SOUNDS)
        self._free_s = 0.0  # when the last line or effect ends
        self._silent_from_s = math.inf
        self._music: str | None = None
        self._chosen: SoundOptions | None = None  # as the speaker was last told

    @property
    def speaks(self) -> bool:
        return self.options.now.sound.voice

    @property
    def busy(self) -> bool:
        """A line or an effect is under way, if only as a caption."""
        return self._now_s < self._free_s

    @property
    def quiet_in_s(self) -> float:
        """How long a late speaker may still be sounding speech or an effect, or the end of the music."""
        slots = [*self._sounded, *(slot for slot in self._coming if self._is_heard(slot.track))]
        return max([0.0, *(slot.stop_s + SPEAKER_LATE_S - self._now_s for slot in slots)])

    def was_sounding(self, ago_s: float) -> bool:
        return any(slot.start_s <= self._now_s - ago_s <= slot.stop_s + SPEAKER_LATE_S for slot in self._sounded)

    def update(self, now_s: float) -> None:
        self._now_s = now_s
        if self.speaker and self._chosen != self.options.now.sound:
            self._chosen = chosen = self.options.now.sound
            gain = 0.0 if chosen.mute else chosen.volume**2  # nearer to how loud it seems than a straight line
            self.speaker.send(
                SetGains({"speech": gain * chosen.voice, "effects": gain, "music": gain, "recorded": gain})
            )
        self._begin_due()

    def keep_silent_in(self, span_s: float) -> None:
        """No speech or effect leaves the computer after that, until this is called again."""
        self._silent_from_s = self._now_s + span_s
        if span_s <= 0:
            self.hush()
            self._banners.clear_caption()  # it would cover the cards

    def speak(self, line: str, players: Sequence[Player] = (), *, after: bool = False) -> None:
        if not after:
            self._stop("speech")
        for each in SPEECHES.get(line, (line,)):
            utterance = self._phrasing.utter(each, players)
            assert utterance is not None
            self._add_speech(utterance, self._free_s + BETWEEN_LINES_S if after and self.busy else self._now_s)
            after = True
        self._begin_due()

    def play(self, effect: str, most_s: float = math.inf, *, captioned: bool = True) -> None:
        clip, caption = Clip("effects", effect), f"♪ {EFFECT_CAPTIONS[effect]}" * captioned
        self._add("effects", (clip,), caption, self._now_s, min(most_s, clip.length_s + START_S))
        self._begin_due()

    def call(self, room_s: float) -> None:
        """It has no caption, since the game shows "FLIPPER!" large."""
        self.hush()
        self._banners.clear_caption()
        if self.speaks and (call := self._phrasing.utter("flipper")):
            self._add("speech", call.parts, "", self._now_s, min(room_s, call.length_s + START_S))
            self._begin_due()
        else:
            self.play("flipper", room_s, captioned=False)

    def announce(self, effect: str | None, first: Line | None, second: Line | None, room_s: float) -> None:
        """An effect, and over its end as much of the two lines as fits in `room_s`."""
        room_s -= START_S
        said = self._fit(first, second, room_s - _lead_s(effect)) or self._fit(first, None, room_s) if first else []
        self.say_over(effect, said, room_s + START_S)

    def say_over(self, effect: str | None, said: Sequence[Utterance], room_s: float) -> None:
        """An effect, and these words as late as leaves them room."""
        self.hush()
        if effect:
            self.play(effect, room_s, captioned=not said)
        length_s = sum(utterance.length_s + BETWEEN_LINES_S for utterance in said) - BETWEEN_LINES_S
        start_s = self._now_s + min(_lead_s(effect), room_s - START_S - length_s)
        for utterance in said:
            self._add_speech(utterance, start_s)
            start_s += utterance.length_s + BETWEEN_LINES_S
        self._begin_due()

    def play_recorded(self, samples: Samples, rate: int) -> None:
        """`samples` has shape (n,) or (n, channels)."""
        if self.speaker and self._is_heard("recorded") and len(samples):
            block = AudioBlock(0.0, samples.reshape(len(samples), -1), rate)
            self.speaker.send(Play("recorded", (block,), block.end_s + RECORDED_START_S))
            self._note_sounded("recorded", block.end_s + START_S)

    def loop(self, music: str | None) -> None:
        """The music has no sudden or high sounds, so the dealer listens on while it plays."""
        if self.speaker and music:  # it is asked for only while nobody races or warms up
            self.speaker.follow_default()
        music = music if self._is_wanted("music") else None
        if self.speaker and music != self._music:
            self._music = music
            self.speaker.send(Play("music", (Clip("music", music).path,), loop=True) if music else Stop("music"))
            if not music and self.speaker.available:  # a warm-up must not take its last notes for the room's noise
                self._note_sounded("music", START_S)

    def hush(self, *, effects: bool = True) -> None:
        self._stop("speech")
        if effects:
            self._stop("effects")
            self._free_s = self._now_s

    def _fit(self, first: Line, second: Line | None, room_s: float) -> list[Utterance]:
        closing = self._phrasing.utter(*second, room_s - FIRST_LINE_S - BETWEEN_LINES_S) if second else None
        if closing and (opening := self._phrasing.utter(*first, room_s - closing.length_s - BETWEEN_LINES_S)):
            return [opening, closing]
        opening = self._phrasing.utter(*first, room_s)
        return [opening] if opening else []

    def _add_speech(self, utterance: Utterance, start_s: float) -> None:
        self._add("speech", utterance.parts, utterance.caption, start_s, utterance.length_s + START_S)

    def _add(self, track: Track, parts: tuple[Part, ...], caption: str, start_s: float, most_s: float) -> None:
        self._coming.append(_Slot(track, parts, caption, start_s, start_s + most_s))
        self._free_s = max(self._free_s, start_s + most_s)

    def _begin_due(self) -> None:
        due = [slot for slot in self._coming if slot.start_s <= self._now_s]
        self._coming = [slot for slot in self._coming if slot.start_s > self._now_s]
        for slot in due:
            slot.stop_s = min(slot.stop_s, self._silent_from_s)
            if slot.stop_s <= self._now_s:
                continue
            if slot.caption:
                self._banners.caption(slot.caption, self._now_s, slot.stop_s - self._now_s)
            if self.speaker and self._is_heard(slot.track):
                parts = tuple(part.path if isinstance(part, Clip) else part for part in slot.parts)
                self.speaker.send(Play(slot.track, parts, slot.stop_s - self._now_s))
                self._sounded.append(slot)

    def _stop(self, track: Track) -> None:
        self._coming = [slot for slot in self._coming if slot.track != track]
        sounding = [slot for slot in self._sounded if slot.track == track and slot.stop_s > self._now_s + FADE_S]
        for slot in sounding:
            slot.stop_s = self._now_s + FADE_S
        if sounding and self.speaker:
            self.speaker.send(Stop(track))
        if track == "speech":
            self._free_s = max([self._now_s, *(slot.stop_s for slot in self._sounded if slot.track == "effects")])

    def _note_sounded(self, track: Track, span_s: float) -> None:
        self._sounded.append(_Slot(track, (), "", self._now_s, self._now_s + span_s))

    def _is_wanted(self, track: Track) -> bool:
        chosen = self.options.now.sound
        return (
            not chosen.mute and chosen.volume > 0 and {"speech": chosen.voice, "music": chosen.music}.get(track, True)
        )

    def _is_heard(self, track: Track) -> bool:
        return self.speaker is not None and self.speaker.available and self._is_wanted(track)
