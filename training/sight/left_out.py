"""A dealer for the bench that sees each real person with networks which never learned from them.

    python -m bench clappers --flipper "python -m training.sight.left_out CORPUS FOLDER"

FOLDER is the one that training was given.
"""

import json
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from unittest import mock

import numpy as np

from flipper import cli
from flipper.sight.nets import Array
from flipper.sight.network import SpottingNetwork
from training.sight.clips import LABELS, folds_of, videos_in


class FoldNetworks:
    """Stands in for one `SpottingNetwork`, with another for each seat."""

    def __init__(self, name: str, folders: Sequence[Path]) -> None:
        self._networks = [SpottingNetwork(name, 1, folder) for folder in folders]

    def forget(self, seat: int) -> None:
        self._networks[seat].forget(0)

    def read(self, patches: Array, context: Array) -> Array:
        return np.vstack([one.read(patches[[seat]], context[[seat]]) for seat, one in enumerate(self._networks)])


def leaving_out(corpus: Path, folder: Path, media: Path) -> AbstractContextManager[object]:
    """`media` is a clip of the corpus, or a film of a scene. A scene of drawn people gets the shipped networks."""
    people = [video.source for video in videos_in(corpus, LABELS["hands"]) if video.path.resolve() == media.resolve()]
    people = people or json.loads(media.with_name("truth.json").read_text(encoding="utf-8"))[0].get("people", [])

    def network(name: str, seats: int) -> SpottingNetwork | FoldNetworks:
        folds = folds_of(corpus, name)
        folders = [folder / f"fold-{folds.get(person, 0)}" for person in people]
        return FoldNetworks(name, folders) if folders else SpottingNetwork(name, seats)

    return mock.patch("flipper.sight.eye.SpottingNetwork", network)


if __name__ == "__main__":
    corpus, folder, *arguments = sys.argv[1:]
    with leaving_out(
        Path(corpus), Path(folder), next(Path(one) for one in arguments if one.endswith((".mkv", ".mp4")))
    ):
        sys.exit(cli.main(arguments))
