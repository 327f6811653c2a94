"""Races by ear, from the warm-up to the verdicts, through a microphone that misleads."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

soundfile = pytest.importorskip("soundfile", reason="needs the bench extra")

from support.evening import Evening
from support.scripted_senses import engine_for, gesture, race, rulings, sound, verdict_on
from support.warmup import play

from bench.clips import RATE
from bench.tracks.microphone_faults import Duck, Fan, Pump, Thump
from flipper.cli import main
from flipper.engine import open_engine, rulings_over
from flipper.events import CLAP, RASPBERRY, SLAP, WHISTLE, AudioBlock, Bearing, Masked, Race, Verdict
from flipper.flaws import Flaw
from flipper.hearing.measurements import GainHabits
from flipper.hearing.mending import Mender
from flipper.profile import Profile
from flipper.simulator.family import Family
from flipper.table.happenings import Cue
from flipper.warmup.live_host import LiveHost
from flipper.warmup.plans import warm_up_plan
from flipper.warmup.warmup import WarmUp

NEEDS = (CLAP, SLAP, WHISTLE, CLAP, SLAP, SLAP)
RACES = [Race(n, 2.5 + 3 * n, 4.3 + 3 * n, (need,), (0, 1), gentle=True) for n, need in enumerate(NEEDS)]
REVEALS_S, WINNERS = [one.reveal_s for one in RACES], [0, 1, 1, 1, 0, 0]


def family():
    return Family(2, size=None, rig="stereo", rate=RATE)


@cache
def warmed_up():
    return play(family()).outcome.profile


@cache
def played():
    """The winner acts 0.5 s after each reveal, and the other 0.4 s later. Also gives the times of the slaps."""
    table = family()
    for dealt, winner in zip(RACES, WINNERS, strict=True):
        table.do(dealt.reveal_s + 0.5, winner, dealt.needs[0])
        table.do(dealt.reveal_s + 0.9, 1 - winner, dealt.needs[0])
    samples = np.concatenate([block.samples for block in table.until(RACES[-1].deadline_s + 1)])
    return samples, [act.t for act in table.acts if act.action == SLAP]


def judged(samples):
    engine = open_engine(warmed_up(), sound=True, models=None)
    blocks = (
        AudioBlock(at / RATE, samples[at : at + RATE].astype(np.float32), RATE) for at in range(0, len(samples), RATE)
    )
    found = [*rulings_over(engine, blocks, RACES), *engine.finish()]
    return [one for one in found if isinstance(one, Verdict)], engine.flaws


def winners(verdicts):
    return [verdict.winner for verdict in verdicts]


def test_a_steady_microphone_is_left_alone_and_gives_no_warning():
    samples, mender = played()[0], Mender(GainHabits())
    mended = mender.push(AudioBlock(0.0, samples, RATE))
    assert (np.concatenate([block.samples for block in mended.blocks + mender.finish()]) == samples).all()
    verdicts, flaws = judged(samples)
    assert (winners(verdicts), flaws) == (WINNERS, ())


@pytest.mark.fault(39)
def test_deeds_under_a_duck_still_win():
    verdicts, flaws = judged(Duck(25, starts_s=-0.2, holds_until_s=0.5)(played()[0], REVEALS_S))
    assert (winners(verdicts), flaws) == (WINNERS, (Flaw.DUCKING,))


@pytest.mark.fault(39)
def test_a_duck_too_deep_to_undo_is_doubt_and_never_an_award_to_the_later_player():
    ducked = np.round(Duck(120, starts_s=-0.2, holds_until_s=0.8, rises_s=0.05)(4 * played()[0], REVEALS_S) * 2**15)
    for verdict, need, winner in zip(judged(ducked / 2**15)[0], NEEDS, WINNERS, strict=True):
        # The winner's whistle outlasts the duck, so it may still be heard first.
        assert verdict.why == "photo_finish" or (need, verdict.winner) == (WHISTLE, winner)


@pytest.mark.fault(39)
def test_the_warm_up_finds_ducking_and_how_long_it_outlasts_the_speaker():
    table, profile = family(), Profile.plain(2)
    warm_up = WarmUp(profile, LiveHost(warm_up_plan(profile)), sound=True, models=None)
    for block in table.until(9):
        since_s = (block.start_s - 1.5) % 3  # the speaker sounds for 0.5 s, and the duck lasts 0.7 s longer
        if block.start_s > 1 and since_s < 0.04:
            warm_up.note_speaker(block.start_s + 0.5)
        warm_up.push(replace(block, samples=block.samples / (10 if since_s < 1.2 else 1)))
    (outcome,) = warm_up.finish()
    assert outcome.notices == (Flaw.DUCKING.words,)
    assert open_engine(outcome.profile, sound=True, models=None).recovery_s == pytest.approx(0.7, abs=0.1)


@pytest.mark.fault(39)
def test_the_flip_waits_until_the_microphone_is_back():
    def from_call_to_reveal_s(recovery_s):
        evening = Evening()
        evening.engine.recovery_s = recovery_s
        flip = evening.start().next_race()
        return flip.reveal_s - [cue for cue in evening.seen(Cue) if cue.effect == "flipper"][-1].end_s

    assert from_call_to_reveal_s(0.7) - from_call_to_reveal_s(0) == pytest.approx(0.7)


@pytest.mark.fault(40)
def test_pumping_gain_is_undone_once_it_has_shown_itself():
    verdicts, flaws = judged(Pump()(played()[0]))
    assert (winners(verdicts)[1:], flaws) == (WINNERS[1:], (Flaw.PUMPING,))
    assert verdicts[0].why == "photo_finish" or verdicts[0].winner == WINNERS[0]


@pytest.mark.fault(47)
def test_a_laptop_on_the_slapped_table_misses_no_race():
    verdicts, flaws = judged(Thump()(*played(), np.random.default_rng(0)))
    assert flaws == (Flaw.THUMPS,)
    assert all(one.why == "photo_finish" or one.winner == won for one, won in zip(verdicts, WINNERS, strict=True))


def test_under_a_loud_fan_nobody_is_not_certain():
    samples = played()[0]
    quiet = np.resize(samples[: 2 * RATE], (14 * RATE, 2))
    both = np.vstack([samples[: 8 * RATE], quiet])
    verdicts, flaws = judged(Fan(40, starts=0.3)(both, quiet.std(), np.random.default_rng(0)))
    assert (winners(verdicts)[0], flaws) == (WINNERS[0], (Flaw.LOUD_NOISE,))
    assert all(verdict.confidence < 0.99 for verdict in verdicts[3:])


def test_judge_warns_once_and_marks_the_verdicts(tmp_path, capsys):
    soundfile.write(tmp_path / "races.wav", Duck()(played()[0], REVEALS_S)[: 11 * RATE], RATE)
    rounds = [{"reveal": one.reveal_s, "deadline": one.deadline_s, "needs": one.needs} for one in RACES[:3]]
    (tmp_path / "R.json").write_text(json.dumps({"version": 1, "seats": 2, "rounds": rounds}))
    assert main(["judge", str(tmp_path / "races.wav"), "--rounds", str(tmp_path / "R.json"), "--json"]) == 0
    out, err = capsys.readouterr()
    assert err == f"flipper: {Flaw.DUCKING.words}\n"
    assert json.loads(out.splitlines()[-1])["warnings"] == ["ducking"]


def deaf(start_s, end_s, *, by_device=True):
    return Masked(start_s, end_s, dict.fromkeys((CLAP, RASPBERRY), 0.9), by_device)


def test_what_sight_saw_counts_while_the_ear_was_deaf():
    heard, seen = [deaf(1.0, 1.8), sound(2.0, CLAP, 2)], [gesture(1.6, CLAP, 0), gesture(2.0, CLAP, 2)]
    assert verdict_on(race(CLAP), heard, seen).winner == 0


def test_a_din_of_the_players_own_earns_no_slap_off_and_a_devices_does():
    assert verdict_on(race(RASPBERRY), [deaf(1.0, 5.0, by_device=False)]).why == "nobody"
    assert verdict_on(race(RASPBERRY), [deaf(1.0, 5.0)]).why == "photo_finish"


@pytest.mark.fault(38)
@pytest.mark.parametrize(("heard_at", "stereo"), [((2, 1, 0), True), ((1, 2, 0), False), ((0, 1, 2), False)])
def test_with_a_camera_channels_that_changed_places_are_noticed_and_read_anew(heard_at, stereo):
    def clap(t, seat):
        heard, truly = sound(t, CLAP, heard_at[seat], sure=0.98), sound(t, CLAP, seat, sure=0.98).seat_chances[CLAP]
        return replace(heard, bearing=Bearing((1 / 3,) * 3, heard.seat_chances[CLAP], truly if stereo else None))

    seen_claps = [(1.0 + n, seat) for n, seat in enumerate((0, 2, 1, 0, 2, 1))]
    heard, seen = [clap(*one) for one in (*seen_claps, (8.7, 0))], [gesture(t, CLAP, seat) for t, seat in seen_claps]
    found = rulings(engine_for(heard, seen), Race(0, 8.0, 10.0, (CLAP,), (0, 1, 2)), length_s=11)
    (verdict,) = (one for one in found if isinstance(one, Verdict))  # its clap was not seen, so the ear decides
    assert (verdict.winner, verdict.flaws) == (0, () if heard_at == (0, 1, 2) else (Flaw.SWAPPED_CHANNELS,))


def test_a_tap_that_stops_is_no_duck():
    samples = np.resize(played()[0][: 2 * RATE], (10 * RATE, 2))
    samples[4 * RATE : 7 * RATE] *= 10
    mender = Mender(GainHabits())
    mended = mender.push(AudioBlock(0.0, samples, RATE))
    assert (mended.blocks[-50].samples == samples[8 * RATE :][: len(mended.blocks[0].samples)]).all()
    assert not mender.flaws
