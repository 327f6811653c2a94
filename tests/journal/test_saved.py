import copy
import errno
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from support.evening import Evening, family

from flipper.errors import BadInput
from flipper.events import FLIP_FLAP
from flipper.journal.saved import load_game, saved_game_path
from flipper.settings.settings import Durations, Settings
from flipper.table.commands import Undo
from flipper.table.happenings import Notice

GAMES = ("birds", "flip-flap-flop", "any-deck", "printed-deck")
SAMPLES = [Path(__file__).parents[1] / "samples" / f"saved-game-{game}-v1.json" for game in GAMES]


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("FLIPPER_HOME", str(tmp_path))
    return saved_game_path()


def resumed(path, settings=None, **options):
    saved = load_game(path)
    settings = vars(settings or saved.settings)
    return Evening(profile=family(len(saved.names), saved.names), options={"saved": saved, **options}, **settings)


def test_a_game_is_saved_after_each_pile_and_resumes_paused(path):
    evening = Evening(dealer_wilds=1, auto_handicaps=True, handicaps_s={2: 0.2}, options={"save_path": path}).start()
    assert load_game(path) is None
    for seat in (0, 0, 1):
        evening.win(seat)
        assert list(load_game(path).game.counts) == evening.cards
    again = resumed(path)
    assert (again.view.phase, again.view.pause, again.cards) == ("paused", "saved_game", evening.cards)
    for field in ("wilds", "scoreboard", "settings", "time_left_s"):
        assert getattr(again.view, field) == getattr(evening.view, field)
    assert [seat.handicap_s for seat in again.view.seats] == [seat.handicap_s for seat in evening.view.seats]
    again.start().win(2)
    assert sum(again.cards) == 55


@pytest.mark.parametrize("opened", ["practice", "birds"])
def test_a_resumed_game_has_its_scores_though_another_was_opened_and_left(path, opened):
    evening = Evening(options={"save_path": path}).start()
    for seat in (0, 0, 1):
        evening.win(seat)
    visit = Evening(game=opened, options={"save_path": path})
    visit.table.close()
    again = resumed(path, Settings(game=opened), after=visit.table)
    assert [score.piles for score in again.view.scoreboard] == [2, 1, 0] and again.cards == evening.cards


def test_resuming_in_the_same_evening_counts_nothing_twice_and_keeps_a_practice_record(path):
    evening = Evening(options={"save_path": path}).start()
    evening.win(0)
    practice = Evening(game="practice", practice_seat=2, options={"after": evening.table}).start()
    practice.win(2)
    jack, _, dad = resumed(path, after=practice.table).view.scoreboard
    assert jack.piles == 1 and dad.fastest_s == practice.view.practice_s[0]


def test_a_resumed_game_takes_todays_house_rules_and_keeps_its_own_deck_and_ending(path):
    Evening(ending="regular", hands_only=True, options={"save_path": path}).start().win(0)
    again = resumed(path, Settings(game="practice", gentle=True, handicaps_s={1: 0.3})).start()
    again.next_race()
    assert again.engine.race.gentle and again.engine.race.handicaps_s == {1: 0.3}
    assert (again.view.settings.game, again.view.settings.ending, again.view.settings.hands_only) == (
        "birds",
        "regular",
        True,
    )


def test_a_saved_game_can_say_which_it_is(path):
    evening = Evening(options={"save_path": path}).start()
    evening.win(1)
    saved = load_game(path)
    assert list(saved.counts) == evening.cards and saved.time_left_s == pytest.approx(evening.view.time_left_s, abs=0.2)
    assert (
        saved.saved_at.timestamp() == pytest.approx(path.stat().st_mtime) and load_game(SAMPLES[1]).time_left_s is None
    )


def test_flip_flap_flop_resumes_within_its_round(path):
    evening = Evening(game="flip-flap-flop", options={"save_path": path}).start()
    evening.until(lambda: len(evening.view.centre) == 9)
    evening.win(1, call=FLIP_FLAP)
    again = resumed(path).start()
    again.next_race()
    assert again.cards == [0, 2, 0] and len(again.view.centre) == 9


def test_a_finished_game_is_not_kept(path):
    evening = Evening(durations=Durations(party_s=0.1), options={"save_path": path}).start()
    evening.win(0)
    evening.until("over")
    assert not path.exists()
    evening.do(Undo())
    assert load_game(path).game.middle


def test_practice_leaves_the_saved_game_alone(path):
    Evening(options={"save_path": path}).start().win(0)
    before, evening = path.read_bytes(), Evening(game="practice", options={"save_path": path}).start()
    for _ in range(10):
        evening.win(0)
    evening.until("over")
    assert path.read_bytes() == before


