"""Learns new sounds from the warm-up's takes, and refuses those that could not be told apart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from flipper.events import ACTIONS, CALLS, AudioBlock, Samples
from flipper.hearing import seats
from flipper.hearing.inlet import convert
from flipper.hearing.known_timbres import KnownTimbres
from flipper.hearing.measurements import LEAD_FRAMES, SOUND_FRAMES, confusions, spectrograms
from flipper.hearing.stream import Stream
from flipper.hearing.taught.double_counting import TOGETHER_S
from flipper.hearing.taught.examples import Example, TaughtSound, taught_sounds_of, then_quiet
from flipper.hearing.taught.levels import FIRST_FRAME_S, FRAME_S, Levels
from flipper.hearing.taught.network import known_embeddings, unit
from flipper.hearing.taught.sounds import KNOWN_BAR
from flipper.profile import Learned, Profile, Take
from flipper.words import action_words

_KEPT_OF_A_PLAYER, _KEPT_OF_A_TABLE = 4, 6
_UNALIKE = 0.4  # between a take and the rest of its sound


def _is_taught(profile: Profile, take: Take) -> bool:
    return take.action not in ACTIONS or take.action in profile.players[take.seat].stand_ins


def learn(profile: Profile, quiet: AudioBlock, takes: Sequence[Take]) -> Profile:
    """Keeps the takes that are of taught sounds. Several replace what was known of that sound, and one adds to it."""
    taught_sounds: dict[tuple[int | None, str], list[tuple[Take, Samples]]] = defaultdict(list)
    takes = [take for take in takes if _is_taught(profile, take)]
    for take in takes:
        if (levels_db := _levels_db(profile, take)) is not None:
            taught_sounds[_owner(take), take.action].append((take, levels_db))
    if beyond := [take for take in takes if take.action not in ACTIONS]:
        # Claps have told the seats' places more sharply than voices can.
        seated = seats.learn(profile, quiet, beyond)
        profile = replace(seated, room=profile.room) if seats.survey(profile).channels else seated
    room, players = profile.room, list(profile.players)
    for (seat, action), kept in taught_sounds.items():
        if seat is None:
            room = replace(room, learned=_with_takes(room.learned, action, kept[-_KEPT_OF_A_TABLE:], profile))
        else:
            learned = _with_takes(players[seat].learned, action, kept[-_KEPT_OF_A_PLAYER:], profile)
            players[seat] = replace(players[seat], learned=learned)
    names = dict.fromkeys([*room.taught, *(action for _, action in taught_sounds if action not in ACTIONS)])
    return replace(profile, room=replace(room, taught=tuple(names)), players=tuple(players))


def objection(profile: Profile, examples: Sequence[Take], others: Sequence[Take] = ()) -> str | None:
    """Why these examples of one new sound cannot be used, in a sentence for the family, or None if they can.

    `others` are takes of other new sounds, which the profile has yet to learn.
    """
    if not examples or examples[0].action in CALLS:
        return None  # the rules choose the calls
    taught_sound = _taught_sound(profile, examples)
    if taught_sound is None or 2 * len(taught_sound.examples) <= len(examples):
        return "I can't hear where that sound begins. Make it louder and more sudden."
    embeddings = np.stack([example.start.sound for example in taught_sound.examples])
    if (
        len(embeddings) > 1
        and np.median((embeddings * unit(embeddings.sum(axis=0) - embeddings)).sum(axis=1)) < _UNALIKE
    ):
        return "Those did not sound like each other. Make the same sound each time."
    likeness, words = max(
        (float(np.median(embeddings @ sound)), words) for sound, words in _rivals(profile, taught_sound, others)
    )
    return f"That sounds too like {words}." if likeness > KNOWN_BAR else None


def _rivals(profile: Profile, taught_sound: TaughtSound, others: Sequence[Take]) -> Iterator[tuple[Samples, str]]:
    """The embedding of each sound that means something else, and what the family calls it."""
    unlearned = defaultdict(list)
    for take in others:
        if take.action not in CALLS:
            unlearned[_owner(take), take.action].append(take)
    known = [one for one in taught_sounds_of(profile, calls=False) if (one.seat, one.action) not in unlearned]
    for one in (*known, *(_taught_sound(profile, takes) for takes in unlearned.values())):
        if one and one.action != taught_sound.action:
            whose = "the" if one.seat is None else f"{profile.players[one.seat].name}'s sound for a"
            yield one.sound, f"{whose} {action_words(one.action)}"
    for action, sound in known_embeddings().items():
        if action != taught_sound.action:
            yield sound, f"a {action_words(action)}"


def _owner(take: Take) -> int | None:
    return take.seat if take.action in (*ACTIONS, *CALLS) else None


def _taught_sound(profile: Profile, takes: Sequence[Take]) -> TaughtSound | None:
    heard = (Example.of(levels_db) for take in takes if (levels_db := _levels_db(profile, take)) is not None)
    examples = [example for example in heard if example]
    return TaughtSound(takes[0].action, _owner(takes[0]), examples) if examples else None


def _levels_db(profile: Profile, take: Take) -> Samples | None:
    """What is stored of a take, or None if its clip does not hold its onset."""
    clean = convert(take.clip, seats.survey(profile).delays_s)
    if not clean.start_s < take.onset_s < clean.end_s - 2 * FRAME_S:
        return None
    levels_db = Levels().push(clean.samples)
    first = round((take.onset_s - clean.start_s - FIRST_FRAME_S) / FRAME_S) - LEAD_FRAMES
    levels_db = np.concatenate([levels_db[:1].repeat(max(-first, 0), axis=0), levels_db[max(first, 0) :]])
    return then_quiet(levels_db, spectrograms(take.action).frames)


def _with_takes(learned: Learned, action: str, kept: Sequence[tuple[Take, Samples]], profile: Profile) -> Learned:
    stored = spectrograms(action)
    known = list(stored.read(learned)[1 - _KEPT_OF_A_PLAYER :]) if len(kept) == 1 else []
    learned = stored.write(learned, np.stack([*known, *(levels_db for _, levels_db in kept)]))
    if action in CALLS:
        return learned
    return confusions(action).write(learned, [_mistaken(profile, take) for take, _ in kept])


def _mistaken(profile: Profile, take: Take) -> list[float]:
    """The chance of each built-in action that is heard in this take."""
    stream = Stream(take.clip, KnownTimbres(profile), seats.survey(profile).delays_s, promptly=False)
    onsets = [heard.onset for stretch in (*stream.push(take.clip), *stream.finish()) for heard in stretch.heard]
    during = [onset for onset in onsets if -TOGETHER_S < onset.t - take.onset_s < SOUND_FRAMES * FRAME_S]
    return [max((onset.chances.get(action, 0.0) for onset in during), default=0.0) for action in ACTIONS]
