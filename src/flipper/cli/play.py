"""`flipper`: the game."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flipper.ui.app import App


def add_device_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--camera", help='a number, part of a name, a video file, a URL, or "none"')
    parser.add_argument(
        "--mic",
        action="append",
        default=[],
        help='a number, part of a name, or "none"; give it once for each microphone',
    )
    parser.add_argument("--table-camera", metavar="CAMERA", help="a second camera, which reads the printed deck")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_device_arguments(parser)
    parser.add_argument("--profile", type=Path, metavar="P.toml", help="play with this profile, not the usual one")
    parser.add_argument(
        "--full-screen",
        action=argparse.BooleanOptionalAction,
        help="fill the screen, or not, this once; F11 changes it in the game, and is remembered",
    )


def run(options: argparse.Namespace) -> int:
    return play(options)


def play(options: argparse.Namespace, then: "Callable[[App], object] | None" = None) -> int:
    from flipper.ui.launch import launch

    launch(
        camera=options.camera,
        microphones=options.mic,
        table_camera=options.table_camera,
        profile_path=options.profile,
        full_screen=options.full_screen,
        then=then,
    )
    return 0