def test_other_players_cannot_resume_it():
    with pytest.raises(BadInput, match="Jack, Jill"):
        Evening(4, options={"saved": load_game(SAMPLES[0])})


def test_a_full_disk_warns_once_and_keeps_the_last_save(path, monkeypatch):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    evening = Evening(options={"save_path": path}).start()
    evening.win(0)
    cards = evening.cards
    monkeypatch.setattr(os, "fsync", full)
    evening.win(1)
    evening.win(2)
    assert ["No space" in notice.words for notice in evening.seen(Notice)] == [True]
    assert list(load_game(path).game.counts) == cards and evening.view.award.seat == 2


def test_a_newer_version_is_refused_by_name_and_left_untouched(path):
    path.parent.mkdir()
    path.write_text('{"version": 2}')
    with pytest.raises(BadInput, match="version 2"):
        load_game(path)
    evening = Evening(options={"save_path": path}).start()
    evening.win(0)
    assert path.read_text() == '{"version": 2}' and "newer" in evening.view.notice.words


@pytest.mark.parametrize(("sample", "cards"), [(SAMPLES[0], [17, 24, 14]), (SAMPLES[1], [0, 2, 0])])
def test_the_samples_open_and_play_on(sample, cards):
    evening = resumed(sample)
    assert evening.cards == cards and evening.view.scoreboard[2].name == "Zoë"
    assert evening.start().next_race()


@pytest.mark.parametrize(("sample", "cards"), [(SAMPLES[2], [0, 1, 0]), (SAMPLES[3], [26, 29])])
def test_the_samples_with_real_cards_open(sample, cards):
    evening = resumed(sample)
    assert evening.cards == cards and evening.view.scoreboard[1].piles == 1


def places(content):
    for key in content if isinstance(content, dict) else range(len(content)):
        yield content, key
        if isinstance(content[key], dict) or isinstance(content[key], list) and len(content[key]) < 5:
            yield from places(content[key])


ODD = [None, True, -1, 0, 1, 7, 0.5, 1e300, 10**30, "", "fly", "face_1", "party", "\ud800", [], [0], [[]], {}, {"9": 1}]


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES)
def test_a_damaged_file_is_refused_in_one_line_or_else_plays(sample, tmp_path):
    luck, good, path, opened = random.Random(0), json.loads(sample.read_text()), tmp_path / "game.json", 0
    for trial in range(500):
        content = copy.deepcopy(good)
        holder, key = luck.choice(list(places(content)))
        if luck.random() < 0.15:
            del holder[key]
        else:
            holder[key] = luck.choice(ODD)
        raw = bytearray(json.dumps(content).encode())
        if trial % 5 == 0:
            raw[luck.randrange(len(raw)) :] = luck.randbytes(luck.randrange(3))
        path.write_bytes(raw)
        try:
            evening = resumed(path, save_path=tmp_path / "again.json")
        except BadInput as error:
            assert "\n" not in str(error) and ("game.json" in str(error) or "wild noises" in str(error))
        else:
            opened += 1
            evening.step_s = 1.0
            evening.start().wait(12)
            json.dumps([seat.player.name for seat in evening.view.seats], ensure_ascii=False).encode()
    assert 20 < opened < 300


# Forks from one interpreter, so that 100 kills cost one start-up.
KILLER = """
import os, random, signal, sys, time
from dataclasses import replace
from pathlib import Path
from flipper.journal.saved import load_game, save_game

saved, path, luck, seen = load_game(Path(sys.argv[1])), Path(sys.argv[2]), random.Random(0), set()
save_game(saved, path)
for kill in range(100):
    ready, tell = os.pipe()
    if not (writer := os.fork()):
        for pile in range(100_000):
            save_game(replace(saved, played_s=kill + pile / 1000), path)
            if pile == 0:
                os.write(tell, b"!")
        os._exit(0)
    os.read(ready, 1)
    time.sleep(luck.uniform(0, 0.004))
    os.kill(writer, signal.SIGKILL)
    os.waitpid(writer, 0)
    os.close(ready), os.close(tell)
    loaded = load_game(path)
    assert loaded.game == saved.game
    seen.add(loaded.played_s)
print(len(seen))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_the_saved_game_opens_after_100_kills_in_mid_write(path):
    arguments = [sys.executable, "-c", KILLER, SAMPLES[0], path]
    assert subprocess.run(arguments, capture_output=True, text=True, timeout=300, check=True).stdout.strip() == "100"
