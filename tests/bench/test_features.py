import json
import subprocess
import sys
from pathlib import Path

import pytest

from bench.processes import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

HOLDS_100_MB = "import time; held = b'x' * 100_000_000; time.sleep(1)"


def test_the_memory_of_processes_that_run_together_is_added_up():
    both = f"import subprocess, sys; child = subprocess.Popen([sys.executable, '-c', {HOLDS_100_MB!r}]); "
    done = run([sys.executable, "-c", f"{both}held = b'x' * 100_000_000; child.wait(); print('done'); exit(3)"], {})
    assert (done.out, done.status) == ("done\n", 3) and sum(done.peaks_mb) > 200


def features(*arguments):
    command = [sys.executable, "-m", "bench.features", *arguments]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.slow
def test_the_deck_takes_little_memory():
    (deck,) = features("deck", "--ways", "command")
    assert 50 < deck["mb"] <= 200


@pytest.mark.slow
def test_a_visit_to_the_real_window_times_each_wait():
    (visit,) = features("records", "--ways", "window", "--times", "1", "--seed", "0")
    assert {"first screen", "the menu", "Records"} <= visit["waits"].keys()
    assert visit["waits"]["Records"]["frame_processor_s"] <= visit["frame_processor_s"] < visit["processor_s"]
