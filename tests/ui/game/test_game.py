"""Games by keys, through the real screens, table and engine."""

from dataclasses import replace
from itertools import combinations

import pygame
import pytest
from support.window import Devices, labels, says, tap, written

from flipper.devices.status import DeviceStatus, Status
from flipper.events import ACTIONS, CLAP, FLIP_FLAP
from flipper.recording import folders
from flipper.screenshots.director import Director
from flipper.settings.options import USUAL_KEYS
from flipper.settings.settings import Durations, Settings
from flipper.table.happenings import RaceOpened
from flipper.ui.evening import Evening
from flipper.ui.game import centre, hints, places
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.canvas import Canvas


def begin(app, seats=3, **settings):
    director = Director(app, seats, Settings(**settings))
    app.click("Play")
    tap(app, pygame.K_RETURN)
    return director


def do(app, seat, actions):
    for action in actions:
        tap(app, USUAL_KEYS[seat][ACTIONS.index(action)])
        app.run_for(0.15)


def cards(director):
    return [seat.cards for seat in director.view.seats]


def test_all_cards_become_readable_in_one_frame_whose_time_is_the_reveal(app, monkeypatch):
    director = begin(app, 4)
    flip = director.next_race()
    do(app, 0, flip.needs)
    director.wait(lambda view: view.phase == "flip" and view.flip.number > flip.number and view.flip.needs)
    flip, drawn, opened, on_event = director.view.flip, [], [], app.screen.on_event
    monkeypatch.setattr(Canvas, "card", lambda canvas, face, box: drawn.append(face))
    monkeypatch.setattr(app.screen, "on_event", lambda event: opened.append(event) or on_event(event))
    while not (faces := {face for face in drawn if face != "back"}):
        app.step(0.13)  # a slow computer
    shown_s = app.runtime.now_s
    app.step()
    assert faces == {card.face for card in flip.cards}
    assert flip.reveal_s < shown_s < flip.reveal_s + 0.13
    assert [event.race.reveal_s for event in opened if isinstance(event, RaceOpened)][-1] == shown_s


def test_seats_stand_as_in_a_mirror(app):
    begin(app)
    across = {text: box.x for text, box in written(app)}
    assert across["Jack"] < across["Jill"] < across["Dad"]


def test_a_result_shows_the_time_the_margin_and_why_the_others_lost(app):
    director = begin(app, hands_only=True)
    while len((flip := director.next_race()).needs) > 1:
        pass
    tap(app, USUAL_KEYS[0][ACTIONS.index(flip.needs[0])])
    app.run_until(lambda: says(app, "too early"), 0.6)
    app.run_for(0.2)
    for seat in (1, 2):
        director.press(seat, *flip.needs)
        app.step(0.1)
    director.wait(lambda view: view.award, 0.5)
    assert director.view.award.seat == 1
    for words in ("too early", "first by 0.10 s", "0.10 s slower", f"{director.view.award.time_s:.2f} s"):
        assert says(app, words)


def test_the_table_picks_at_a_photo_finish_by_the_number_under_a_picture(app):
    director = begin(app, we_decide=True)
    flip = director.next_race()
    app.run_for(0.4)
    for action in flip.needs:
        tap(app, *(USUAL_KEYS[seat][ACTIONS.index(action)] for seat in (0, 2)))
        app.run_for(0.2)
    director.wait(lambda view: view.phase != "flip")
    assert labels(app)[:2] == ["Jack was first", "Dad was first"]
    tap(app, "2")
    assert (director.view.award.seat, director.view.award.how) == (0, "picked")


def test_the_last_award_can_be_given_to_another_or_taken_back(app):
    director = begin(app)
    director.win(0)
    pile, before = director.view.award.cards, cards(director)
    tap(app, "space")
    app.click("Last pile")
    assert says(app, "The last pile") and says(app, f"took {pile} cards") and says(app, "Slow motion")
    assert [label for label in labels(app) if "Give" in label] == ["Give them to Jack", "Give them to Jill"]
    app.click("Give them to Jack")
    assert cards(director) == [before[0] - pile, before[1], before[2] + pile]
    director.wait(lambda view: view.phase == "paused")
    app.click("Play on")
    director.win(1)
    pile, before = director.view.award.cards, cards(director)
    tap(app, pygame.K_BACKSPACE)
    assert cards(director)[1] == before[1] - pile


def test_a_fault_in_the_engine_loses_no_pile_and_the_menu_offers_to_go_on(app):
    app.evening.remember()
    director = begin(app)
    director.win(2)
    before = cards(director)
    app.runtime.inner.activity.table.engine.push = lambda item: 1 / 0
    app.run_for(0.2)
    assert isinstance(app.screen, MenuScreen) and says(app, "Something went wrong")
    app.click("Go on with Birds, Bugs and Beans")
    assert (director.view.phase, cards(director)) == ("paused", before)


