"""Which tests the checks run, tried on a tiny project."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = """
import pytest
def test_quick(): open("{name}-quick.ran", "x").close()
@pytest.mark.slow
def test_slow(): open("{name}-slow.ran", "x").close()
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("quick", "arguments", "expected"),
    [
        (False, [], {"rules-quick", "rules-slow", "devices-quick", "devices-slow"}),
        (True, [], {"rules-quick"}),
        (True, ["tests/rules"], {"rules-quick"}),
    ],
)
def test_each_chosen_test_runs_exactly_once(tmp_path, monkeypatch, quick, arguments, expected):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    check = importlib.import_module("check")
    monkeypatch.setattr(check, "ROOT", tmp_path)
    monkeypatch.setenv("PYTEST_XDIST_AUTO_NUM_WORKERS", "1")
    for name in ("rules", "devices"):
        (tmp_path / "tests" / name).mkdir(parents=True)
        (tmp_path / "tests" / name / f"test_{name}.py").write_text(TESTS.format(name=name))
    for run in check.pytest_runs(quick, arguments).values():
        subprocess.run([sys.executable, "-m", "pytest", *run], cwd=tmp_path, check=True)
    assert {path.stem for path in tmp_path.glob("*.ran")} == expected
