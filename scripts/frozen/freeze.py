"""Runs in package.py's own environment, and leaves the game in WORK/game."""

import json
import os
import shutil
import sys
import sysconfig
from pathlib import Path

import contents
import licences
import notices
import pygame
import slimming
from PyInstaller.__main__ import run as run_pyinstaller

from flipper.errors import FlipperError
from flipper.sight.models import SHA256, fetch_models, models_folder, progress_bar
from flipper.system import why_no_sight
from flipper.ui import art

HERE = Path(__file__).resolve().parent
ICON_PX = 1024


def draw_icon(path: Path) -> None:
    icon = pygame.Surface((ICON_PX, ICON_PX), pygame.SRCALPHA)
    tile = icon.get_rect().scale_by(0.82)  # the margin of macOS's icons
    pygame.draw.rect(icon, art.palette.ACCENT, tile, border_radius=tile.w * 22 // 100)
    bean = art.figure("bean", tile.w * 9 // 10)
    icon.blit(bean, bean.get_rect(center=tile.center))
    with path.open("wb") as file:
        pygame.image.save(icon, file, "png")


def gather_models(folder: Path) -> None:
    if why := why_no_sight():
        print(f"{why} This package will play by ear.", file=sys.stderr)
        return
    fetch_models(progress_bar)
    folder.mkdir()
    for name in SHA256:
        shutil.copy(models_folder() / name, folder)


def main(work: Path) -> None:
    game, frozen = work / "game", work / "frozen"
    for folder in (game, frozen, work / "models"):
        shutil.rmtree(folder, ignore_errors=True)
    draw_icon(work / "flipper.png")
    gather_models(work / "models")
    notices.gather(work / "notices")
    if sys.platform == "linux":
        slimming.replace_heavy_libraries(Path(sysconfig.get_path("platlib")))
    # Else a Mac's signature that fails is only a warning, and macOS calls the game damaged.
    os.environ.update(PYINSTALLER_STRICT_BUNDLE_CODESIGN_ERROR="1", PYINSTALLER_VERIFY_BUNDLE_SIGNATURE="1")
    places = ["--distpath", str(frozen), "--workpath", str(work / "analysis")]
    run_pyinstaller([str(HERE / "flipper.spec"), "--noconfirm", "--clean", "--log-level", "WARN", *places])
    if sys.platform == "darwin":
        game.mkdir()
        (frozen / "Flipper.app").rename(game / "Flipper.app")
    else:
        (frozen / "flipper").rename(game)
    if sys.platform == "linux":
        slimming.strip(game)
        shutil.copy(work / "flipper.png", game)  # there, a program holds no icon of its own
    shutil.copy(HERE / "README.txt", game)
    sources = [Path(source) for source in json.loads((work / "sources.json").read_text(encoding="utf-8"))]
    contents.check_one_sdl(sources)
    licences.write(game / "licences", sources, work / "notices")


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except FlipperError as error:
        sys.exit(str(error))