def test_an_unplugged_device_pauses_the_game_until_it_is_back(app):
    director = begin(app)
    director.next_race()
    devices = Devices(app)
    devices.status = Status(DeviceStatus("unplugged", words="The camera is unplugged."))
    app.run_for(0.2)
    assert director.view.phase == "paused" and says(app, "The camera is unplugged.")
    devices.status = Status()
    director.win(0)
    assert director.view.award.seat == 0


def test_a_player_who_keeps_losing_is_offered_handicaps_which_then_show_on_the_seat(app):
    director = begin(app, 2, durations=Durations(plain_flip_s=0.2, result_s=0.5, most_wait_s=0.6))
    while director.view.struggling is None:
        director.win(0)
    tap(app, pygame.K_ESCAPE)
    app.click("Give Jill a head start")
    app.click("Play on")
    director.win(0)
    assert says(app, "+0.08 s")


def test_the_scoreboard_outlasts_a_visit_to_the_menu(app):
    director = begin(app)
    director.win(1)
    app.pop()
    app.click("New game")
    app.click("Yes, start")
    assert [score.piles for score in director.view.scoreboard] == [0, 1, 0]


def test_nothing_is_recorded_until_it_is_asked_for_and_then_a_light_shows(app):
    director = begin(app)
    director.win(0)
    assert not says(app, "Recording") and not folders.listing(folders.recordings_folder())
    tap(app, "space")
    for label in ("Options", "Recording", "Record our games", "Done", "Play on"):
        app.click(label)
    director.win(0)
    assert says(app, "Recording")
    tap(app, "space")
    assert director.view.phase == "paused" and not says(app, "Recording")
    app.pop()
    for label in ("Options", "Recording", "Delete them all"):
        app.click(label)
    assert len(folders.listing(folders.recordings_folder())) == 1
    app.click("Yes, delete them all")
    assert not folders.listing(folders.recordings_folder())


def test_a_wild_card_is_announced_and_has_a_key(app):
    director = begin(app, 6, wilds={"cobra": "hiss"}, durations=Durations(plain_flip_s=0.2, race_s=0.8))
    app.step()
    assert says(app, "Wild: Hiss!")
    while "hiss" not in (flip := director.next_race()).needs:
        pass
    app.run_for(0.2)
    tap(app, USUAL_KEYS[3][-1])
    do(app, 3, [action for action in flip.needs if action != "hiss"])
    director.wait(lambda view: view.phase != "flip")
    assert director.view.award.seat == 3


def test_a_caller_shows_cards_by_typing_their_numbers_while_the_faces_hide(app, monkeypatch):
    director = begin(app, 4, game="flip-flap-flop", prove_it=True, durations=Durations(open_round_s=1))
    while len(director.view.centre) < 20:
        director.next_race()
    laid = director.view.centre
    pair = next((a, b) for a, b in combinations(laid, 2) if a.face == b.face and a.number < 3 and b.number > 9)
    app.run_for(0.6)
    do(app, 2, [CLAP])
    director.wait(lambda view: view.choice)
    figures = []
    monkeypatch.setattr(Canvas, "figure", lambda canvas, face, box: figures.append(face))
    tap(app, str(pair[0].number))
    assert not any(card.chosen for card in director.view.centre)  # it may be the first of two digits
    app.run_for(1)
    assert not any(face.startswith("face_") for face in figures)
    tap(app, *str(pair[1].number))
    app.step()
    assert (director.view.judged.result, cards(director)) == ("right", [0, 0, 2, 0])


@pytest.mark.parametrize("count", range(2, 49))
def test_the_centre_stays_readable(count):
    boxes = centre.grid(count)
    rects = [pygame.FRect(box) for box in boxes]
    assert len(boxes) == count and all(map(pygame.FRect(places.CENTRE).inflate(1, 1).contains, rects))
    assert not any(one.colliderect(other) for one, other in combinations(rects, 2))
    assert min(boxes[0].w, boxes[0].h) >= 100


def test_cards_keep_their_places_for_as_long_as_they_fit():
    layouts = [centre.places_for(count) for count in range(49)]
    assert all(len(boxes) >= count for count, boxes in enumerate(layouts))
    assert [count for count in range(1, 49) if layouts[count] != layouts[count - 1]] == [13, 25]


@pytest.mark.parametrize(
    ("real", "bean"), [("cockroach", "bean_cockroach"), ("fly", "bean_fly"), ("bird_red", "bean_bird")]
)
def test_a_bean_in_costume_is_hinted_as_a_bean(app, real, bean):
    def hint(face):
        canvas = Canvas(pygame.Surface((400, 225)))
        hints.draw_hint(canvas, face, {}, Box(0, 0, 400, hints.HEIGHT))
        return pygame.image.tobytes(canvas.surface, "RGB")

    assert hint("bean") == hint(bean) and len({hint(face) for face in (real, "bean", "lion")}) == 3


