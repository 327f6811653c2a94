"""The takes of one warm-up, and the profile that they make."""

import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from statistics import median

from flipper.events import ACTIONS, CALLS, CLAP, HAND_ACTIONS, RASPBERRY, WHISTLE, AudioBlock, Sound
from flipper.formats.script import OWN_SOUND
from flipper.fusion.timing import learn_timing
from flipper.hearing import learning, seats, taught
from flipper.hearing.ear import Ear
from flipper.hearing.measurements import reseated_places
from flipper.profile import USUAL_SENSITIVITY, Profile, Take
from flipper.warmup.measurements import with_shown
from flipper.warmup.responses import Response
from flipper.warmup.seen_takes import SeenTake, signs_of
from flipper.words import action_words

MOST_TAKES = 12  # of one player's one action; more would only cost memory
MATCH_S = 0.1  # a sound this near to a take's onset is the take
FEWEST_FOR_A_STAND_IN = 2
BY_PLACE = "place"  # no voice is known by this name, so the seats are told apart by place alone
SURELY_NOT = 0.04  # the chance, by place, of the seat that was asked


@dataclass(frozen=True, eq=False)
class CapturedTake:
    """One player doing one action alone, as the microphone and the camera caught it."""

    seat: int
    action: str
    onset_s: float
    clip: AudioBlock | None  # None without a microphone
    seen: SeenTake | None  # None without a camera
    stand_in: str | None = None  # the name of the noise, if it is made in place of the action
    heard_as: str | None = None  # the built-in action that it sounded like

    @classmethod
    def of(cls, response: Response, seen: SeenTake | None) -> "CapturedTake":
        assert response.onset_s is not None
        prompt = response.prompt
        return cls(
            prompt.seat, prompt.action, response.onset_s, response.clip, seen, prompt.stand_in, response.heard_as
        )

    def sounds(self, profile: Profile) -> list[Sound]:
        """What the game's own ear reports at this take's onset."""
        ear = Ear(profile, {*ACTIONS, self.action})
        found = [*ear.push(self.clip), *ear.finish()] if self.clip else []
        return [sound for sound in found if isinstance(sound, Sound) and abs(sound.t - self.onset_s) <= MATCH_S]


