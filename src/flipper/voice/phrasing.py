"""From a line and the players whom it names to one wording, and the recordings that make it up."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from flipper.events import AudioBlock, Reading
from flipper.profile import SPOKEN_NAME_HZ, Player, spoken_name
from flipper.voice.clips import SPEECH_DB, Clip, at_level, index_of
from flipper.voice.lines import AND, LINES, NAME, clip_name, phrases_of
from flipper.words import listed, needs_words

Part = Clip | AudioBlock


@dataclass(frozen=True, eq=False)
class Utterance:
    parts: tuple[Part, ...]
    caption: str

    @property
    def length_s(self) -> float:
        return sum(part.length_s if isinstance(part, Clip) else part.end_s - part.start_s for part in self.parts)


class Phrasing:
    """Takes turns among a line's wordings, so that the dealer does not repeat itself."""

    def __init__(self) -> None:
        self._luck = random.Random(0)
        self._last: dict[str, str] = {}  # by line

    def utter(self, line: str, players: Sequence[Player] = (), most_s: float = math.inf) -> Utterance | None:
        """None if no wording fits in `most_s`. Own names go before animals, and those before no name."""
        named = [wording for wording in LINES[line] if NAME in wording and players]
        unnamed = [wording for wording in LINES[line] if NAME not in wording]
        choices: tuple[list[tuple[str, list[Part] | None]], ...] = (
            [(wording, _names(players, own=True)) for wording in named],
            [(wording, _names(players, own=False)) for wording in named],
            [(wording, []) for wording in unnamed],
        )
        for choice in choices:
            options = {wording: _utterance(wording, names, players) for wording, names in choice if names is not None}
            if fitting := [wording for wording, utterance in options.items() if utterance.length_s <= most_s]:
                fitting = [wording for wording in fitting if phrases_of(wording) != [NAME]] or fitting
                fresh = [wording for wording in fitting if wording != self._last.get(line)]
                self._last[line] = self._luck.choice(fresh or fitting)
                return options[self._last[line]]
        # A profile may give a player an animal that has no recording. The name is then left out.
        return _utterance(LINES[line][0], [], players) if most_s == math.inf else None


def ruling(readings: Sequence[Reading], players: Sequence[Player]) -> Utterance:
    """Such as "Clap and slap: Jill!", and any other reading after an "or". `players` are by seat."""
    parts: list[Part] = []
    for reading in readings:
        lines = [f"{action}_{count}" for action, count in Counter(reading.needs).items()]
        parts += [_clip_of("or")] * bool(parts) + _listed(
            [_clip_of(one if one in LINES else "wild_card") for one in lines]
        )
        parts += _names([players[reading.winner]], own=True) or ()
    said = [f"{needs_words(reading.needs)}: {players[reading.winner].name}" for reading in readings]
    return Utterance(tuple(parts), f"{said[0]}!" if len(said) == 1 else "? Or… ".join(said) + "?")


def _clip_of(line: str) -> Clip:
    return Clip("speech", clip_name(LINES[line][0]))


def _listed(parts: list[Part]) -> list[Part]:
    return [*parts[:-1], Clip("speech", AND), parts[-1]] if len(parts) > 1 else parts


def _utterance(wording: str, names: Sequence[Part], players: Sequence[Player]) -> Utterance:
    parts: list[Part] = []
    for phrase in phrases_of(wording):
        parts += names if phrase == NAME else [Clip("speech", clip_name(phrase))]
    return Utterance(tuple(parts), wording.replace(NAME, listed([player.name for player in players])))


def _names(players: Sequence[Player], *, own: bool) -> list[Part] | None:
    """None if the dealer has no way to call one of them."""
    names: list[Part] = []
    for player in players:
        if own and (samples := spoken_name(player)) is not None:
            names.append(AudioBlock(0.0, at_level(samples, SPOKEN_NAME_HZ, SPEECH_DB)[:, None], SPOKEN_NAME_HZ))
        elif player.animal in index_of("speech"):
            names.append(Clip("speech", player.animal))
        else:
            return None
    return _listed(names)
