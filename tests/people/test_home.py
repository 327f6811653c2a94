"""Forgetting and renaming reach everything."""

import io
import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.home import family_at_home, measured, traces_of

from flipper import logs, storage
from flipper.cli import main
from flipper.formats.profile_file import load_profile, save_profile
from flipper.journal.journal import journal_path
from flipper.people.family_folder import FamilyFolder
from flipper.profile import Profile, Room
from flipper.recording import folders
from flipper.recording.reader import read_recording
from flipper.recording.rejudging import rejudge
from flipper.settings.options import load_options, options_path

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("FLIPPER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def released_home():
    """As the last release left it. Jill is in every file."""
    calibration = shutil.copytree(SAMPLES / "calibration-1", journal_path().parent)
    for name, sample in {"records": "records-1", "saved-game": "saved-game-birds-v1"}.items():
        shutil.copy(SAMPLES / f"{sample}.json", calibration / f"{name}.json")
    options_path().write_text(
        json.dumps({"version": 2, "handicaps_s": {"Jill": 0.1, "Jack": 0.2}, "key_players": ["Jill"]})
    )
    recording = shutil.copytree(SAMPLES / "recording-1", folders.recordings_folder() / "2027-01-01_19-00-00")
    return recording, FamilyFolder().people()[1]


def record(profile):
    """A recording of this table."""
    recording = shutil.copytree(SAMPLES / "recording-1", folders.recordings_folder() / f"game-{profile.players[0].id}")
    (recording / folders.PROFILE).unlink()
    save_profile(profile, recording / folders.PROFILE)
    return recording


def answer(monkeypatch, typed):
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))


def test_records_prints_a_line_for_each_person(capsys):
    released_home()
    assert main(["records", "--json"]) == 0
    jill, zhenya = map(json.loads, capsys.readouterr().out.splitlines())
    best = {"flip_flap": 1.4, "raspberry": 0.81, "slap": 0.48}
    assert jill == {"name": "Jill", "games": 5, "wins": 2, "piles": 31, "best": best} and zhenya["name"] == "Женя"
    assert main(["records"]) == 0
    assert capsys.readouterr().out.startswith("Jill: 5 games, 2 wins, 31 piles. Best: Flip Flap 1.40 s, toot 0.81 s")


def test_records_of_an_empty_home_are_no_lines_and_no_files(capsys, home):
    assert main(["records", "--json"]) == 0 and not capsys.readouterr().out and not home.exists()


def test_forgetting_reaches_a_home_of_the_last_release_and_the_kept_recording_still_replays(capsys):
    recording, jill = released_home()
    logs.log_path().write_text("ERROR people/jill.toml could not be saved")
    shutil.copy(FamilyFolder().folder / "people/jill.toml", FamilyFolder().folder / "people/.saving-0a1b")
    assert len(traces_of(jill)) == 8
    assert main(["forget", " JILL", "--yes"]) == 0 and str(recording) in capsys.readouterr().out
    assert not traces_of(jill) and load_options(options_path()).handicaps_s == {"Jack": 0.2}
    kept = read_recording(recording)
    assert [player.name for player in kept.profile.players] == ["Dad", "Seat 2", "Jack"]
    assert [verdict.winner for verdict in rejudge(kept, kept.profile, None)] == [2, 0]
    assert family_at_home().saved_game().names == ("Jack", "Seat 2", "Zoë") and FamilyFolder().people()[0].stand_ins


@pytest.mark.parametrize(
    ("typed", "flags", "forgotten", "deleted"),
    [
        ("n\n", [], False, False),
        ("\n", [], False, False),
        ("y\nn\n", [], True, False),
        ("Yes\ny\n", [], True, True),
        ("", ["--yes", "--delete-recordings"], True, True),
    ],
)
def test_it_asks_first_and_offers_to_delete_only_the_recordings_that_they_are_in(
    monkeypatch, typed, flags, forgotten, deleted
):
    recording, jill = released_home()
    others = record(Profile.plain(3))
    answer(monkeypatch, typed)
    assert main(["forget", "Jill", *flags]) == 0
    assert (not traces_of(jill), not recording.exists(), others.exists()) == (forgotten, deleted, True)


