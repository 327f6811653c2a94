import numpy as np
import pytest

from flipper.events import ACTIONS
from flipper.simulator import sounds


@pytest.fixture(scope="module")
def made_up_corpus(tmp_path_factory):
    """Synthetic sounds, which prove the plumbing and nothing else. `home` has only claps."""
    import soundfile

    from bench.clips import RATE

    folder = tmp_path_factory.mktemp("corpus")
    takes = [(action, action, action, "dev") for action in ACTIONS for _ in range(2)]
    takes += [("clap", "clap", "clap", "home")] * 8
    takes += [("whistle", "other", "laugh", "dev"), ("whistle", "other", "speech", "dev")]
    takes += [("slap", "other", "cards", "home")]
    rows = ["file,label,kind,source,split,onset_s"]
    for number, (sounds_like, label, kind, split) in enumerate(takes):
        take = np.pad(sounds.make(sounds_like, np.random.default_rng(number), rate=RATE), (RATE // 20, RATE // 5))
        soundfile.write(folder / f"{number}.flac", 0.9 * take / np.abs(take).max(), RATE)
        rows.append(f"{number}.flac,{label},{kind},{split}-{label},{split},0.05")
    (folder / "sounds.csv").write_text("\n".join(rows))
    (folder / "videos.csv").write_text("file,split\n")
    return folder
