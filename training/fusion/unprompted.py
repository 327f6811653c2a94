"""Scores a whole table with any deck, from tapes of the senses. It is told of no round, and must find each race."""

import argparse
import json

from bench.family.scripts import Json
from bench.tracks import score
from flipper.engine import Engine
from flipper.events import Verdict
from flipper.games.table import Table
from flipper.settings.settings import Settings
from flipper.table.commands import Pick, Start
from training.fusion.tapes import Scene, add_scene_options, scenes_from


def rulings_on(scene: Scene) -> list[Verdict]:
    """The dealer is deaf while it speaks, as in play. A filmed family answers nothing, so a dispute is cut short."""
    settings = Settings("any-deck", gentle=scene.races[0].gentle, we_decide=True)
    table = Table(scene.profile, settings, lambda profile, **_: Engine(profile, *scene.senses()))
    events = table.command(Start())
    for item in scene.inputs():
        events += table.push(item)
        if table.view.picking and table.view.photo_finish:
            events += table.command(Pick(table.view.photo_finish.seats[0]))
    return [event for event in events if isinstance(event, Verdict) and event.why != "nobody"]


def paired(scene: Scene) -> list[tuple[Json, Json]]:
    """Each flip's first ruling with its truth. Any more count as rulings on flips with no special."""
    rulings, pairs = rulings_on(scene), []
    silence = Verdict(0, None, "nobody", 1.0, (), None, 0.0, needs=())
    ends_s = [*(race.reveal_s for race in scene.races[1:]), float("inf")]
    for race, end_s, truth in zip(scene.races, ends_s, scene.truths, strict=True):
        own = [one for one in rulings if race.reveal_s <= (one.finish_s or one.decided_at_s) < end_s] or [silence]
        pairs += [(own[0].as_json(), truth), *((more.as_json(), {"needs": []}) for more in own[1:])]
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_scene_options(parser)
    print(json.dumps(score.own_cards([pair for scene in scenes_from(parser.parse_args()) for pair in paired(scene)])))


if __name__ == "__main__":
    main()
