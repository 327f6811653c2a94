"""What the features are timed on, made by the simulated family. Each has a usual size, and `times` that."""

import json
import shutil
import sys
import tempfile
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import product
from pathlib import Path

import av
import numpy as np

from flipper.events import ACTIONS
from flipper.formats.profile_file import save_profile
from flipper.journal.journal import Journal
from flipper.journal.migration import add_records
from flipper.journal.records import GamePlayed, PersonRecord, Records, Times
from flipper.people.family_folder import FamilyFolder
from flipper.profile import Profile
from flipper.recording import films, folders
from flipper.runtime import headless
from flipper.settings.settings import Settings
from flipper.simulator.acts import reaction_s
from flipper.simulator.cast import Demo
from flipper.simulator.family import Family
from flipper.warmup.plans import warm_up_plan

SEATS, PICTURE, FPS = 4, (1280, 720), 30
RACES, RACE_EVERY_S = 5, 4.0
QUIET_S = PROMPT_S = 2.0
PARTY_S = 30.0
GAMES, GUESTS, RECORDINGS, FILMS = 100, 3, 5, 1
FILM_S, FILM_SIZE, FILM_FPS = 12.0, (960, 540), 25


def races(folder: Path, times: int, seed: int) -> None:
    """Four players at one laptop, and the profile of their warm-up."""
    length_s, reveals_s = RACES * RACE_EVERY_S, [1.5 + RACE_EVERY_S * race for race in range(RACES)]
    needs = [ACTIONS[race % len(ACTIONS)] for race in range(RACES)]
    if times == 1:
        family, rng = Family(SEATS, seed, size=PICTURE, fps=FPS), np.random.default_rng(seed)
        for (reveal_s, need), seat in product(zip(reveals_s, needs, strict=True), range(SEATS)):
            family.do(reveal_s + reaction_s(rng), seat, need)
        family.film(folder / "races.mkv", length_s)
    else:
        _repeat(_usual("races", folder, seed) / "races.mkv", folder / "races.mkv", times, length_s)
    rounds = [
        {"reveal": start_s + reveal_s, "deadline": start_s + reveal_s + 2.4, "needs": [need]}
        for start_s in np.arange(times) * length_s
        for reveal_s, need in zip(reveals_s, needs, strict=True)
    ]
    (folder / "rounds.json").write_text(json.dumps({"version": 1, "seats": SEATS, "rounds": rounds}))
    save_profile(_warmed_up(Profile.plain(SEATS), Family(SEATS, seed, size=None)), folder / "profile.toml")


def takes(folder: Path, times: int, seed: int) -> None:
    """A warm-up in which four players do each action once."""
    turns = [(QUIET_S + PROMPT_S * turn, *who) for turn, who in enumerate(product(ACTIONS, range(SEATS)))]
    length_s = QUIET_S + PROMPT_S * (len(turns) + 1)
    if times == 1:
        family = Family(SEATS, seed, size=PICTURE, fps=FPS)
        for start_s, action, seat in turns:
            family.do(start_s + 0.6, seat, action)
        family.film(folder / "takes.mkv", length_s)
    else:
        _repeat(_usual("takes", folder, seed) / "takes.mkv", folder / "takes.mkv", times, length_s)
    prompts = [
        {"seat": seat, "action": action, "start": lap_s + start_s, "end": lap_s + start_s + PROMPT_S}
        for lap_s in np.arange(times) * length_s
        for start_s, action, seat in turns
    ]
    (folder / "script.json").write_text(json.dumps({"version": 1, "seats": SEATS, "prompts": prompts}))


@dataclass(frozen=True)
class _Party(Demo):
    party_s: float = PARTY_S

    def settings(self, warmed_up: Profile) -> Settings:
        settings = super().settings(warmed_up)
        return replace(settings, durations=replace(settings.durations, party_s=self.party_s))


def recording(folder: Path, times: int, seed: int) -> None:
    """A filmed game of the demo's family, who have a microphone each and are judged by ear."""
    party = _Party(seed=seed, sight=False, party_s=PARTY_S * times)
    profile = _warmed_up(party.profile, party.family())
    for _ in headless.play(party, Family(len(party.names), seed, rig="mics", at_home=True), profile, None, folder):
        pass


def home(folder: Path, times: int, seed: int) -> None:
    """What the demo's family has kept: their own files and their guests', their games, recordings and films."""
    demo, rng = Demo(seed=seed), np.random.default_rng(seed)
    table = _warmed_up(demo.profile, Family(len(demo.names), seed, size=None, rig="stereo"))
    family = FamilyFolder(folder / "calibration")
    for guest in range(GUESTS * times):
        family.save(replace(table, players=(replace(table.players[0], name=f"Guest {guest}"),)))
    family.save(table)

    def played(game: int) -> GamePlayed:
        times_s = {action: Times(*sorted(rng.uniform(0.5, 1.2, 2).tolist()), 5) for action in ACTIONS}
        return GamePlayed(str(game), date(2026, 1, 1) + timedelta(game), "birds", True, game % 3 == 0, 9, times_s)

    with Journal(family.folder / "journal.sqlite3").database.writing() as db:
        people = (PersonRecord(name, tuple(map(played, range(GAMES * times)))) for name in demo.names)
        add_records(db, Records(tuple(people)))

    game, shelf = folders.find(_usual("recording", folder, seed)), folder / "recordings"
    days = [f"{date(2026, 1, 1) + timedelta(day)}_19-00-00" for day in range(RECORDINGS * times)]
    for day in days:
        shutil.copytree(game, shelf / day)
    saved = [shelf / f"{films.PREFIX}{day}.mp4" for day in days[: FILMS * times]]
    Family(len(demo.names), seed, size=FILM_SIZE, fps=FILM_FPS, at_home=True).film(saved[0], FILM_S)
    plate = films.Plate(0.0, FILM_S / 3, (300, 450, 360, 70))
    for film in saved:
        if not film.exists():
            shutil.copy(saved[0], film)
        films.save_cast(film, films.Cast(tuple(films.Filmed(name, plates=(plate,)) for name in demo.names)))


def _warmed_up(plain: Profile, family: Family) -> Profile:
    return headless.warm_up(plain, warm_up_plan(plain), family, None)


def _repeat(film: Path, into: Path, times: int, length_s: float) -> None:
    with av.open(film) as old, av.open(into, "w") as new:
        streams = [new.add_stream_from_template(stream) for stream in old.streams]
        for lap in range(times):
            with av.open(film) as again:
                for packet in (packet for packet in again.demux() if packet.pts is not None):
                    packet.pts = packet.dts = packet.pts + round(lap * length_s / packet.time_base)
                    packet.stream = streams[packet.stream.index]
                    new.mux(packet)


def _usual(name: str, beside: Path, seed: int) -> Path:
    if not (folder := beside.with_name(f"{name}-1")).exists():
        build(name, 1, seed, folder)
    return folder


def build(name: str, times: int, seed: int, folder: Path) -> None:
    """The folder is there only once it is whole."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=folder.parent))
    {"races": races, "takes": takes, "recording": recording, "home": home}[name](scratch, times, seed)
    scratch.rename(folder)


if __name__ == "__main__":
    build(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
