"""Times each feature, with its peak memory, through the window, the command and Python. Linux only.

python -m bench.features [FEATURE...] [--ways WAY...] [--times 1 10] [--seed N]

Each measurement is a fresh process, and prints a line of JSON. The exit status is 1 if any failed.
"""

import argparse
import compileall
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import flipper
from bench.processes import run

WAYS = ("window", "command", "python")
TIMES = (1, 10)
_JUDGE = "judge {races}/races.mkv --rounds {races}/rounds.json --profile {races}/profile.toml"
_JUDGE_IN_PYTHON = "flipper.judge('{races}/races.mkv', rounds='{races}/rounds.json', profile='{races}/profile.toml')"


@dataclass(frozen=True)
class Feature:
    """In braces are the folders of `inputs.py`, and `{out}` is an empty one."""

    inputs: tuple[str, ...] = ()  # with none, it has one size
    window: str = ""  # the options of `flipper`. What is done there is in `visits.py`, under the feature's name
    command: str = ""
    python: str = ""


_NO_DEVICES = "--camera none --mic none"
FEATURES = {
    "launch": Feature(("home", "races"), "--camera {races}/races.mkv --mic none", "--version", "flipper.judge"),
    "screens": Feature(("home",), _NO_DEVICES),
    "warm_up": Feature((), _NO_DEVICES),
    "calibrate": Feature(
        ("takes",), command="calibrate --from {takes}/takes.mkv --script {takes}/script.json --out {out}/P.toml"
    ),
    "judge": Feature(("races",), command=_JUDGE, python=f"assert list({_JUDGE_IN_PYTHON})"),
    "detect": Feature(
        ("races",), command="detect {races}/races.mkv", python="assert list(flipper.detect('{races}/races.mkv'))"
    ),
    "reel_and_film": Feature((), _NO_DEVICES),
    "records": Feature(("home",), _NO_DEVICES, "records"),
    "replay": Feature(("recording",), "replay {recording}", "replay {recording} --json"),
    "rejudge": Feature(("recording",), command="replay {recording} --rejudge"),
    "rename": Feature(("home",), _NO_DEVICES),
    "forget": Feature(("home",), _NO_DEVICES, "forget Jill --yes"),
    "deck": Feature((), _NO_DEVICES, "deck --out {out}/deck.pdf"),
    "doctor": Feature((), _NO_DEVICES, f"doctor {_NO_DEVICES}"),
    "demo": Feature(command="demo --headless --seed {seed}"),
}


def measure(name: str, way: str, times: int, seed: int, cache: Path) -> dict[str, object]:
    feature = FEATURES[name]
    wanted = {each: times for each in feature.inputs}
    if name == "launch":
        wanted["races"] = 1  # it is only the camera
    if way == "window":
        wanted.setdefault("home", 1)
    folders = {each: _built(each, size, seed, cache) for each, size in wanted.items()}
    with tempfile.TemporaryDirectory() as scratch:
        if "home" in folders:
            shutil.copytree(folders["home"], f"{scratch}/home")
        places = {**folders, "out": scratch, "seed": seed}
        words = [word.format(**places) for word in getattr(feature, way).split()]
        command = {
            "window": ["-m", "bench.features.window", name, str(seed), str(time.monotonic()), *words],
            "command": ["-m", "flipper", *words],
            "python": ["-c", f"import flipper; {' '.join(words)}"],
        }[way]
        silent_and_unseen = {"PULSE_SERVER": f"unix:{scratch}/no-sound", "SDL_VIDEODRIVER": "dummy"}
        own_files = {"FLIPPER_HOME": f"{scratch}/home", "XDG_DOCUMENTS_DIR": scratch}
        done = run([sys.executable, *command], os.environ | silent_and_unseen | own_files)
    line = {"feature": name, "way": way, "times": times, "seed": seed}
    # The doctor's status says whether this computer has a speaker.
    if done.status and not (name == "doctor" and way == "command" and "drawing" in done.out):
        return line | {"failed": done.errors.strip().splitlines()[-8:]}
    costs = {"seconds": round(done.seconds, 2), "processor_s": round(done.processor_s, 2)}
    costs |= {"mb": round(sum(done.peaks_mb)), "mb_by_process": [round(each) for each in done.peaks_mb]}
    return line | costs | (json.loads(done.out.splitlines()[-1]) if way == "window" else {})


def _built(name: str, times: int, seed: int, cache: Path) -> Path:
    folder = cache / str(seed) / f"{name}-{times}"
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "bench.features.inputs", name, str(times), str(seed), folder], check=True)
    return folder


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("features", nargs="*", metavar="FEATURE", help=f"{', '.join(FEATURES)} (default: all)")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--times", nargs="+", type=int, choices=TIMES, default=TIMES, help="the usual input's size")
    parser.add_argument("--seed", type=int, help="of the simulated families (default: a new one)")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep the inputs there, for a run with the same seed")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.features if name not in FEATURES]:
        parser.error(f"there is no feature {unknown[0]!r}. Choose from {', '.join(FEATURES)}")
    seed, failed = random.randrange(1000, 10**6) if options.seed is None else options.seed, False
    compileall.compile_dir(Path(flipper.__file__).parent, quiet=2)  # as installing does
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.features or FEATURES:
            for way in (way for way in options.ways if getattr(FEATURES[name], way)):
                for times in (times for times in options.times if times == 1 or FEATURES[name].inputs):
                    line = measure(name, way, times, seed, (options.cache or Path(scratch)).resolve())
                    failed |= "failed" in line
                    print(json.dumps(line), flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
