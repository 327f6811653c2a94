# What PyInstaller puts into the game. freeze.py runs it, and has made the icon and fetched the models.
import json
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import contents

from flipper import __version__
from flipper.system import why_no_sight

work = Path(DISTPATH).parent
sees = not why_no_sight()
found = Analysis(
    [str(Path(SPECPATH) / "start.py")],
    binaries=collect_dynamic_libs("mediapipe") if sees else [],
    datas=[
        *collect_data_files("flipper"),
        *copy_metadata("flipper-dealer"),
        *(each for name in contents.versioned() for each in copy_metadata(name)),
        *contents.typeface(),
        *([(str(work / "models"), "models")] if sees else []),
    ],
    hiddenimports=[
        *collect_submodules("flipper"),  # the commands are imported by name
        *collect_submodules("av", lambda name: "datasets" not in name),  # compiled modules hide their imports
        *collect_submodules("fontTools.unicodedata"),
        *(["mediapipe.tasks.c"] if sees else []),
        *(["AVFoundation", "CoreFoundation"] if sys.platform == "darwin" else []),
    ],
    excludes=contents.UNUSED_MODULES,
)
found.binaries, found.datas = contents.kept(found.binaries), contents.kept(found.datas)
sources = [source for _, source, kind in (*found.pure, *found.binaries, *found.datas) if source and kind != "SYMLINK"]
(work / "sources.json").write_text(json.dumps(sources), encoding="utf-8")

icon = None if sys.platform == "linux" else str(work / "flipper.png")
program = EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, name="flipper", console=False, icon=icon)
folder = COLLECT(program, found.binaries, found.datas, name="flipper")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Flipper.app",
        icon=icon,
        bundle_identifier="games.flipper.dealer",
        version=__version__,
        info_plist=contents.MACOS_DECLARATIONS,
    )
