"""A family's home folder, with no window."""

import base64
import json
import zlib
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from flipper import storage
from flipper.profile import is_unnamed, with_spoken_name
from flipper.runtime.snapshot import Snapshot
from flipper.ui.evening import Evening


def family_at_home(profile=None, file=None):
    """What a window has after its start. Anything that it would warn of fails the test."""
    evening = Evening(SimpleNamespace(snapshot=Snapshot()), pytest.fail)
    evening.remember()
    evening.players.load(file)
    if profile:
        evening.players.change(profile)
        evening.players.save()
    return evening


def measured(profile, *names):
    """Each gets a name, and measurements that are nobody else's."""
    players = []
    for player, name in zip(profile.players, names, strict=True):
        luck = np.random.default_rng(zlib.crc32(player.id.encode()))
        mouth, said = luck.random((2, 300), np.float32)
        players.append(with_spoken_name(replace(player, name=name, learned={"sight.mouth.rest.1": mouth}), said))
    return replace(profile, players=tuple(players))


def traces_of(player):
    """The files of the home folder that hold their name or a piece of a measurement, in their bytes or their path."""
    names = [] if is_unnamed(player.name) else [player.name, player.name.lower(), json.dumps(player.name)[1:-1]]
    signs = [name.encode(encoding) for name in names for encoding in ("utf-8", "utf-16-le")]
    for array in player.learned.values():
        if len(np.unique(array)) > 4:
            signs += [raw := array.astype("<f4").tobytes()[:24], base64.b64encode(raw)]
    files = sorted(path for path in storage.home().rglob("*") if path.is_file())
    stored = {path: str(path.relative_to(storage.home())).encode() + path.read_bytes() for path in files}
    return [path for path in files if any(sign in stored[path] for sign in signs)]
