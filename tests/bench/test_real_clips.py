"""Hearing and sight on a few real recordings. Sight learned from these people, so only the bench gives its figures.

The clips are not in the project. They are sought in $FLIPPER_CORPUS, ../shared/corpus and bench/corpus.
"""

import numpy as np
import pytest
from support.filming import models
from support.needs import CORPUS as ROOT

pytest.importorskip("soundfile", reason="needs the bench extra")
pytest.importorskip("pyroomacoustics", reason="needs the bench extra")

import flipper
from bench.clips import Corpus
from bench.family import real_faces
from bench.family.acoustics import SimulatedRoom
from bench.family.filming import RowOfActors, film
from bench.family.mixing import Mixer
from bench.family.scripts import read_json, write_json
from bench.tracks.building import built_scenes
from bench.tracks.catalogue import TRACKS
from flipper.events import ACTIONS, WHISTLE
from flipper.simulator.acts import TALK, Act

pytestmark = [pytest.mark.slow, pytest.mark.skipif(ROOT is None, reason="needs the corpus's clips")]


def heard(track, split, scenes, folder):
    built = built_scenes(track, Corpus(ROOT, split), 0, folder, scenes)
    answered = [(list(flipper.detect(scene / f"{track}.wav")), read_json(scene / "truth.json")) for scene in built]
    return TRACKS[track].figures(answered)


def seen(clip):
    models()
    return list(flipper.detect(ROOT / "videos" / f"{clip}.mp4", seats=1))


def test_real_slaps_claps_whistles_and_toots_are_heard_for_what_they_are(tmp_path):
    figures = heard("sounds", "dev", 2, tmp_path)
    assert min(figures[f"{action}_f1"] for action in ACTIONS) >= 0.75, figures
    assert figures["mean_f1"] >= 0.9, figures


def test_a_real_kitchen_and_card_table_are_seldom_taken_for_actions(tmp_path):
    assert heard("household", "home", 1, tmp_path)["false_per_minute"] <= 2


@pytest.mark.parametrize("clip", ["clap/muensterland-signer-01", "clap/ragavi-signer-01"])
def test_a_real_clap_is_seen_when_the_hands_meet(clip):
    (video,) = (video for video in Corpus(ROOT, "dev").videos("clap") if video.path.match(f"{clip}.mp4"))
    first, *_ = seen(clip)
    assert (first["action"], first["t"]) == ("clap", pytest.approx(video.events_s[0], abs=0.1))


@pytest.mark.parametrize("clip", ["idle/grid-bbaf2n-01", "idle/muensterland-signer-02"])
def test_somebody_who_talks_or_waves_does_no_action(clip):
    assert seen(clip) == []


def test_real_lips_tell_who_whistled_while_the_neighbour_talks(tmp_path):
    """One microphone, one whistle for both and no warm-up, so the ear cannot tell."""
    models()
    rng, corpus = np.random.default_rng(0), Corpus(ROOT, "dev")
    people = [rows for rows in real_faces.people(corpus) if any(n in rows[0]["file"] for n in ("cap4d-man", "d13"))]
    webcam = RowOfActors(rng, [real_faces.RealFace(rng, rows, (640, 720), WHISTLE) for rows in people], (1280, 720))
    whistles = [Act(2.6 + 2.5 * number, seat, WHISTLE, 0.4) for number, seat in enumerate((0, 1, 1))]
    webcam.rehearse([*whistles, *(Act(act.t - 0.3, 1 - act.seat, TALK, 0.8) for act in whistles)])
    mixer = Mixer(SimulatedRoom(rng, "mono", 2))
    for act in whistles:
        mixer.add(corpus.sounds(WHISTLE)[0], act.t, act.seat, act.lasts_s)
    film(tmp_path / "races.mkv", webcam, mixer.samples(9), 15)
    rounds = [{"reveal": act.t - 0.6, "deadline": act.t + 1, "needs": [WHISTLE]} for act in whistles]
    write_json(tmp_path / "rounds.json", {"version": 1, "seats": 2, "gentle": True, "rounds": rounds})
    verdicts = flipper.judge(tmp_path / "races.mkv", rounds=tmp_path / "rounds.json")
    assert [verdict["winner"] for verdict in verdicts] == [act.seat for act in whistles]
