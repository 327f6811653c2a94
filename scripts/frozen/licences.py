"""Gathers the licence of everything that went into the downloadable game."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from notices import BUNDLERS, LICENCE_TEXTS, is_bundled, notice_for

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
NOTICE_NAME = re.compile(r"(?!.*\.(py|pyc|pyi|html)$).*(LICEN[CS]E|COPYING|NOTICE|LGPL)", re.IGNORECASE)
GPL_3 = re.compile(r"GNU GENERAL PUBLIC LICENSE\s+Version 3")


@dataclass(frozen=True)
class Part:
    name: str
    version: str
    terms: str
    notices: Sequence[Path]


def write(folder: Path, sources: Sequence[Path], gathered: Path) -> None:
    """`sources` are the files that the packager took, and `gathered` is the folder of notices.py."""
    bundled = {file.name: notice_for(file, gathered) for file in _bundled(sources)}
    found = [*sorted(set(filter(None, bundled.values()))), *(gathered / LICENCE_TEXTS.name).glob("*")]
    parts = [_flipper(), _python(), *_libraries(sources), *_debian_packages(sources)]
    parts.append(Part("bundled", "", "what PyAV, pygame-ce and OpenCV bring: see its folder", found))
    lacking = ""
    if names := sorted(name for name, notice in bundled.items() if notice is None):
        lacking = "".join(f"  {name}\n" for name in names)
        lacking = f"\nNo notice was gathered for these. Add each one's before you hand the package on:\n\n{lacking}"
        print(lacking, file=sys.stderr)
    gpl = "fetch it from https://www.gnu.org/licenses/gpl-3.0.txt"
    for part in parts:
        (folder / part.name).mkdir(parents=True, exist_ok=True)
        for notice in part.notices:
            copy = folder / part.name / notice.name
            while copy.exists():
                copy = copy.with_name(f"{notice.parent.name}-{copy.name}")
            shutil.copyfile(notice, copy)
            if GPL_3.search(copy.read_text(encoding="utf-8", errors="replace")):
                gpl = f"it is in {copy.relative_to(folder).as_posix()}"
    lines = "\n".join(f"  {part.name:24} {part.version:18} {part.terms}" for part in parts)
    summary = (HERE / "licences.txt").read_text(encoding="utf-8").format(parts=lines, gpl=gpl) + lacking
    (folder / "README.txt").write_text(summary, encoding="utf-8")


def _flipper() -> Part:
    credits = [*(ROOT / "models").glob("*.md"), *(ROOT / "src").rglob("CREDITS.md"), ROOT / "bench/corpus/sounds.csv"]
    return Part("flipper", metadata.version("flipper-dealer"), "MIT", [ROOT / "LICENSE", *credits])


def _python() -> Part:
    places = (Path(sys.base_prefix), Path(sysconfig.get_path("stdlib")))
    return Part("python", platform.python_version(), "PSF-2.0", [p for each in places for p in each.glob("LICENSE*")])


def _libraries(sources: Sequence[Path]) -> Iterator[Part]:
    taken = set(sources)
    for library in sorted(metadata.distributions(), key=lambda library: library.name.lower()):
        files = [Path(str(file.locate())) for file in library.files or ()]
        if library.name == "flipper-dealer" or (library.name != "pyinstaller" and taken.isdisjoint(files)):
            continue
        notices = [file for file in files if NOTICE_NAME.match(file.name)]
        described = [file for file in files if file.name == "METADATA"]  # names the authors, and where the source is
        yield Part(library.name, library.version, _terms(library), [*notices, *described])


def _bundled(sources: Sequence[Path]) -> set[Path]:
    libraries = [library for library in metadata.distributions() if library.name in BUNDLERS]
    files = {Path(str(file.locate())) for library in libraries for file in library.files or ()}
    return set(filter(is_bundled, files.intersection(sources)))


def _terms(library: metadata.Distribution) -> str:
    def stated(key: str) -> list[str]:
        return library.metadata.get_all(key) or []

    classes = [each.rpartition(" :: ")[2] for each in stated("Classifier") if each.startswith("License ::")]
    short = [each for each in stated("License") if len(each) < 60]
    return ", ".join(stated("License-Expression") or short or classes) or "see its folder"


def _debian_packages(sources: Sequence[Path]) -> Iterator[Part]:
    """On Linux the packager takes PortAudio and a few more from the system."""
    names = [path.name for path in sources if path.as_posix().startswith(("/lib", "/usr/lib")) and ".so." in path.name]
    if not names:
        return
    if not shutil.which("dpkg-query"):
        print(f"Add the licences of this system's {', '.join(names)} by hand.", file=sys.stderr)
        return
    search = ["dpkg-query", "--search", *(f"*/{name}" for name in names)]
    found = subprocess.run(search, capture_output=True, text=True, check=False).stdout
    for package in sorted({line.partition(": ")[0] for line in found.splitlines()}):
        name = package.partition(":")[0]
        version = subprocess.check_output(["dpkg-query", "--show", "--showformat=${Version}", package], text=True)
        yield Part(name, version, "see its folder", list(Path("/usr/share/doc", name).glob("copyright")))