@pytest.mark.parametrize(
    ("name", "said"),
    [("Jil", "Did you mean Jill?"), ("Jill", "--yes"), ("'; DROP TABLE person; --", "Nothing is kept")],
)
def test_an_unknown_name_or_no_answer_deletes_nothing(monkeypatch, capsys, name, said):
    _, jill = released_home()
    answer(monkeypatch, "")
    assert main(["forget", name]) == 2 and said in capsys.readouterr().err
    assert journal_path() in traces_of(jill) and len(traces_of(jill)) == 5


def test_a_file_with_a_mistake_that_still_has_them_is_named_and_the_rest_is_forgotten(capsys):
    _, jill = released_home()
    room = FamilyFolder().folder / "room.toml"
    room.write_text(room.read_text().replace("version", "verison"))
    assert main(["forget", "Jill", "--yes"]) == 1 and "room.toml has a mistake" in capsys.readouterr().err
    assert traces_of(jill) == [room]


def test_a_child_who_warmed_up_before_being_named_is_forgotten_everywhere():
    evening = family_at_home(measured(Profile.plain(3), "Dad", "Seat 2", "Seat 3"))
    recording, yesterday = (
        record(evening.players.profile),
        record(measured(Profile.plain(3), "Dad", "Seat 2", "Seat 3")),
    )
    dad, cousin, child = evening.players.profile.players
    evening.players.change(replace(evening.players.profile, players=(dad, cousin, ivy := replace(child, name="Ivy"))))
    assert sorted(path.name for path in (FamilyFolder().folder / "people").iterdir()) == [
        "dad.toml",
        "ivy.toml",
        "seat-2.toml",
    ]
    assert evening.appearances(ivy).recordings == (recording,)
    evening.forget(ivy, delete_appearances=False)
    assert not traces_of(ivy) and traces_of(cousin) and load_profile(yesterday / folders.PROFILE).players[2].learned


def test_what_the_last_release_left_of_an_unnamed_seat_is_found_by_its_measurements():
    unnamed = measured(Profile.plain(2), "Dad", "Seat 2")
    FamilyFolder().save(unnamed)
    record(unnamed)
    left = (path := FamilyFolder().folder / "people/seat-2.toml").read_bytes()
    FamilyFolder().save(replace(unnamed, players=(unnamed.players[0], ivy := replace(unnamed.players[1], name="Ivy"))))
    path.write_bytes(left)
    assert main(["forget", "Ivy", "--yes"]) == 0 and not traces_of(ivy)


def test_under_a_profile_of_its_own_the_familys_folder_forgets_too(tmp_path):
    table = replace(measured(Profile.plain(2), "Dad", "Ivy"), room=Room(microphones=("Ivy's AirPods", "Built-in")))
    FamilyFolder().save(table)
    save_profile(table, own := storage.home() / "party.toml")
    evening = family_at_home(file=own)
    evening.forget(evening.players.profile.players[1], delete_appearances=False)
    assert not traces_of(table.players[1]) and load_profile(own).room.microphones == ("Built-in",)


def test_mending_a_name_keeps_all_that_is_theirs_and_leaves_the_old_name_nowhere():
    recording, jill = released_home()
    (path := FamilyFolder().folder / "people/jill.toml").write_text("# Whistles low.\n" + path.read_text())
    evening = family_at_home()
    players = [replace(one, name="Gill") if one.name == "Jill" else one for one in evening.players.profile.players]
    evening.players.change(replace(evening.players.profile, players=tuple(players)))
    assert not traces_of(replace(jill, learned={}))
    later = family_at_home()
    (gill,) = (one for one in later.players.profile.players if one.name == "Gill")
    assert gill.learned and all(np.array_equal(gill.learned[key], jill.learned[key]) for key in jill.learned)
    assert later.records.of("Gill").totals.piles == 31 and later.options.now.key_players == {"Gill"}
    assert "Gill" in later.saved_game().names and later.appearances(gill).recordings == (recording,)
    assert path.with_name("gill.toml").read_text().startswith("# Whistles low.")
