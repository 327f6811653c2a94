import csv
import shutil
import subprocess

import av
import numpy as np
import pytest

soundfile = pytest.importorskip("soundfile", reason="needs the bench extra")
pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

from bench import cut
from bench.clips import RATE, TABLES, USUAL_FOLDER, read_table
from flipper.simulator.family import Family


def git(repo, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *identity, "-C", repo, *arguments], text=True).strip()


@pytest.fixture
def upstream(tmp_path):
    """A repository whose recordings were later deleted, and the commit that had them."""
    repo = tmp_path / "upstream"
    (repo / "takes").mkdir(parents=True)
    t = np.arange(2 * 48_000) / 48_000
    soundfile.write(
        repo / "takes" / "a tone.wav", np.tile((0.1 * np.sin(2000 * np.pi * t) * (t > 1))[:, None], 2), 48_000
    )
    Family(1, size=(160, 120), fps=10, rig=None).film(repo / "wave.mkv", 2)
    git(repo, "init", "-q")
    git(repo, "add", ".")
    git(repo, "commit", "-qm", "Add")
    commit = git(repo, "rev-parse", "HEAD")
    git(repo, "rm", "-qr", ".")
    git(repo, "commit", "-qm", "Remove")
    (tmp_path / "clones").mkdir()
    return repo, {"repo": "someone/noises", "commit": commit}


def corpus_of(folder, sounds=(), videos=()):
    folder.mkdir()
    for table, rows in zip(TABLES, (sounds, videos), strict=True):
        with (folder / table).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(read_table(USUAL_FOLDER / table)[0]))
            writer.writeheader()
            writer.writerows(rows)
    return folder


def tone_row(origin, **changes):
    row = {"file": "sounds/whistle/a.flac", "path": "takes/a tone.wav", "start_s": 0.9, "end_s": 1.4, "onset_s": 0.1}
    return origin | row | changes


@pytest.mark.parametrize("place", ["noises", "someone/noises"])
def test_a_sound_is_cut_from_its_commit_of_an_ordinary_clone(tmp_path, upstream, place):
    repo, origin = upstream
    git(tmp_path / "clones", "clone", "-q", repo, place)
    corpus = corpus_of(tmp_path / "corpus", [tone_row(origin)])
    assert cut.main([str(tmp_path / "clones"), "--corpus", str(corpus)]) == 0
    clip, rate = soundfile.read(corpus / "sounds/whistle/a.flac")
    assert (rate, clip.shape) == (RATE, (RATE // 2,))
    assert np.abs(clip).max() == pytest.approx(0.9, abs=0.001)
    assert np.flatnonzero(np.abs(clip) > 0.1)[0] / RATE == pytest.approx(0.1, abs=0.001)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_a_video_is_cut_and_scaled(tmp_path, upstream):
    repo, origin = upstream
    git(tmp_path / "clones", "clone", "-q", repo, "noises")
    row = origin | {"file": "videos/a.mp4", "path": "wave.mkv", "start_s": 0.5, "end_s": 1.5, "fps": 10, "height": 60}
    assert cut.cut_corpus(corpus_of(tmp_path / "corpus", videos=[row]), tmp_path / "clones") == []
    with av.open(str(tmp_path / "corpus/videos/a.mp4")) as media:
        assert [(frame.width, frame.height) for frame in media.decode(video=0)] == [(80, 60)] * 10


def test_a_missing_or_shallow_clone_is_named(tmp_path, upstream, capsys):
    repo, origin = upstream
    git(tmp_path / "clones", "clone", "-q", "--depth=1", repo.as_uri(), "noises")
    rows = [tone_row(origin), tone_row(origin, repo="other/absent", file="sounds/b.flac")]
    assert cut.main([str(tmp_path / "clones"), "--corpus", str(corpus_of(tmp_path / "corpus", rows))]) == 1
    assert capsys.readouterr().out.split() == ["other/absent", "someone/noises"]


def test_no_clip_is_written_outside_the_corpus(tmp_path, upstream, capsys):
    corpus = corpus_of(tmp_path / "corpus", [tone_row(upstream[1], file="../a.flac")])
    assert cut.main([str(tmp_path / "clones"), "--corpus", str(corpus)]) == 2
    assert "outside" in capsys.readouterr().err


def test_every_clip_has_its_origin_and_no_source_is_in_both_splits():
    for table in TABLES:
        rows = read_table(USUAL_FOLDER / table)
        assert rows and all(row["repo"] and row["licence"] for row in rows)
        train, dev = ({row["source"] for row in rows if row["split"] == split} for split in ("train", "dev"))
        assert train.isdisjoint(dev)