class TakeSet:
    """The good takes so far. `before` is the profile that the warm-up began with, and `quiet` the room's noise."""

    def __init__(self, profile: Profile, *, sound: bool = True, picture: bool = False) -> None:
        self.before = profile
        self.has_sound, self.has_picture = sound, picture
        self.microphone_late_s = 0.0  # at least, as far as the camera shows
        self.noisy = False  # talk went on over the takes, whatever the dealer asked
        self.afresh = False  # whether a take replaces what was known of that player's action, or adds to it
        self.quiet: AudioBlock | None = None
        self.kept: list[CapturedTake] = []

    def of(self, seat: int, action: str) -> list[CapturedTake]:
        return [take for take in self.kept if (take.seat, take.action) == (seat, action)]

    def keep(self, take: CapturedTake) -> None:
        if len(self.of(take.seat, take.action)) < MOST_TAKES:
            self.kept.append(take)

    def drop(self, takes: Sequence[CapturedTake]) -> None:
        self.kept = [take for take in self.kept if take not in takes]

    def new_sounds(self) -> list[list[CapturedTake]]:
        """The examples of each taught sound: one player's stand-in, or the whole table's noise."""
        sounds: dict[tuple[int | None, str], list[CapturedTake]] = {}
        for take in self.kept:
            if take.stand_in or take.action not in ACTIONS:
                sounds.setdefault((take.seat if take.stand_in else None, take.action), []).append(take)
        return list(sounds.values())

    def adopt_unheard(self) -> None:
        """Makes stand-ins of whistles and toots that passed as takes, but that the game would not hear.

        A take is judged leniently, so mere blowing may pass for a toot.
        """
        for seat, action in itertools.product(range(self.before.seats), (WHISTLE, RASPBERRY)):
            takes = [take for take in self.of(seat, action) if take.clip and not take.stand_in]
            if len(takes) < FEWEST_FOR_A_STAND_IN or any(take.heard_as == action for take in takes):
                continue
            fitted = self.learn(takes)
            chances = [max((s.chances.get(action, 0) for s in take.sounds(fitted)), default=0) for take in takes]
            examples = [replace(take, stand_in=OWN_SOUND) for take in takes]
            if median(chances) < 1 - USUAL_SENSITIVITY and self.objection(examples) is None:
                self.drop(takes)
                self.kept += examples

    def seats_seen(self) -> dict[int, int]:
        """By the seat that was asked: the one in which the camera saw its answers, if that was always the same."""
        seen: dict[int, set[int]] = {}
        for take in self.kept:
            if take.action in HAND_ACTIONS and take.seen and (seat := take.seen.seat_seen) is not None:
                seen.setdefault(take.seat, set()).add(seat)
        return {asked: min(seats) for asked, seats in seen.items() if len(seats) == 1}

    def places(self) -> list[int] | None:
        """Where each seat's player really sits. Those who were not seen keep their order, in the seats that are left.

        None if two were seen in one seat, as when a neighbour answered out of turn.
        """
        seen, count = self.seats_seen(), self.before.seats
        if len(set(seen.values())) < len(seen):
            return None
        left = (seat for seat in range(count) if seat not in seen.values())
        return [seen[seat] if seat in seen else next(left) for seat in range(count)]

    def follow_players(self) -> list[str]:
        """Moves players to the seats in which the camera saw them answer, and gives their names."""
        if (places := self.places()) is None:
            return []
        players, room = self.before.players, self.before.room
        was = [places.index(seat) for seat in range(len(players))]
        room = replace(room, learned=reseated_places(room.learned, was))
        self.before = replace(self.before, players=tuple(players[seat] for seat in was), room=room)
        self.kept = [replace(take, seat=places[take.seat]) for take in self.kept]
        return [player.name for seat, player in enumerate(players) if places[seat] != seat]

    def seat_heard(self, take: CapturedTake) -> int | None:
        """The seat from which a take plainly came, once the claps have shown where each is to the microphones."""
        claps = [one for one in self.kept if one.action == CLAP]
        if take.clip is None or take.clip.samples.shape[1] < 2 or take.action in HAND_ACTIONS:
            return None
        finder = seats.SeatFinder(self._fitted(seats.learn, claps))
        finder.push(take.clip)
        chances = finder.seat_chances(take.onset_s, [BY_PLACE]).get(BY_PLACE)
        return chances.index(max(chances)) if chances and chances[take.seat] < SURELY_NOT else None

    def crowded(self) -> frozenset[int]:
        """The seats that the microphones no longer find in order, as when all have moved up for a newcomer."""
        return seats.survey(self._fitted(seats.learn, [take for take in self.kept if take.action == CLAP])).crowded

    def learn(self, kept: Sequence[CapturedTake]) -> Profile:
        """What hearing makes of these takes, and how the picture is timed against them."""
        profile = self._fitted(learning.learn, kept)
        if self.has_picture and sound_takes(kept):
            profile = learn_timing(profile, sound_takes(kept), signs_of(take.seen for take in kept if take.seen))
        shown = ({take.action for take in kept if take.seat == seat} for seat in range(profile.seats))
        return replace(profile, players=tuple(map(with_shown, profile.players, shown)))

    def whistle_alike(self) -> tuple[tuple[int, int], ...]:
        """Pairs of seats: who should go high, and who low."""
        whistlers = [take for take in self.kept if take.action in ACTIONS and not take.stand_in]
        return seats.survey(self._fitted(seats.learn, whistlers)).whistle_alike

    def objection(self, examples: Sequence[CapturedTake]) -> str | None:
        """Why these examples of one new sound cannot be used, if they cannot."""
        taken_for = Counter(take.heard_as for take in examples if take.heard_as not in (None, take.action))
        for action, count in taken_for.most_common(1):
            if examples[0].action not in CALLS and 2 * count > len(examples):
                return f"That sounds too like a {action_words(str(action))}."
        others = [take for sound in self.new_sounds() for take in sound if take.action != examples[0].action]
        return taught.objection(self.before, sound_takes(examples), sound_takes(others))

    def _fitted(
        self, learn: Callable[[Profile, AudioBlock, Sequence[Take]], Profile], kept: Sequence[CapturedTake]
    ) -> Profile:
        if self.quiet is None or not (takes := sound_takes(kept)):
            return self.before
        return learn(self._named(kept), self.quiet, takes)

    def _named(self, kept: Sequence[CapturedTake]) -> Profile:
        """The profile with the names of the stand-ins. Doing the real action ends a player's stand-in for it."""
        players = []
        for seat, player in enumerate(self.before.players):
            sounds = {**player.stand_ins, **{take.action: take.stand_in for take in kept if take.seat == seat}}
            again = {take.action for take in kept if take.seat == seat} if self.afresh else ()
            stand_ins = {action: sound for action, sound in sounds.items() if sound}
            players.append(replace(reduce(learning.without_takes, again, player), stand_ins=stand_ins))
        return replace(self.before, players=tuple(players))


def sound_takes(kept: Sequence[CapturedTake]) -> list[Take]:
    """The takes that have sound, in the form that hearing learns from."""
    return [Take(take.seat, take.action, take.onset_s, take.clip) for take in kept if take.clip]
