"""`flipper calibrate`: the warm-up, in the window or from a recording."""

import argparse
import json
from pathlib import Path

from flipper.cli import play
from flipper.cli.common import add_equal_columns, load_models, warn
from flipper.errors import BadInput
from flipper.words import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    play.add_arguments(parser)
    recorded = parser.add_argument_group("from a recording, with no window (give all three files)")
    recorded.add_argument("--from", dest="media", type=Path, metavar="MEDIA", help="a sound or video file")
    recorded.add_argument("--script", type=Path, metavar="S.json", help="who was asked for what, and when")
    recorded.add_argument("--out", type=Path, metavar="P.toml", help="the profile to write")
    recorded.add_argument("--json", action="store_true", help="print the forecast as a line of JSON")
    add_equal_columns(recorded)


def run(options: argparse.Namespace) -> int:
    given = {"--from": options.media, "--script": options.script, "--out": options.out}
    missing = [flag for flag, value in given.items() if value is None]
    if len(missing) == len(given) and not options.json:
        from flipper.ui.warmup.flow import begin

        return play.play(options, then=lambda app: begin(app, "sitting"))
    if missing:
        raise BadInput(f"A warm-up from a recording needs {listed(missing)}. See flipper calibrate --help.")
    _from_recording(
        options.media, options.script, options.out, as_json=options.json, equal_columns=options.equal_columns
    )
    return 0


def _from_recording(media: Path, script_path: Path, out: Path, *, as_json: bool, equal_columns: bool) -> None:
    from flipper.formats.profile_file import load_replaceable, save_profile
    from flipper.formats.script import read_script

    script = read_script(script_path)
    standing = load_replaceable(out)

    from flipper.devices.media import MediaFile
    from flipper.warmup.report import NO_CAMERA
    from flipper.warmup.script_host import calibrate_from, fresh_start

    with MediaFile(media) as source:
        models = load_models(warn) if source.has_picture else None
        if models is None and not source.has_sound:
            raise BadInput(f"{media} has no sound, and sight is not available. Use a recording with sound.")
        outcome = calibrate_from(
            source, script, models, fresh_start(script.seats, standing), equal_columns=equal_columns
        )
    if outcome.forecast is None or (card := outcome.card) is None:
        first = "".join(f" {notice}" for notice in outcome.notices[:1])
        raise BadInput(f"{media} has no good take for any prompt of {script_path}.{first} Check the script's times.")
    for notice in outcome.notices:
        warn(notice)
    # A lone microphone is not at fault, though it can do little. Its advice goes with the result.
    if card.hopeless and card.cure is not NO_CAMERA:
        cure = "" if card.advice in outcome.notices else f" {card.advice}"
        warn(f"I expect to award only {card.right_share:.0%} of races rightly.{cure}")
    save_profile(outcome.profile, out)
    if as_json:
        more = {"warnings": [flaw.key for flaw in outcome.flaws], "advice": card.hopeless and card.advice}
        print(json.dumps(outcome.forecast.as_json() | {name: value for name, value in more.items() if value}))
        return
    print(f"Learned from {outcome.takes} of {len(script.prompts)} prompts, and wrote {out}.")
    print(f"I expect to award {card.right_share:.0%} of races rightly. Most others will be too close.")
    if card.cure is NO_CAMERA:
        print(card.advice)
