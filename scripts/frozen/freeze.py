"""Runs in package.py's own environment, and leaves the game in WORK/game."""

import json
import shutil
import sys
from pathlib import Path

import licences
import pygame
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
    places = ["--distpath", str(frozen), "--workpath", str(work / "analysis")]
    run_pyinstaller([str(HERE / "flipper.spec"), "--noconfirm", "--clean", "--log-level", "WARN", *places])
    if sys.platform == "darwin":
        game.mkdir()
        (frozen / "Flipper.app").rename(game / "Flipper.app")
    else:
        (frozen / "flipper").rename(game)
    if sys.platform == "linux":  # where a program holds no icon of its own
        shutil.copy(work / "flipper.png", game)
    shutil.copy(HERE / "README.txt", game)
    sources = json.loads((work / "sources.json").read_text(encoding="utf-8"))
    licences.write(game / "licences", [Path(source) for source in sources])


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except FlipperError as error:
        sys.exit(str(error))
