"""Whole evenings, each played twice: unbroken, and with either process killed at random moments."""

import random
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.evening import Evening as Seated
from support.home import family_at_home, measured, traces_of

from flipper.events import FLIP_FLAP_FLOP, Deed, SeatResult
from flipper.formats.profile_file import save_profile
from flipper.games import table
from flipper.journal.journal import journal_path
from flipper.people import seating
from flipper.profile import Profile
from flipper.recording import folders
from flipper.recording.reader import read_recording
from flipper.rules.common import Game
from flipper.settings.settings import Durations
from flipper.table.commands import Configure, Overrule, Pause, Start, Undo

RECORDING = Path(__file__).parents[1] / "samples" / "recording-1"
NAMES = ("Jacinta", "Ηλίας", "Zoë O'Hara", "Grandad", "Женя", "Wilhelmina", "太郎さん", "Bartholomew")
LONG, TIME_UP = Durations(party_s=3600), Durations(party_s=0.1)


class Stacked:
    """Luck that does not depend on how much of it was used before, so that both evenings get the same cards."""

    def __init__(self, seed):
        self._seed = seed

    def __getattr__(self, name):
        return getattr(random.Random(self._seed), name)


@pytest.fixture(autouse=True)
def same_cards(monkeypatch):
    monkeypatch.setattr(table, "random", SimpleNamespace(Random=Stacked))
    monkeypatch.setattr(Game, "reshuffled", lambda game: game)


class Party:
    """The window's `Evening` and a real table, joined as the screens join them. `luck` decides all that people do."""

    def __init__(self, seed, *, mishaps):
        self.seed, self.luck = seed, random.Random(seed)
        self.fate = random.Random(-seed - 1) if mishaps else None
        self.window = family_at_home(measured(Profile.plain(3), *NAMES[:3]))
        self.window.options.choose(durations=LONG, auto_handicaps=bool(seed % 2))
        self.window.options.save()
        self.spare_names = list(NAMES[3:])
        self.cup, self.kills, self.seen, self.called_in = False, [], [], None

    @property
    def view(self):
        return self.table.view

    @property
    def profile(self):
        return self.window.players.profile

    @property
    def settings(self):
        return replace(self.window.settings, cup=self.cup)

    def lay(self, saved):
        begin = self.window.game_command(self.settings, saved)
        table = {"profile": begin.profile, "visit": begin.visit, "saved": begin.saved}
        self.table = Seated(seed=self.seed, step_s=0.4, **table, **vars(begin.settings))

    def maybe_kill(self, chance):
        """Nothing is closed or saved on the way out."""
        if not self.fate or self.fate.random() > chance:
            return
        if self.fate.random() < 0.5 and self.window.journal.waiting():
            self.kills.append("window")
            self.window = family_at_home()
            self.lay(self.window.saved_game())
        else:
            self.kills.append("runtime")
            self.lay(self.window.game_in_hand())

    def wait(self, done, starting="paused"):
        for _ in range(5000):
            if done():
                return
            if self.view.phase in ("ready", "paused", starting):
                self.table.do(Start())
            self.table.tick()
            self.maybe_kill(0.015)
        raise AssertionError(f"still {self.view.phase}: {self.view.headline}")

    def can_win(self):
        if not (self.table.racing and self.table.t >= self.view.flip.reveal_s + 1.2):
            return False
        faces = [card.face for card in self.view.centre]
        return not faces or (any(faces.count(face) >= 3 for face in faces) and self.round != self.called_in)

    @property
    def round(self):
        return self.view.game_id, sum(seat.stack for seat in self.view.seats)

    def race(self, *, last):
        flip, luck, self.called_in = self.view.flip, self.luck, self.round
        needs = (FLIP_FLAP_FLOP,) if self.view.centre else flip.needs
        times_s = dict(
            zip(flip.racers, luck.sample([0.64 + 0.04 * step for step in range(14)], len(flip.racers)), strict=True)
        )
        winner = min(times_s, key=times_s.get)
        seats = {
            seat: SeatResult(
                tuple(Deed(flip.reveal_s + time_s, seat, need) for need in needs), (), flip.reveal_s + time_s
            )
            for seat, time_s in times_s.items()
            if seat == winner or not self.view.centre
        }
        if last:
            self.table.do(Configure(replace(self.settings, durations=TIME_UP)))
        call = FLIP_FLAP_FLOP if self.view.centre else None
        self.table.verdict(winner, "first", seats=seats, finish_s=seats[winner].finish_s, call=call)
        self.table.do(Configure(self.settings))
        return winner, flip.racers

    def correct(self, winner, racers):
        roll, other = self.luck.random(), self.luck.choice([seat for seat in racers if seat != winner] or [winner])
        if roll < 0.15:
            self.table.do(Overrule(other))
        elif roll < 0.25 and not self.view.centre:
            self.table.do(Undo())
        elif roll < 0.4 and not self.window.game_in_hand().game.outcome:
            self.table.do(Pause())
            if len(self.view.disputables) > 1:
                self.table.do(Overrule(other, self.view.disputables[1].number))

    def change_players(self):
        """Somebody's name is mended, somebody comes, or somebody goes."""
        profile, luck = self.profile, self.luck
        seat, roll = luck.randrange(profile.seats), luck.random()
        away = [person for person in self.window.players.known() if person.name not in self.names]
        if roll < 0.35 and self.spare_names:
            profile = seating.with_player(profile, seat, replace(profile.players[seat], name=self.spare_names.pop()))
        elif profile.seats < 4 and (away or self.spare_names) and roll < 0.75:
            comer = away[0] if away else measured(Profile.plain(1), self.spare_names.pop()).players[0]
            profile = seating.with_player(seating.with_new_seat(profile, seat), seat, comer)
        elif profile.seats > 2:
            profile = seating.without(profile, seat)
        self.window.players.change(profile)
        self.window.players.save()

    @property
    def names(self):
        return [player.name for player in self.profile.players]

    def note(self):
        """All that the family can see of what lasts."""
        self.window.read_again()
        scores = sorted(
            (score.name, score.games, score.piles, round(score.fastest_s or 0, 6)) for score in self.view.scoreboard
        )
        assert scores == sorted((s.name, s.games, s.piles, round(s.fastest_s or 0, 6)) for s in self.window.scores)
        records = [
            (person.name, [(game.game, game.finished, game.won, game.piles, game.times) for game in person.games])
            for person in self.window.records.people
        ]
        handicaps_s = [round(seat.handicap_s, 6) for seat in self.view.seats]
        self.seen.append((scores, records, self.view.cup, self.view.badges, handicaps_s, self.table.cards))

    def game(self):
        self.record()
        piles, changed = self.luck.randint(3, 6), False
        for _ in range(40):
            self.wait(lambda: self.view.over or self.can_win())
            if self.view.over:
                break
            piles -= 1
            raced = self.race(last=piles <= 0)
            self.maybe_kill(0.3)
            self.correct(*raced)
            self.maybe_kill(0.3)
            if self.luck.random() < 0.15 and not changed and not self.window.game_in_hand().game.outcome:
                self.table.table.close()
                self.change_players()
                changed = True
                self.lay(self.window.game_in_hand())
        self.maybe_kill(0.7)
        self.note()

    def record(self):
        recording = folders.recordings_folder() / f"game-{len(self.seen)}"
        if self.profile.seats == 3:
            shutil.copytree(RECORDING, recording, ignore=shutil.ignore_patterns(folders.PROFILE))
            save_profile(self.profile, recording / folders.PROFILE)

    def evening(self):
        for cup in self.luck.sample((True, False, False), 3):
            self.cup = cup
            self.window.saved_game()
            self.lay(None)
            for _ in range(3 if self.cup else self.luck.randint(1, 2)):
                self.wait(lambda: self.view.phase not in ("over", "ready"), starting="over")
                self.game()
            self.table.table.close()
            self.change_players()
        return self


