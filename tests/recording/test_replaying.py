import json
from dataclasses import replace
from datetime import datetime

from support.recorded import KeyedGame

from flipper.events import ACTIONS, Frame, Verdict
from flipper.journal.agreement import Agreement, Ruled
from flipper.recording import folders
from flipper.recording.agreement import agreement_with
from flipper.recording.playback import RUN_UP_S, Playback
from flipper.recording.reader import read_recording
from flipper.recording.rejudging import rejudge
from flipper.table.commands import Overrule, Pause, Start, Undo
from flipper.table.happenings import Flipped


def after_verdicts(game, count):
    return game.until(lambda: len(game.seen(Verdict)) == count)


def test_a_game_by_keys_is_judged_again_under_its_own_house_rules(tmp_path):
    game = KeyedGame(tmp_path, handicaps_s={1: 0.3}, gentle=True).until("over").end()
    recording = read_recording(tmp_path)
    again = list(rejudge(recording, recording.profile, None))
    assert [verdict.as_json() for verdict in again] == [verdict.as_json() for verdict in game.seen(Verdict)]
    assert all(race.gentle and race.handicaps_s == {1: 0.3} for race in recording.races.values())


def test_an_older_recording_in_which_a_little_one_was_never_locked_out_is_judged_again_so(tmp_path):
    KeyedGame(tmp_path).until("result").end()
    log = folders.find(tmp_path) / folders.LOG
    lines = [json.loads(text) for text in log.read_text().splitlines()]
    race = next(line for line in lines if line.get("kind") == "race")
    wrong = next(action for action in ACTIONS if action not in race["needs"])
    lines.append({"kind": "key", "t": race["reveal"] + 0.2, "seat": 1, "action": wrong})
    del race["forgiven_seats"]
    winners = []
    for gentle_seats in ([1], []):
        race["gentle_seats"] = gentle_seats
        log.write_text("".join(json.dumps(line) + "\n" for line in lines))
        recording = read_recording(tmp_path)
        winners += [verdict.winner for verdict in rejudge(recording, recording.profile, None)]
    assert winners == [1, None]


def test_an_award_that_the_table_overruled_or_undid_counts_against_the_dealer(tmp_path):
    game = KeyedGame(tmp_path, party_s=60)
    after_verdicts(game, 1).do(Overrule(0))
    after_verdicts(game, 2).do(Undo())
    after_verdicts(game, 5).end()
    recording = read_recording(tmp_path)
    first, second, *others = recording.verdicts.values()
    assert agreement_with(recording, [first, second, *others]) == Agreement(5, 3, 0, 0, 0)
    assert "3 of the dealer's 5 awards stand (60%)" in agreement_with(recording, recording.verdicts.values()).words()
    # Judged again: the table said who won the first race, but of the second only who did not.
    assert agreement_with(recording, [replace(first, winner=0), replace(second, winner=0)]) == Agreement(1, 1, 0, 0, 0)


def test_a_pick_at_a_photo_finish_is_compared_with_the_likeliest_seat_and_a_slap_off_is_not(tmp_path):
    KeyedGame(tmp_path).until("result").end()
    recording = read_recording(tmp_path)
    close = [Verdict(number, None, "photo_finish", 0.6, (0.6, 0.4, 0), None, 1) for number in range(3)]
    recording.rulings = [Ruled("award", 0, 0, "picked"), Ruled("award", 1, 1, "picked")]
    assert agreement_with(recording, close) == Agreement(0, 0, 3, 2, 1)


def test_correcting_a_later_callers_award_says_nothing_of_who_was_first(tmp_path):
    KeyedGame(tmp_path).until("result").end()
    recording = read_recording(tmp_path)
    (verdict,) = recording.verdicts.values()
    heard = [Ruled(kind, verdict.round, seat, "right") for seat in (verdict.winner, 0) for kind in ("call", "award")]
    recording.rulings = [*heard, Ruled("correction", verdict.round, None)]
    assert agreement_with(recording, [verdict]).agreed == 1


def test_playback_leaves_out_a_pause_and_keeps_cards_and_picture_in_step(tmp_path):
    game = KeyedGame(tmp_path, filmed=True, party_s=12).until("result")
    game.do(Pause())
    paused_s = game.until("paused").t
    game.until(lambda: game.t > paused_s + 4).do(Start())
    game.until("over").end()
    playback = Playback(tmp_path)
    frames = [item for items in iter(playback.read, None) for item in items if isinstance(item, Frame)]
    assert frames[0].t == 0 and frames[-1].t < game.t - 3.9
    for flip in game.seen(Flipped):
        # A frame's brightness tells when it was taken.
        frame = next(frame for frame in frames if playback.view_at(frame.t).faces == flip.faces)
        assert abs(frame.pixels.mean() - 10 * flip.reveal_s % 250) < 5
    assert playback.view_at(1000).headline.endswith("is the Champion!")


def test_playback_can_begin_at_any_race(tmp_path):
    game = KeyedGame(tmp_path, filmed=True).until("over").end()
    verdict, playback = game.seen(Verdict)[1], Playback(tmp_path, from_race=1)
    flip = next(flip for flip in game.seen(Flipped) if flip.number == verdict.round)
    first = next(item for items in iter(playback.read, None) for item in items if isinstance(item, Frame))
    playback.close()
    assert first.t < 0.15 and abs(first.pixels.mean() - 10 * (flip.reveal_s - RUN_UP_S)) < 5
    before, after = playback.view_at(RUN_UP_S + 0.1), playback.view_at(RUN_UP_S + 1.2)
    assert (before.race, before.faces, before.verdict) == (1, flip.faces, None)
    assert after.headline.startswith(f"Seat {verdict.winner + 1} takes") and sum(after.cards) == 55


def test_deleting_takes_only_what_flipper_wrote(tmp_path):
    for _ in range(2):
        KeyedGame(tmp_path, filmed=True).until("result").end()
    newer, older = folders.listing(tmp_path)
    (older.path / "notes.txt").write_text("Gran cheated")
    (tmp_path / "holiday").mkdir()
    for stored in folders.listing(tmp_path):
        assert stored.size_bytes > 1000
        folders.delete(stored.path)
    assert sorted(path.name for path in tmp_path.rglob("*")) == [older.path.name, "holiday", "notes.txt"]
    assert not newer.path.exists() and not folders.listing(tmp_path)


def test_two_games_in_one_second_do_not_share_a_folder(tmp_path):
    began = datetime(2030, 1, 2, 3, 4, 5).astimezone()
    made = [folders.new_recording(tmp_path, began) for _ in range(3)]
    for path in made:
        (path / folders.LOG).touch()
    assert [stored.path for stored in folders.listing(tmp_path)] == made[::-1]
