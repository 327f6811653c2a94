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

from flipper import cli
from flipper.sight.nets import Array
from flipper.sight.network import SpottingNetwork
from training.sight.clips import LABELS, folds_of, videos_in


class FoldNetworks:
    """Stands in for one `SpottingNetwork`, with another for each seat."""

    def __init__(self, name: str, folders: Sequence[Path]) -> None:
        self._networks = {folder: SpottingNetwork(name, len(folders), folder) for folder in folders}
        self._folders = folders

    def forget(self, seat: int) -> None:
        for network in self._networks.values():
            network.forget(seat)

    def look(self, seat: int, patch: Array, context: Array, ago: int = 0) -> Array:
        """A seat's network reads its neighbours too."""
        near = set(self._folders[max(0, seat - 1) : seat + 2])
        return {folder: self._networks[folder].look(seat, patch, context, ago) for folder in near}[self._folders[seat]]

    def scores(self) -> list[list[float]]:
        scores = {folder: network.scores() for folder, network in self._networks.items()}
        return [scores[folder][seat] for seat, folder in enumerate(self._folders)]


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