def test_hints_show_from_the_reveal_until_everybody_has_finished_a_game(app):
    app.evening.remember()
    director = begin(app, hands_only=True, durations=Durations(party_s=0.1))
    for hinted in (True, False):
        director.wait(lambda view: view.phase == "flip" and view.flip.needs)
        assert not (says(app, "Slap!") or says(app, "Clap!"))
        flip = director.next_race()
        assert says(app, f"{flip.needs[0].capitalize()}!") == hinted
        app.run_for(0.4)
        director.press(0, *flip.needs)
        director.wait(lambda view: view.over)
        app.click("The awards")
        app.run_for(4.1)
        app.click("Play again")


def test_a_little_one_gets_a_hint_only_when_nobody_has_finished_for_a_while(app):
    director = Director(app, 2, Settings(hands_only=True))
    director.set_ages("little", "little")
    for label in ("Play", "Start!"):
        app.click(label)
    hint = f"{director.next_race().needs[0].capitalize()}!"
    app.run_for(1)
    assert not says(app, hint)
    app.run_for(0.3)
    assert says(app, hint)


@pytest.mark.parametrize(("answer", "wait_s"), [("No, first is first", 0), ("Yes, a head start", 0.35)])
def test_a_head_start_is_offered_once_when_ages_differ(app, answer, wait_s):
    director = Director(app, 2, Settings())
    director.set_ages("grown_up", "little")
    for label in ("Play", answer, "Menu", "Play", "Start!"):
        app.click(label)
    assert [seat.handicap_s for seat in director.view.seats] == [wait_s, 0]


def test_a_pair_that_is_won_lies_side_by_side_before_its_owner_and_the_other_cards_stay_put(app):
    director, laying = begin(app, 4, game="flip-flap-flop", durations=Durations(open_round_s=1)), centre.Centre()
    while len(director.view.centre) < 12:
        director.next_race()
    before = laying.places(director.view)
    app.run_for(0.5)
    director.press(3, FLIP_FLAP)
    director.wait(lambda view: view.award)
    after, seat = laying.places(director.view), places.seat_boxes(4)[3]
    left, right = sorted(after.pop(number) for number in director.view.judged.numbers)
    assert seat.x < left.x < left.right == pytest.approx(right.x) and right.right < seat.right
    assert left.y > places.CENTRE.bottom and after.items() <= before.items()


@pytest.mark.parametrize("key", [pygame.K_PAGEDOWN, pygame.K_F5])
def test_a_remote_pauses_and_plays_on(app, key):
    director = begin(app)
    director.win(0)
    tap(app, key)
    assert director.view.phase == "paused"
    tap(app, pygame.K_F5)
    assert director.view.headline == "Get ready!"


def test_a_game_that_does_not_suit_the_players_says_why(app):
    Director(app, 5, replace(Settings(), game="flip-flap-flop"))
    assert "Play" not in labels(app) and says(app, "for 2 to 4 players")


def test_a_saved_game_keeps_its_scores_and_takes_the_house_rules_of_today(app):
    app.evening.remember()
    begin(app).win(1)
    app.quit()
    app.evening = Evening(app.runtime, app.say)
    app.evening.remember()
    director = Director(app, 3, Settings("practice", gentle=True))
    app.evening.options.change(handicaps_s={"Dad": 0.5})
    for label in ("Practise", "Menu", "Go on with Birds, Bugs and Beans"):
        app.click(label)
    assert [score.piles for score in director.view.scoreboard] == [0, 1, 0]
    assert director.view.settings.gentle and director.view.seats[0].handicap_s == 0.5


def test_a_new_game_asks_before_it_takes_the_place_of_a_saved_one(app):
    app.evening.remember()
    director = begin(app)
    director.win(1)
    before = cards(director)
    app.pop()
    app.click("New game")
    assert says(app, "Dad, Jill and Jack have not finished Birds, Bugs and Beans")
    tap(app, pygame.K_RETURN)
    app.click("Go on with Birds, Bugs and Beans")
    assert cards(director) == before


def test_quitting_asks_first_and_a_second_click_on_done_does_not_reach_it(app):
    Director(app, 2, Settings())
    app.click("Options")
    done = app.screen.controls.find("Done").box
    app.click("Done")
    assert not pygame.FRect(app.screen.controls.find("Quit").box).colliderect(done)
    for label in ("Quit", "No, play on", "Quit"):
        app.click(label)
    app.click("Yes, quit")
    assert not app.screens


def test_enter_starts_the_game_after_a_visit_to_the_options(app):
    director = Director(app, 2, Settings())
    for label in ("Play", "Options", "Done"):
        app.click(label)
    tap(app, pygame.K_RETURN)
    assert director.view.phase == "dealing"
