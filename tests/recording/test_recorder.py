import errno
import random
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from support.recorded import KeyedGame, tone

from flipper.events import AudioBlock, Frame, Verdict
from flipper.recording import folders, recorder, shelf
from flipper.recording.film import Film
from flipper.recording.footage import as_played, open_film
from flipper.recording.playback import Playback
from flipper.recording.reader import read_recording
from flipper.runtime.commands import RecordInto
from flipper.table.commands import Pause, Start
from flipper.table.happenings import GameOver, Notice

TESTS = Path(__file__).parents[1]


def footage(recording, index=0):
    with open_film(recording, index) as film:
        return list(as_played(recording, index, film))


def count(items, kind):
    return sum(isinstance(item, kind) for item in items)


def test_nothing_is_recorded_until_the_table_turns_it_on(tmp_path, monkeypatch):
    monkeypatch.setenv("FLIPPER_HOME", str(tmp_path))
    game = KeyedGame(None, filmed=True).until("result")
    assert not game.table.filming
    game.end()
    assert not list(tmp_path.iterdir())


def test_a_recording_holds_the_sound_exactly_with_picture_profile_flips_and_verdicts(tmp_path):
    game = KeyedGame(tmp_path, filmed=True).until("result")
    assert game.table.filming and not game.until("over").table.filming
    game.end()
    recording = read_recording(tmp_path)
    assert [verdict.as_json() for verdict in recording.verdicts.values()] == [v.as_json() for v in game.seen(Verdict)]
    assert recording.as_json() == game.seen(GameOver)[0].as_json()
    assert len(recording.flips) >= len(recording.verdicts) > 1 and recording.profile.seats == 3
    items = footage(recording)
    sound = np.concatenate([item.samples for item in items if isinstance(item, AudioBlock)])
    assert np.array_equal(sound, tone(0, len(sound) / 16_000).samples)
    assert count(items, Frame) == pytest.approx(10 * game.t, abs=2)


def test_nobody_is_filmed_during_a_pause_or_after_the_game(tmp_path):
    game = KeyedGame(tmp_path, filmed=True).until("result")
    game.do(Pause())
    paused_s = game.until("paused").t
    game.until(lambda: game.t > paused_s + 8).do(Start())
    over_s = game.until("over").t
    game.until(lambda: game.t > over_s + 4).end()
    recording = read_recording(tmp_path)
    filmed_s = [item.t for index in (0, 1) for item in footage(recording, index) if isinstance(item, Frame)]
    assert not [t for t in filmed_s if paused_s < t < paused_s + 8 or t > over_s]
    assert max(filmed_s) > over_s - 0.3


def test_each_game_has_a_recording_of_its_own(tmp_path):
    game = KeyedGame(tmp_path).until("over")
    game.do(Start())
    game.until("over").end()
    results = [read_recording(stored.path).as_json() for stored in folders.listing(tmp_path)]
    assert results == [over.as_json() for over in reversed(game.seen(GameOver))] and len(results) == 2


def test_recording_can_be_turned_on_and_off_in_mid_game(tmp_path):
    game = KeyedGame(None, party_s=60).until("result")
    game.do(RecordInto(tmp_path, patient=True))
    game.until(lambda: len(game.seen(Verdict)) == 3).do(RecordInto(None))
    game.until("over").end()
    recording = read_recording(tmp_path)
    assert list(recording.verdicts) == [verdict.round for verdict in game.seen(Verdict)[1:3]]
    assert not recording.champions


def test_a_disk_that_hangs_costs_frames_and_never_holds_up_the_game(tmp_path, monkeypatch):
    free, add = threading.Event(), Film.add
    monkeypatch.setattr(Film, "add", lambda film, item: (free.wait(60), add(film, item)))
    monkeypatch.setattr("flipper.recording.game_recorder.CLOSING_S", 60)
    game = KeyedGame(tmp_path, filmed=True, patient=False).until("over")
    free.set()
    game.end()
    items = footage(read_recording(tmp_path))
    assert 0 < count(items, Frame) <= recorder.MOST_FRAMES_WAITING + 5
    assert max(item.end_s for item in items if isinstance(item, AudioBlock)) == pytest.approx(game.t, abs=0.2)


def test_at_the_cap_recording_stops_and_says_so_and_the_game_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(shelf, "MOST_BYTES", 100_000)
    game = KeyedGame(tmp_path, filmed=True, party_s=40)
    game.until(lambda: game.seen(Notice))
    assert not game.table.filming
    game.until("over")
    game.end()
    assert ["Delete some" in notice.words for notice in game.seen(Notice)] == [True]
    (stored,) = folders.listing(tmp_path)
    assert stored.size_bytes < 150_000 and read_recording(stored.path).verdicts
    assert KeyedGame(tmp_path, filmed=True).until("over").end().seen(Notice)
    assert folders.listing(tmp_path) == [stored]


def test_a_nearly_full_disk_is_left_alone(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    (notice,) = KeyedGame(tmp_path, filmed=True).until("over").end().seen(Notice)
    assert "nearly full" in notice.words and not folders.listing(tmp_path)


def test_when_the_disk_fills_the_recording_replays_up_to_then(tmp_path, monkeypatch):
    add = Film.add

    def add_until_full(film, item):
        if isinstance(item, Frame) and item.t > 12:
            raise OSError(errno.ENOSPC, "No space left on device")
        add(film, item)

    monkeypatch.setattr(Film, "add", add_until_full)
    game = KeyedGame(tmp_path, filmed=True, party_s=30).until("over").end()
    assert ["No space left" in notice.words for notice in game.seen(Notice)] == [True]
    recording = read_recording(tmp_path)
    assert list(recording.verdicts) == [verdict.round for verdict in game.seen(Verdict) if verdict.decided_at_s < 12]
    assert count(footage(recording), Frame) >= 119


def test_a_game_that_is_killed_replays_up_to_the_cut(tmp_path):
    program = (
        "import sys, pathlib; from support.recorded import KeyedGame\n"
        "game = KeyedGame(pathlib.Path(sys.argv[1]), filmed=True, party_s=3000)\n"
        "while True: game.step(); game.t == 20 and print(flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", program, tmp_path], cwd=TESTS, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        time.sleep(random.Random(1).uniform(0, 0.05))
        child.kill()
    recording, playback = read_recording(tmp_path), Playback(tmp_path)
    shown_s = [item.t for items in iter(playback.read, None) for item in items if isinstance(item, Frame)]
    last_s = max(verdict.decided_at_s for verdict in recording.verdicts.values())
    assert not recording.champions and max(shown_s) > max(15, last_s - 1)
