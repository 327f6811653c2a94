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


def test_the_check_says_what_it_left_out_and_why(tmp_path, monkeypatch, capfd):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    check = importlib.import_module("check")
    monkeypatch.setattr(check, "ROOT", tmp_path)
    monkeypatch.setattr(check, "set_up", lambda needs, extras: Path(sys.executable))
    monkeypatch.setattr(sys, "argv", ["check.py", "--tests-only", "-q"])
    (tmp_path / "test_fitting.py").write_text("import pytest\npytest.importorskip('no_such', reason='needs torch')")
    (tmp_path / "test_ear.py").write_text("import pytest\ndef test_a(): pass\ndef test_b(): pytest.skip('needs a bat')")
    assert check.main() == 0
    said = capfd.readouterr().out.splitlines()
    assert (
        "Left out: 1 of test_ear: needs a bat" in said and "Left out: 1 whole file, test_fitting: needs torch" in said
    )
    assert said[-1] == "All checks that ran passed."
