"""Cuts the clips that a corpus's tables list out of ordinary clones of their repositories."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import resample_poly

from bench.clips import RATE, TABLES, USUAL_FOLDER, Row, Samples, read_table
from flipper.errors import BadInput, FlipperError
from flipper.storage import write_atomically

PEAK = 0.9
FADE_OUT_SAMPLES = 220
EXCERPT_ATTACK_S = 0.02

Cutter = Callable[[Row, Path], None]


def cut_corpus(corpus: Path, clones: Path) -> list[str]:
    """Cuts each clip that is not there yet. Returns the repositories that are missing, or lack a clip's commit."""
    missing = set()
    for table, cutter_of in zip(TABLES, (_sound_cutter, _video_cutter), strict=True):
        wanted = [row for row in read_table(corpus / table) if not _clip_path(corpus, row).exists()]
        for (repo, commit, path), rows in groupby(sorted(wanted, key=_origin), _origin):
            if (content := _original(clones, repo, commit, path)) is None:
                missing.add(repo)
                continue
            with tempfile.TemporaryDirectory() as scratch:
                original = Path(scratch, f"original{Path(path).suffix}")
                original.write_bytes(content)
                cut = cutter_of(original)
                for row in rows:
                    clip = Path(scratch, f"clip{Path(row['file']).suffix}")
                    cut(row, clip)
                    write_atomically(_clip_path(corpus, row), clip.read_bytes())
    return sorted(missing)


def _origin(row: Row) -> tuple[str, str, str]:
    return row["repo"], row["commit"], row["path"]


def _clip_path(corpus: Path, row: Row) -> Path:
    if not (path := (corpus / row["file"]).resolve()).is_relative_to(corpus.resolve()):
        raise BadInput(f"The clip {row['file']} would lie outside {corpus}. Mend its row.")
    return path


def _original(clones: Path, repo: str, commit: str, path: str) -> bytes | None:
    """The clone may be at `owner/name`, or at `name` as `git clone` leaves it. The commit tells which is which."""
    if not re.fullmatch(r"[0-9a-f]{40}", commit):
        raise BadInput(f"{commit!r} is not a commit of {repo}. Write all 40 digits.")
    for clone in (clones / repo, clones / repo.rpartition("/")[2]):
        found = _tool("git", "-C", clone, "cat-file", "blob", f"{commit}:{path}")
        if not found.returncode:
            return found.stdout
    return None


def _sound_cutter(original: Path) -> Cutter:
    whole = _decoded(original)

    def cut(row: Row, out: Path) -> None:
        start, end = (round(float(row[key]) * RATE) for key in ("start_s", "end_s"))
        clip = np.pad(whole[max(start, 0) : end], (max(-start, 0), 0))
        if row["excerpt"]:  # cut from the middle of a long sound, so it is faded in to give it an onset
            onset = round(float(row["onset_s"]) * RATE)
            clip *= np.clip((np.arange(len(clip)) - onset) / (EXCERPT_ATTACK_S * RATE), 0, 1)
        clip[-FADE_OUT_SAMPLES:] *= np.linspace(1, 0, FADE_OUT_SAMPLES)
        soundfile.write(out, clip * PEAK / np.abs(clip).max(), RATE, subtype="PCM_16")

    return cut


def _decoded(original: Path) -> Samples:
    try:
        samples, rate = soundfile.read(original, always_2d=True)
    except soundfile.LibsndfileError:
        _ffmpeg("-i", original, "-c:a", "pcm_f32le", wav := original.with_name("decoded.wav"))
        samples, rate = soundfile.read(wav, always_2d=True)
    return np.asarray(resample_poly(samples.mean(axis=1), RATE, rate))


def _video_cutter(original: Path) -> Cutter:
    def cut(row: Row, out: Path) -> None:
        fps, height = float(row["fps"]), int(row["height"])
        first, end = (round(float(row[key]) * fps) for key in ("start_s", "end_s"))
        filters = f"fps={fps},trim=start_frame={first}:end_frame={end},setpts=PTS-STARTPTS,scale=-2:{height}"
        encoding = ["-an", "-crf", "21", "-pix_fmt", "yuv420p", "-map_metadata", "-1"]
        _ffmpeg("-i", original, "-vf", filters, "-r", str(fps), *encoding, out)

    return cut


def _ffmpeg(*arguments: str | Path) -> None:
    if (done := _tool("ffmpeg", "-nostdin", "-v", "error", "-y", *arguments)).returncode:
        raise FlipperError(f"ffmpeg could not cut a clip: {done.stderr.decode(errors='replace').strip()}")


def _tool(*command: str | Path) -> "subprocess.CompletedProcess[bytes]":
    try:
        return subprocess.run(command, capture_output=True, check=False)
    except FileNotFoundError:
        raise FlipperError(f"Cutting needs {command[0]}. Install it.") from None


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m bench.cut", description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder with each clone at OWNER/NAME, or at NAME")
    parser.add_argument("--corpus", type=Path, default=USUAL_FOLDER, help="the folder with the tables")
    options = parser.parse_args(arguments)
    try:
        missing = cut_corpus(options.corpus, options.clones)
    except FlipperError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    print("Clone these in full, and cut again:" if missing else "All clips are cut.", file=sys.stderr)
    sys.stdout.writelines(f"{repo}\n" for repo in missing)
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
