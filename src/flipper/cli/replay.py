"""`flipper replay`: shows a recorded game, or judges it again."""

import argparse
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flipper.cli.common import load_models, print_verdict, warn

if TYPE_CHECKING:
    from flipper.events import Verdict
    from flipper.recording.reader import Recording


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recording", metavar="RECORDING", type=Path, help="its folder; of a folder of them, the newest")
    parser.add_argument("--rejudge", action="store_true", help="run each race through the pipeline again")
    parser.add_argument("--profile", metavar="P.toml", type=Path, help="judge again with this profile instead")
    parser.add_argument("--json", action="store_true", help="open no window; print a line of JSON for each verdict")


def run(options: argparse.Namespace) -> int:
    from flipper.recording.agreement import agreement_with
    from flipper.recording.reader import read_recording

    recording = read_recording(options.recording)
    if recording.path not in (options.recording, options.recording.parent):
        warn(f"Taking the newest recording there, {recording.path.name}.")
    judged_again = options.rejudge or options.profile is not None
    if judged_again:
        verdicts = _rejudge(recording, options.profile, options.json)
    else:
        verdicts = list(recording.verdicts.values())
        for verdict in verdicts:
            print_verdict(verdict, options.json)
    agreed = agreement_with(recording, verdicts)
    result = recording.as_json() | {"agreement": asdict(agreed)}
    changed = [new.round for new in verdicts if _differs(new, recording.verdicts[new.round])]
    names = [player.name for player in recording.profile.players]
    print_result(names, result | ({"changed": changed} if judged_again else {}), options.json)
    if not options.json:
        if judged_again:
            print(f"{len(changed)} of {len(verdicts)} verdicts would change.")
        print(agreed.words(), flush=True)
    if not (options.json or judged_again):
        from flipper.ui.launch import live_app
        from flipper.ui.menus.replay import ReplayScreen

        with live_app() as app:
            app.push(ReplayScreen(app, recording.path))
            app.run()
    return 0


def print_result(names: Sequence[str], result: Mapping[str, Any], as_json: bool) -> None:
    champions = " and ".join(names[seat] for seat in result["champions"])
    cards = ", ".join(f"{name} {count}" for name, count in zip(names, result["cards"], strict=True))
    words = f"Champion: {champions}." if champions else "The game was not finished."
    print(json.dumps(result) if as_json else f"{words} Cards: {cards}.", flush=True)


def _rejudge(recording: "Recording", profile_path: Path | None, as_json: bool) -> "list[Verdict]":
    from flipper.formats.profile_file import load_profile
    from flipper.recording.rejudging import rejudge

    profile = recording.profile if profile_path is None else load_profile(profile_path)
    verdicts = []
    for new in rejudge(recording, profile, load_models() if recording.sight else None):
        verdicts.append(new)
        old = recording.verdicts[new.round]
        if as_json:
            print(json.dumps(new.as_json() | {"was": {"winner": old.winner, "why": old.why}}), flush=True)
            continue
        print_verdict(new, as_json)
        if _differs(new, old):
            was = {"photo_finish": "too close to call", "nobody": "nobody"}.get(old.why, f"seat {old.winner}")
            print(f"  changed: it was {was}")
    if lost := sorted(set(recording.verdicts) - {verdict.round for verdict in verdicts}):
        warn(f"Not judged again, since the film is cut off or missing: round {', '.join(map(str, lost))}.")
    return verdicts


def _differs(new: "Verdict", old: "Verdict") -> bool:
    return (new.winner, new.why, new.call) != (old.winner, old.why, old.call)
