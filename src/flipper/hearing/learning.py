"""Checks the warm-up's takes, and learns from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from flipper.events import ACTIONS, CLAP, HAND_ACTIONS, RASPBERRY, SLAP, WHISTLE, AudioBlock, Samples
from flipper.hearing import measurements, seats, taught, timbre
from flipper.hearing.inlet import convert
from flipper.hearing.known_timbres import KnownTimbres, row_of
from flipper.hearing.onset_finder import Heard
from flipper.hearing.spectra import RATE_HZ
from flipper.hearing.stream import Stream
from flipper.hearing.timbre import decibels
from flipper.profile import Learned, Player, Profile, Take

_CLEAR_DB = 15.0  # over the quiet, for a sound to be a take
_COMPANY_DB = -18.0  # against the loudest sound. Anything fainter is the room, or a breath
_TOGETHER_S = 0.5
_SPUTTER_S = 0.2  # one toot may seem to begin again within this
_POSSIBLE, _AS_ASKED, _SURE = 0.12, 0.4, 0.75
_VOICED = 0.6  # the autocorrelation of a vowel, a period apart
_FRAME = RATE_HZ // 100
_VOICED_FRAMES = 20  # are listened to for a vowel
_ATTACK_S = 0.03
_TALK_AT_S = (-0.25, 0.1)  # from a take's onset: where talk is listened for
_TALK_DB = 10.0  # over the quiet. A hum is voiced too
_KEPT_TAKES = {SLAP: 18}
_USUAL_KEPT_TAKES = 4


@dataclass(frozen=True)
class Inspection:
    onset_s: float | None
    fault: Literal["silence", "wrong_action", "two_at_once"] | None = None
    heard_as: str | None = None  # the action that it surely was, or the asked one if it well may have been


def inspect(clip: AudioBlock, action: str, after_s: float, profile: Profile) -> Inspection:
    """Is there one good take of `action` in this clip, beginning after `after_s`?

    A slap or a toot need only be possible, since this is how they become known. For a taught sound, anything will do.
    """
    delays_s = seats.survey(profile).delays_s
    clean = convert(clip, delays_s)
    rise_s = _first_rise_s(clean, after_s)
    if not clean.samples.size:
        return Inspection(None, "silence")
    stream = Stream(clip, KnownTimbres(profile), delays_s, promptly=False)
    heard = [one for part in (*stream.push(clip), *stream.finish()) for one in part.heard if one.onset.t >= after_s]
    heard = [one for one in heard if _chance(one) > _SURE or (rise_s is not None and one.onset.anything > 0.2)]
    loudest_db = max((one.timbre.added_db for one in heard), default=0)
    heard = [one for one in heard if _chance(one) > _SURE or one.timbre.added_db > loudest_db + _COMPANY_DB]
    heard.sort(key=lambda one: one.onset.t)
    if action not in ACTIONS:
        if rise_s is None:
            return Inspection(None, "silence")
        first = next((one for one in heard if abs(one.onset.t - rise_s) < 0.05), None)
        return Inspection(first.onset.t, None, _surely(first)) if first else Inspection(rise_s)

    take = _take_of(action, heard, clean)
    if take is None:
        wrong = max(heard, key=_chance, default=None)
        if wrong and _surely(wrong):
            return Inspection(wrong.onset.t, "wrong_action", _surely(wrong))
        return Inspection(rise_s, "silence" if rise_s is None else "wrong_action")
    company = [
        one
        for one in heard
        if one is not take and _chance(one) > _SURE and abs(one.onset.t - take.onset.t) < _TOGETHER_S
        if one.timbre.added_db > take.timbre.added_db + 2 * _COMPANY_DB
        if not (action == RASPBERRY and RASPBERRY in one.onset.chances and 0 < one.onset.t - take.onset.t < _SPUTTER_S)
    ]
    if company:
        return Inspection(min(one.onset.t for one in (take, *company)), "two_at_once", _surely(take))
    return Inspection(take.onset.t, None, action if take.onset.chances[action] > _AS_ASKED else _surely(take))


def clear_of_talk_db(clip: AudioBlock, action: str, onset_s: float, quiet: AudioBlock) -> float:
    """How far a take stands above a voice that is sounding as it begins. With no voice, it is infinite.

    A mouth's take may be voiced itself, and a slapped table may ring, so only a clap is also listened to afterwards.
    """
    clean = convert(clip)
    levels_db, floor_db = _levels_db(clean)[0], np.median(_levels_db(convert(quiet))[0])

    def during_db(start_s: float) -> Samples:
        first = round((start_s - clean.start_s) * RATE_HZ / _FRAME)
        return np.asarray(levels_db[max(first, 0) : max(first + _VOICED_FRAMES, 0)])

    starts_s = [onset_s + after_s for after_s in _TALK_AT_S[: None if action == CLAP else 1]]
    voices_db = [np.median(db) for t in starts_s if len(db := during_db(t)) and _is_voiced(clean, t)]
    talk_db = max((db for db in voices_db if db > floor_db + _TALK_DB), default=-np.inf)
    return float(during_db(onset_s).max(initial=floor_db) - talk_db)


def without_takes(player: Player, action: str) -> Player:
    """Less all that was heard of their action. A single new take would otherwise only add to that."""
    stored = [measurements.timbres(action), measurements.voice_levels(action)]
    keys = {one.key for one in (*stored, *[measurements.WHISTLE_PITCHES_HZ] * (action == WHISTLE))}
    return replace(player, learned={key: array for key, array in player.learned.items() if key not in keys})


def learn(profile: Profile, quiet: AudioBlock, takes: Sequence[Take]) -> Profile:
    """Learns how these actions sound here, and who makes them. Keeps what these takes do not replace."""
    own = [t for t in takes if t.action in ACTIONS and t.action not in profile.players[t.seat].stand_ins]
    return taught.learn(with_timbres(seats.learn(profile, quiet, own), own), quiet, takes)


def with_timbres(profile: Profile, takes: Sequence[Take]) -> Profile:
    delays_s = seats.survey(profile).delays_s
    room, players = profile.room, list(profile.players)
    for take in takes:
        row = _row_of(take, delays_s)
        if row is None:
            continue
        if take.action == SLAP:
            room = replace(room, learned=_with_row(room.learned, SLAP, row))
        else:
            player = players[take.seat]
            players[take.seat] = replace(player, learned=_with_row(player.learned, take.action, row))
    return replace(profile, room=room, players=tuple(players))


def _chance(heard: Heard) -> float:
    return sum(heard.onset.chances.values())


def _surely(heard: Heard) -> str | None:
    return next((action for action, chance in heard.onset.chances.items() if chance > _SURE), None)


def _take_of(action: str, heard: Sequence[Heard], clean: AudioBlock) -> Heard | None:
    alike = [one for one in heard if action in one.onset.chances]
    best = max(alike, key=lambda one: one.onset.chances[action], default=None)
    if best is None:
        return None
    if best.onset.chances[action] > _POSSIBLE and (best.onset.chances[action] > 0.3 or not _outdone(best, heard)):
        return next(one for one in alike if one.onset.chances[action] >= 0.7 * best.onset.chances[action])
    if any(_surely(one) for one in heard):
        return None
    # The network has never met this table, or this child.
    best = max(alike, key=lambda one: one.timbre.added_db)
    if action in HAND_ACTIONS:
        return best if best.onset.anything > 0.3 else None
    return alike[0] if action == RASPBERRY and not _is_voiced(clean, alike[0].onset.t + _ATTACK_S) else None


def _outdone(one: Heard, heard: Sequence[Heard]) -> bool:
    return any(_surely(other) for other in heard if other is not one)


def _levels_db(clean: AudioBlock) -> Samples:
    """For each 10 ms, below and above about 1 kHz, shape (2, frames)."""
    samples = clean.samples[: len(clean.samples) // _FRAME * _FRAME]
    views = np.stack([samples, np.diff(samples, axis=0, prepend=samples[:1])])
    return decibels(np.square(views).reshape(2, -1, _FRAME * samples.shape[1]).mean(axis=2))


def _first_rise_s(clean: AudioBlock, after_s: float) -> float | None:
    """When the first clear sound begins, whatever it is. One that was already sounding does not count."""
    levels_db = _levels_db(clean)
    first = max(round((after_s - clean.start_s) * RATE_HZ / _FRAME), 0)
    if first >= levels_db.shape[1]:
        return None
    quiet_db = np.maximum(np.percentile(levels_db, 15, axis=1, keepdims=True), -100)
    over_db = (levels_db - quiet_db).max(axis=0)
    loud = over_db > max(_CLEAR_DB, over_db[first:].max() - 25)
    for frame in np.flatnonzero(loud[first:]) + first:
        recent_db = over_db[max(frame - 8, 0) : frame]
        if (
            not loud[max(frame - 3, 0) : frame].any()
            and over_db[frame : frame + 5].max() > recent_db.min(initial=99) + 9
        ):
            return clean.start_s + float(frame) * _FRAME / RATE_HZ
    return None


def _is_voiced(clean: AudioBlock, start_s: float) -> bool:
    start = max(round((start_s - clean.start_s) * RATE_HZ), 0)
    samples = clean.samples[start:, 0][: _VOICED_FRAMES * _FRAME]
    frames = np.diff(samples[: len(samples) // (4 * _FRAME) * 4 * _FRAME].reshape(-1, 4 * _FRAME))
    hz = np.fft.rfftfreq(1024, 1 / RATE_HZ)
    likeness = np.fft.irfft(np.abs(np.fft.rfft(frames, 1024)) ** 2 * (hz < 1500))
    peaks = likeness[:, RATE_HZ // 600 : RATE_HZ // 85].max(axis=1) / (likeness[:, 0] + 1e-20)
    return bool((peaks > _VOICED).sum() >= 2)


def _row_of(take: Take, delays_s: Sequence[float]) -> Samples | None:
    clean = convert(take.clip, delays_s)
    start = round((take.onset_s - timbre.BEFORE_S - clean.start_s) * RATE_HZ)
    length = round((timbre.BEFORE_S + timbre.AFTER_S) * RATE_HZ)
    if start < 0 or start + length > len(clean.samples):
        return None
    noise_db = float(np.percentile(_levels_db(clean)[0], 15))
    return row_of(timbre.measure(clean.samples[start : start + length].T), noise_db)


def _with_row(learned: Learned, action: str, row: Samples) -> Learned:
    stored = measurements.timbres(action)
    return stored.write(learned, np.vstack([stored.read(learned), row])[-_KEPT_TAKES.get(action, _USUAL_KEPT_TAKES) :])
