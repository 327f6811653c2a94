"""After a game: the reel, a badge for everybody, and the cup."""

import numpy as np
import pytest
from support.evening import Evening, family

from flipper.events import FLIP_FLAP_FLOP, RASPBERRY, Deed, Frame, Lips, LockOut, SeatResult
from flipper.journal.journal import Visit
from flipper.rules.cards import COSTUMES
from flipper.settings.settings import Durations, Settings
from flipper.table.commands import Configure, Overrule, Pause, Undo
from flipper.ui.game.slow_motion import frame_at


class Filmed(Evening):
    """Each frame's shade tells its time."""

    def tick(self):
        super().tick()
        self.push(Frame(self.t, np.full((36, 64, 3), round(self.t * 10) % 256, np.uint8)))


def race(evening, times_s, fooled=None):
    """Each seat does all that is asked at its time after the reveal. One may fall for a costume."""
    flip = evening.next_race(after_s=max(times_s) + 0.3)
    seats = {
        seat: SeatResult(
            tuple(Deed(flip.reveal_s + time_s, seat, need) for need in flip.needs), (), flip.reveal_s + time_s
        )
        for seat, time_s in enumerate(times_s)
    }
    tricks = {COSTUMES[card.face] for card in flip.cards if card.face in COSTUMES} - set(flip.needs)
    if tricks and fooled is not None:
        lock_out = LockOut(flip.reveal_s + 0.5, flip.reveal_s + 1.25, fooled, min(tricks), "wrong_action")
        seats[fooled] = SeatResult(missing=flip.needs, lock_out=lock_out)
    winner = min((seat for seat in seats if seats[seat].finish_s), key=lambda seat: times_s[seat])
    evening.verdict(winner, "first", seats=seats, finish_s=seats[winner].finish_s)
    evening.wait(0.7)
    return flip


def end(evening, times_s=(0.7, 0.9, 1.1)):
    evening.do(Configure(Settings(durations=Durations(party_s=0.1))))
    while not evening.view.over:
        race(evening, times_s) if evening.racing else evening.tick()


def moments(evening):
    return {moment.kind: moment for moment in evening.view.reel}


def test_the_reel_has_the_closest_finish_and_the_fastest_reaction_with_their_own_pictures():
    evening = Filmed().start()
    race(evening, (0.6, 0.8, 0.9))
    closest = race(evening, (0.9, 0.72, 0.7))
    fastest = race(evening, (0.8, 0.45, 0.9))
    end(evening)
    for kind, flip, seats, figure in (("closest", closest, (2, 1), 0.02), ("fastest", fastest, (1,), 0.45)):
        moment = moments(evening)[kind]
        assert moment.seats == seats and moment.figure == pytest.approx(figure)
        frame = frame_at(moment.replay, flip.reveal_s + 0.6)
        assert (
            abs(frame.t - flip.reveal_s - 0.6) < 0.06
            and abs(int(frame.pixels[0, 0, 0]) - round(frame.t * 10) % 256) <= 1
        )


def test_the_best_toot_face_is_the_most_pursed():
    evening, toots = Filmed().start(), 0
    while toots < 2:
        flip = evening.next_race()
        toots += RASPBERRY in flip.needs
        pursed = (0.5, 0.4, 0.9) if toots < 2 else (0.8, 0.1, 0.1)
        evening.engine.found = [Lips(flip.reveal_s + 0.9, seat, pursed[seat], 1, 0) for seat in range(3)]
        race(evening, (0.6, 0.7, 0.8))
    evening.engine.found = []
    end(evening)
    assert moments(evening)["toot"].seats == (2,)


def test_an_overruled_race_is_in_no_reel_and_no_record_and_the_next_game_forgets_the_reel():
    evening = Filmed().start()
    race(evening, (0.6, 0.8, 0.9))
    race(evening, (0.3, 0.31, 0.9))
    evening.do(Overrule(1))
    end(evening)
    assert moments(evening)["fastest"].figure == pytest.approx(0.6)
    records = evening.journal.records()
    assert min(records.of("Jack").totals.best_s.values()) == 0.6 and records.of("Jill").totals.piles == 1
    end(evening.start(), (1.0, 1.2, 1.3))
    assert moments(evening)["fastest"].figure == pytest.approx(1.0)


def test_with_no_camera_there_is_no_reel():
    evening = Evening().start()
    end(evening)
    assert not evening.view.reel and len(evening.view.badges) == 3


def test_everybody_gets_a_badge_of_their_own_and_it_is_true():
    evening = Evening(4).start()
    for number in range(30):
        race(evening, (0.5, 1.4 - 0.02 * number, 1.5, 1.6), fooled=3)
    end(evening, (0.5, 0.8, 1.5, 1.6))
    titles = [badge.title for badge in evening.view.badges]
    assert titles[1:3] == ["Most improved", "Never fooled by a bean"] and len(set(titles)) == 4
    assert titles[0].startswith("Quickest") and titles[3] == "Cool head"


def test_a_player_who_did_nothing_is_not_praised_for_it():
    evening = Evening().start()
    for _ in range(12):
        race(evening, (0.5, 0.6))
    end(evening, (0.5, 0.6))
    assert evening.view.badges[2].title == "Good sport"


def play_game(evening, seat):
    evening.until("ready")
    evening.start()
    while not evening.view.over:
        faces = [card.face for card in evening.view.centre]
        if evening.racing and (not faces or any(faces.count(face) >= 3 for face in faces)):
            evening.win(seat, call=FLIP_FLAP_FLOP if faces else None)
        evening.start() if evening.view.phase == "paused" else evening.tick()
    return evening.view.settings.game, evening.view.settings.hands_only, dict(evening.view.wilds)


def cup(seats=3):
    return Evening(seats, cup=True, step_s=0.25, durations=Durations(party_s=10))


def test_a_cup_is_three_different_games_and_goes_to_the_most_points():
    evening = cup()
    games = [play_game(evening, 1), play_game(evening.start(), 2), play_game(evening.start(), 1)]
    assert games == [("birds", False, {}), ("flip-flap-flop", False, {}), ("birds", False, {"cobra": "hiss"})]
    assert evening.view.cup.winners == (1,) and evening.view.headline == "Jill wins the Cup!"
    assert evening.start().view.headline == "The Cup: game 1 of 3" and not evening.view.cup.games


def test_five_play_a_cup_with_slaps_and_claps_in_place_of_flip_flap_flop():
    evening = cup(5)
    play_game(evening, 0)
    assert play_game(evening.start(), 0) == ("birds", True, {})


def test_undoing_the_last_pile_takes_back_the_points():
    evening = cup()
    play_game(evening, 0)
    assert evening.view.cup.games[0][0] == 3 and not evening.do(Undo()).view.cup.games


def test_a_saved_cup_goes_on_with_its_points_and_its_other_games():
    evening = cup()
    play_game(evening, 1)
    points = evening.view.cup.games
    evening.start().start().wait(12)
    evening.do(Pause())
    again = Evening(profile=family(3), step_s=0.25, visit=Visit(evening.journal), saved=evening.journal.waiting())
    assert (again.view.settings.game, again.view.cup.games) == ("flip-flap-flop", points)
    while not again.view.over:
        again.start().tick()
    assert again.start().view.headline == "The Cup: game 3 of 3" and again.start().view.wilds
