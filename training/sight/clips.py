"""The corpus's real videos, and the folds that each leave some of their people out."""

from collections.abc import Sequence
from pathlib import Path

from bench.clips import Corpus, VideoClip
from flipper.devices.media import MediaFile
from flipper.events import Frame
from flipper.sight.picture import Picture

FOLDS = 3
# What each network learns from. The `slap` clips show a thigh, the air or no person, and none shows a table.
LABELS = {"hands": ("clap", "idle", "raised", "group"), "mouths": ("pucker", "tongue", "idle", "group")}


def videos_in(corpus: Path, labels: Sequence[str]) -> list[VideoClip]:
    return [video for split in ("dev", "home") for label in labels for video in Corpus(corpus, split).videos(label)]


def pictures_of(video: VideoClip) -> list[Picture]:
    with MediaFile(video.path) as media:
        return [Picture(item.t, item.pixels) for item in media if isinstance(item, Frame)]


def folds_of(corpus: Path, network: str) -> dict[str, int]:
    """By person. Those of the first label are dealt round first, so that every fold has some."""
    people = dict.fromkeys(video.source for label in LABELS[network] for video in videos_in(corpus, [label]))
    return {person: number % FOLDS for number, person in enumerate(people)}
