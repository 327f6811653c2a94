import json
import random
import shutil
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pytest

from flipper.errors import BadInput
from flipper.events import AudioBlock, Frame
from flipper.recording import folders
from flipper.recording.agreement import agreement_with
from flipper.recording.playback import Playback
from flipper.recording.reader import read_recording
from flipper.recording.rejudging import rejudge

SAMPLE = Path(__file__).parents[1] / "samples" / "recording-1"
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    2,
    7,
    0.5,
    1e8,
    1e300,
    10**30,
    "",
    "clap",
    "../x",
    [],
    [0, 0],
    ["\0"],
    [[]],
    {},
    {"a": 1},
]


@pytest.fixture
def copy(tmp_path):
    return Path(shutil.copytree(SAMPLE, tmp_path / "game"))


def lines_of(folder):
    return [json.loads(line) for line in (folder / folders.LOG).read_text().splitlines()]


def write(folder, lines):
    (folder / folders.LOG).write_text("".join(json.dumps(line) + "\n" for line in lines))


def shown(playback):
    return [item for items in iter(playback.read, None) for item in items]


def test_the_sample_of_version_1_opens_plays_and_is_judged_again():
    recording = read_recording(SAMPLE)
    assert [player.name for player in recording.profile.players] == ["Dad", "Jill", "Jack"]
    assert [verdict.winner for verdict in recording.verdicts.values()] == [2, 0]
    assert (agreement_with(recording, recording.verdicts.values()).agreed, recording.champions) == (1, (1,))
    items = shown(Playback(SAMPLE))
    assert all(any(isinstance(item, kind) for item in items) for kind in (Frame, AudioBlock))
    assert [verdict.winner for verdict in rejudge(recording, recording.profile, None)] == [2, 0]


def test_the_sample_of_version_2_has_its_needs_worked_out_again():
    recording = read_recording(SAMPLE.with_name("recording-2"))
    for verdicts in (recording.verdicts.values(), rejudge(recording, recording.profile, None)):
        said = [(one.needs, one.winner, [reading.winner for reading in one.readings]) for one in verdicts]
        assert said == [(("clap", "slap"), 1, []), (("clap",), None, [0, 1])]


def test_a_newer_version_is_refused_by_name_and_new_lines_and_fields_are_passed_over(copy):
    heading, *rest = lines_of(copy)
    write(copy, [heading, {"kind": "confetti"}, *(line | {"mood": "merry"} for line in rest)])
    assert read_recording(copy).verdicts == read_recording(SAMPLE).verdicts
    write(copy, [{"version": 3, "all": "different"}])
    with pytest.raises(BadInput, match="version 3.*Update Flipper"):
        read_recording(copy)


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\n\n")])
def test_a_log_that_an_editor_saved_still_opens(copy, encoding, line_end):
    (copy / folders.LOG).write_bytes(line_end.join(map(json.dumps, lines_of(copy))).encode(encoding))
    assert read_recording(copy).as_json() == read_recording(SAMPLE).as_json()


@pytest.mark.parametrize("filling", [b"", b"\0" * 300], ids=["killed", "power cut"])
def test_a_log_cut_anywhere_gives_the_verdicts_before_the_cut(copy, filling):
    whole = (copy / folders.LOG).read_bytes()
    for end in range(whole.index(b"\n") + 1, len(whole), 97):
        (copy / folders.LOG).write_bytes(whole[:end] + filling)
        assert len(read_recording(copy).verdicts) >= whole[: whole.rindex(b"\n", 0, end)].count(b'"verdict"')


def test_a_film_cut_anywhere_shows_what_it_has_and_judges_no_race_that_it_lacks(copy):
    film = folders.film_path(copy, 1)
    whole, recording, frames, winners = film.read_bytes(), read_recording(copy), [], []
    for share in (0, 0.001, 0.2, 0.7, 1):
        film.write_bytes(whole[: round(share * len(whole))])
        frames.append(sum(isinstance(item, Frame) for item in shown(Playback(copy))))
        winners.append([verdict.winner for verdict in rejudge(recording, recording.profile, None)])
    assert frames[0] == frames[1] == 0 < frames[2] < frames[3] < frames[4]
    assert winners == [[], [], [], [2], [2, 0]]


def test_a_damaged_line_is_named(copy):
    lines = (copy / folders.LOG).read_text().splitlines()
    (copy / folders.LOG).write_text("\n".join([*lines[:3], lines[3][:9], *lines[4:]]))
    with pytest.raises(BadInput, match="line 4"):
        read_recording(copy)


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege there")
@pytest.mark.parametrize("name", [folders.LOG, folders.PROFILE, "film-1.mkv"])
def test_a_link_out_of_the_folder_is_not_followed(copy, name):
    (copy / name).symlink_to((copy / name).rename(copy.parent / name))
    with pytest.raises(BadInput, match="not an ordinary file"):
        shown(Playback(copy))


def test_a_playlist_in_the_place_of_a_film_is_not_followed(copy):
    folders.film_path(copy, 1).rename(copy / "other.mkv")
    folders.film_path(copy, 1).write_text("ffconcat version 1.0\nfile other.mkv\n")
    assert not any(isinstance(item, Frame | AudioBlock) for item in shown(Playback(copy)))


def use(folder, *, judge):
    """Anything but BadInput fails the test."""
    with suppress(BadInput):
        playback = Playback(folder, from_race=1)
        recording = playback.recording
        list(islice(iter(playback.read, None), 20))
        playback.close()
        for t in (0, 2, 5, 1e9):
            playback.view_at(t)
        json.dumps(
            [recording.as_json(), agreement_with(recording, recording.verdicts.values()).words()], allow_nan=False
        )
        if judge:
            agreement_with(recording, rejudge(recording, recording.profile, None))
        return True
    return False


def test_no_odd_value_in_any_field_gives_a_traceback(copy):
    heading, *rest = lines_of(copy)
    # With no film and no senses, judging again costs almost nothing, so every field can be tried.
    folders.film_path(copy, 1).unlink()
    lines, opened = [heading | {"hearing": False}, *rest], []
    first_of_kind = {line.get("kind"): index for index, line in reversed(list(enumerate(lines)))}
    for index in first_of_kind.values():
        for key in lines[index]:
            for value in random.Random(f"{index}{key}").sample(ODD_VALUES, 4):
                write(copy, [*lines[:index], lines[index] | {key: value}, *lines[index + 1 :]])
                opened.append(use(copy, judge=True))
    assert 0.05 < sum(opened) / len(opened) < 0.8


def test_no_damage_to_the_files_gives_a_traceback_or_changes_anything(copy):
    luck, files = random.Random(0), {path: path.read_bytes() for path in sorted(copy.iterdir())}
    for attempt in range(90):
        path = luck.choice(list(files))
        damaged = bytearray(files[path])
        for _ in range(luck.randint(1, 6)):
            start = luck.randrange(min(len(damaged), luck.choice((900, 10**9))))
            damaged[start : start + luck.randrange(9)] = luck.choice([luck.randbytes(4), b"9", b"-", b"\n", b""])
        path.write_bytes(damaged)
        use(copy, judge=attempt % 15 == 0)
        assert {path: path.read_bytes() for path in copy.iterdir()} == files | {path: damaged}
        path.write_bytes(files[path])
    assert list(copy.parent.iterdir()) == [copy]


def test_lines_in_any_order_give_no_traceback(copy):
    heading, *rest = lines_of(copy)
    for seed in range(30):
        write(copy, [heading, *random.Random(seed).choices(rest, k=len(rest))])
        assert use(copy, judge=seed < 3)
