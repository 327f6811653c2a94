"""Learning in play, from evidence that is given."""

import pytest

from flipper.events import Gap, Gesture, Race, Sound, Unseen, Verdict
from flipper.fusion.reliability import Record, record_of
from flipper.profile import Profile
from flipper.table.happenings import Awarded, Corrected, RaceOpened
from flipper.warmup.in_play import PlayLearner

UNSURE, SURELY_0 = (0.5, 0.5), (0.99, 0.01)


class Game:
    def __init__(self):
        self.evidence, self.number = [], 0
        self.learner = PlayLearner(Profile.plain(2), lambda start_s, end_s: self.evidence)

    def race(self, *evidence, winner=None):
        self.evidence, self.number = evidence, self.number + 1
        race = Race(self.number, 0.0, 3.0, ("clap",), (0, 1))
        verdict = Verdict(self.number, winner, "photo_finish" if winner is None else "first", 0.9, UNSURE, 0.6, 1.0)
        awards = [] if winner is None else [Awarded(1.0, self.number, winner, 4, "first")]
        return self.learner.note_events([RaceOpened(race), verdict, *awards])

    def rule(self, seat, how=None):
        event = Awarded(2.0, self.number, seat, 4, how) if how else Corrected(2.0, self.number, seat)
        return self.learner.note_events([event])

    @property
    def records(self):
        return [record_of(player, "clap") for player in self.learner.profile.players]


def clap(seat_chances=UNSURE, t=0.6):
    return Sound(t, 0.002, {"clap": 0.95}, {"clap": seat_chances})


def hands(seat):
    return Gesture(0.61, 0.02, seat, {"clap": 0.9})


def test_the_dealers_own_guess_teaches_nothing():
    game = Game()
    assert not game.race(clap((0.9, 0.1)), winner=0)
    assert game.records == [Record(), Record()]


def test_a_clap_that_was_seen_teaches_the_ear_and_not_the_eye():
    game = Game()
    assert game.race(clap(), hands(1), winner=1)
    assert (game.records[0], game.records[1].voice.trials, game.records[1].seen.trials) == (Record(), 1, 0)


def test_a_clap_that_the_ear_is_sure_of_shows_that_the_camera_missed_it():
    game = Game()
    game.race(clap(SURELY_0), winner=0)
    record = game.records[0]
    assert (record.seen.hits, record.seen.trials, record.voice.trials) == (0, 1, 0)


@pytest.mark.parametrize(
    "more",
    [clap(t=0.66), Unseen(0.0, 1.0, 0), Gap(0.1, 0.2), hands(0)],
    ids=["another clap", "a hidden rival", "lost sound", "two moved"],
)
def test_a_clap_that_did_not_plainly_stand_alone_teaches_nothing(more):
    assert not Game().race(clap(), hands(1), more, winner=1)


@pytest.mark.parametrize("how", ["picked", "overruled"])
def test_the_tables_ruling_teaches_and_an_undo_takes_the_lesson_back(how):
    game = Game()
    game.race(clap())
    assert game.rule(1, how)
    assert game.records[1].voice.trials == game.records[1].seen.trials == 1
    assert game.rule(None)
    assert game.records == [Record(), Record()]


def test_a_second_overrule_moves_the_lesson():
    game = Game()
    game.race(clap(), winner=0)
    game.rule(1)
    game.rule(0)
    assert (game.records[0].voice.trials, game.records[1]) == (1, Record())


def test_an_overrule_against_what_the_camera_plainly_saw_teaches_nothing():
    game = Game()
    game.race(clap(), hands(0), winner=0)
    game.rule(1)
    assert game.records == [Record(), Record()]


def test_an_undo_takes_back_only_its_own_race():
    game = Game()
    game.race(clap(), hands(0), winner=0)
    game.race(clap(), hands(1), winner=1)
    game.rule(None)
    assert (game.records[0].voice.trials, game.records[1]) == (1, Record())