def played(monkeypatch, home, seed, *, mishaps):
    monkeypatch.setenv("FLIPPER_HOME", str(home))
    return Party(seed, mishaps=mishaps).evening()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_restarts_change_no_record_score_cup_or_award(seed, monkeypatch, tmp_path):
    unbroken = played(monkeypatch, tmp_path / "unbroken", seed, mishaps=False)
    broken = played(monkeypatch, tmp_path / "broken", seed, mishaps=True)
    assert min(broken.kills.count("window"), broken.kills.count("runtime")) >= 5
    assert any(cup and cup.winners for _, _, cup, *_ in unbroken.seen)
    for after_game, expected in zip(broken.seen, unbroken.seen, strict=True):
        assert after_game == expected
    assert broken.window.journal.agreement() == unbroken.window.journal.agreement()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4, 8))
def test_after_such_an_evening_no_byte_is_left_of_somebody_who_is_forgotten(seed, monkeypatch, tmp_path):
    party = played(monkeypatch, tmp_path, seed, mishaps=True)
    window, luck = party.window, party.luck
    party.lay(None)
    party.wait(party.can_win)
    party.race(last=False)  # so that they are in a saved game too
    party.table.table.close()
    person = luck.choice(party.profile.players)
    window.options.change(handicaps_s={person.name: 0.2}, key_players=frozenset({person.name}))
    window.options.save()
    others = [record for record in window.journal.records().people if record.name != person.name]
    assert journal_path() in traces_of(person) and len(traces_of(person)) >= 4

    window.forget(person, delete_appearances=bool(seed % 2))
    assert not traces_of(person)
    assert list(window.records.people) == others and person.name not in [score.name for score in window.scores]
    assert all(read_recording(kept.path).verdicts for kept in folders.listing(folders.recordings_folder()))
    known = {record.name for record in others} | {each.name for each in window.players.known()}
    for mended in set(NAMES) - known - {person.name, *party.spare_names}:
        assert not traces_of(replace(person, name=mended, learned={}))
    with window.journal.database.reading() as db:
        query = "SELECT count(*) FROM entry JOIN player USING (game) WHERE times_of = place AND person IS NULL"
        assert db.execute(query).fetchone() == (0,)

    party.lay(window.saved_game())
    party.wait(party.can_win)
    party.race(last=False)
    assert not traces_of(person)
