"""The scripts' decisions. The commands that they would run are recorded, and not run."""

import importlib
import io
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

NEEDS = {"libportaudio2": "libportaudio.so.2"}
LIBRARIES = ".venv/lib/python3.12/site-packages"
NOTE = f"{LIBRARIES}/_editable_impl_flipper_dealer.pth"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    module = importlib.import_module("setting_up")
    machine = SimpleNamespace(module=module, root=tmp_path / "flipper", failing=set(), has_library=True, commands=[])
    machine.root.mkdir()
    (machine.root / "pyproject.toml").write_text("one")

    def run(command, cwd=None, settings=None):
        machine.commands.append(command)
        step = command[command.index("-m") + 1] if "-m" in command else "apt"
        machine.steps.append(step)
        if step == "venv":
            if "--clear" in command:
                shutil.rmtree(machine.root / ".venv", ignore_errors=True)
            (machine.root / LIBRARIES).mkdir(parents=True, exist_ok=True)
            module.python_in(machine.root / ".venv").parent.mkdir(exist_ok=True)
            module.python_in(machine.root / ".venv").touch()
        if step == "pip" and step not in machine.failing:
            (machine.root / NOTE).write_text(str(machine.root / "src"), encoding="utf-8")
        return int(step in machine.failing)

    def set_up(extras=()):
        machine.steps = []
        module.set_up(NEEDS, extras, machine.root)
        return machine.steps

    machine.set_up = set_up
    monkeypatch.setattr(module, "_run", run)
    monkeypatch.setattr(module, "_suits", lambda python, imports="": not imports or Path(python[0]).exists())
    monkeypatch.setattr(module, "_is_present", lambda sign: machine.has_library)
    monkeypatch.setattr(module.shutil, "which", lambda name: name)
    return machine


def test_a_second_run_does_nothing_and_standard_output_stays_clean(machine, capsys):
    assert machine.set_up() == ["venv", "pip", "flipper.sight.models"]
    assert machine.set_up() == []
    assert capsys.readouterr().out == ""


def test_the_game_starts_without_the_models(machine, capsys):
    machine.failing = {"flipper.sight.models"}
    machine.set_up()
    assert "by ear" in capsys.readouterr().err


def test_a_failed_install_says_why_and_is_tried_again(machine):
    machine.failing = {"pip"}
    with pytest.raises(SystemExit, match="internet connection"):
        machine.set_up()
    machine.failing = set()
    assert "pip" in machine.set_up()


def test_extras_and_changed_requirements_are_installed_in_place(machine):
    machine.set_up()
    assert machine.set_up(["dev"])[0] == "pip"
    assert machine.set_up() == []
    (machine.root / "pyproject.toml").write_text("two")
    assert machine.set_up()[0] == "pip" and machine.commands[-2][-1] == ".[dev]"


def test_a_moved_checkout_needs_no_network_and_runs_its_own_source(machine):
    machine.set_up()
    machine.root = machine.root.rename(machine.root.with_name("déplacé"))
    assert machine.set_up() == []
    source = machine.root / LIBRARIES / (machine.root / NOTE).read_text(encoding="ascii")
    assert source.resolve() == (machine.root / "src").resolve()


def test_changed_requirements_with_no_network_leave_a_game_and_are_tried_again(machine, capsys):
    machine.set_up()
    (machine.root / "pyproject.toml").write_text("two")
    machine.failing = {"pip"}
    assert machine.set_up() == ["pip"] and "ones that are here" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="could not be installed"):
        machine.set_up(["dev"])
    machine.failing = set()
    assert "pip" in machine.set_up()


def test_the_libraries_outlive_the_python_that_installed_them(machine):
    machine.set_up()
    machine.module.python_in(machine.root / ".venv").unlink()
    assert machine.set_up() == ["venv"] and (machine.root / NOTE).exists()


def test_windows_on_arm_is_told_which_python_to_install(machine, monkeypatch):
    monkeypatch.setattr(machine.module, "_suits", lambda python, imports="": False)
    monkeypatch.setattr(machine.module.sysconfig, "get_platform", lambda: "win-arm64")
    with pytest.raises(SystemExit, match=r"Windows installer \(64-bit\)"):
        machine.set_up()


@pytest.mark.parametrize(
    ("user", "answer", "first_word"), [(0, "", "env"), (1000, "\n", "sudo"), (1000, "n\n", None), (1000, "", None)]
)
def test_system_libraries_are_installed_as_root_or_after_asking_once(machine, monkeypatch, user, answer, first_word):
    machine.has_library = False
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    monkeypatch.setattr(
        "sys.stdin", SimpleNamespace(isatty=lambda: True, readline=io.StringIO(answer + answer).readline)
    )
    assert "pip" in machine.set_up()
    installs = [command[0] for command in machine.commands if "libportaudio2" in command]
    assert installs == ([first_word] if first_word else [])
    assert machine.set_up() == []


def test_an_unsuitable_python_hands_over_to_another_or_says_what_is_needed(machine, monkeypatch):
    monkeypatch.setattr(machine.module, "_suits", lambda python, imports="": python[-1] in ("python3.12", "-3.12"))
    machine.set_up()
    assert machine.commands[0][0] in ("python3.12", "py")
    monkeypatch.setattr(machine.module, "_suits", lambda python, imports="": False)
    with pytest.raises(SystemExit, match="from 3.10 to 3.14"):
        machine.set_up()
