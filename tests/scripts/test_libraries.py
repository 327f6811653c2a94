"""The package's wheels are installed without their requirements, so nothing else would notice one that is left out."""

import ast
import platform
import sys
from importlib import metadata
from pathlib import Path

import pytest
import tomlkit
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from flipper import system

ROOT = Path(__file__).parents[2]
PROJECT = tomlkit.parse((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
LINES = (ROOT / "scripts/frozen/libraries.txt").read_text(encoding="utf-8").splitlines()
PACKAGE = [line for line in LINES if line and not line.startswith("#")]
IN_THE_PACKAGE = {"opencv-contrib-python": "opencv-python-headless"}
COMPUTERS = [
    ("win32", "AMD64"),
    ("win32", "ARM64"),  # what the x64 Python reports on such a computer
    ("darwin", "arm64"),
    ("darwin", "x86_64"),
    ("linux", "x86_64"),
    ("linux", "aarch64"),
]


def wanted_on(computer, lines):
    name = {"win32": "Windows"}.get(computer[0], computer[0].title())
    traits = {"sys_platform": computer[0], "platform_machine": computer[1], "platform_system": name}
    traits |= {"python_version": "3.12", "python_full_version": "3.12.0", "extra": ""}
    found = [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(traits)]
    return [(canonicalize_name(each.name), each.specifier) for each in found]


def requirements_of(name):
    try:
        return metadata.requires(name) or []
    except metadata.PackageNotFoundError:  # it is for another system, or for the packager
        return []


@pytest.mark.parametrize("computer", COMPUTERS)
def test_the_package_has_all_that_flipper_and_its_libraries_require(computer):
    pins = {name: str(specifier).removeprefix("==") for name, specifier in wanted_on(computer, PACKAGE)}
    assert not [name for name, version in pins.items() if not version[:1].isdigit()], "these are not pinned"
    assert sum(name.startswith("opencv") for name, _ in wanted_on(computer, PACKAGE)) == 1
    for name, specifier in wanted_on(computer, PROJECT):
        assert pins[IN_THE_PACKAGE.get(name, name)] in specifier, name
    for name, _ in wanted_on(computer, [line for pin in pins for line in requirements_of(pin)]):
        assert IN_THE_PACKAGE.get(name, name) in pins or name == "matplotlib"  # MediaPipe is given a blank for it


@pytest.mark.parametrize("computer", COMPUTERS)
def test_the_game_expects_mediapipe_just_where_it_is_installed(computer, monkeypatch):
    installed = ["mediapipe" in dict(wanted_on(computer, lines)) for lines in (PROJECT, PACKAGE)]
    monkeypatch.setattr(sys, "platform", computer[0])
    monkeypatch.setattr(platform, "machine", lambda: computer[1])
    assert installed == [system.has_mediapipe_wheel()] * 2


def libraries_imported_by(source):
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_the_game_imports_nothing_that_only_the_bench_or_the_checks_install():
    declared = {canonicalize_name(Requirement(line).name) for line in PROJECT}
    owners = metadata.packages_distributions()
    imported = {name for source in (ROOT / "src").rglob("*.py") for name in libraries_imported_by(source)}
    foreign = imported - {"flipper", "tomllib", *sys.stdlib_module_names, "typing_extensions"}  # that one for mypy only
    assert "numpy" in foreign
    assert not {name for name in foreign if declared.isdisjoint(map(canonicalize_name, owners.get(name, [name])))}
