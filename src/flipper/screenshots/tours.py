"""The ways through the screens, and the name of each shot on them."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from flipper.events import ACTIONS, FLIP_FLAP, RAISE_HAND, SLAP
from flipper.rules.cards import BIRDS_DECK
from flipper.runtime.loading import ModelLoader
from flipper.runtime.snapshot import ModelsState
from flipper.screenshots import doctor_tour, ending_tour, people_tour, warm_up_tour
from flipper.screenshots.director import MOST_WAIT_S, Director
from flipper.screenshots.stepping import SteppedApp
from flipper.settings.settings import Settings
from flipper.simulator.cast import BRISK
from flipper.simulator.family import Family
from flipper.simulator.own_cards import CardPlayers
from flipper.table.commands import Configure, DeviceFault, Pause, Start
from flipper.ui.dialogs.options import OptionsScreen
from flipper.ui.menus.menu import MenuScreen
from flipper.ui.menus.replay import ReplayScreen
from flipper.ui.menus.start import StartScreen
from flipper.ui.own_cards.deck import face_pixels

Shoot = Callable[[str], None]


def _starting(app: SteppedApp, shoot: Shoot) -> None:
    app.runtime.inner.loader = loader = ModelLoader()
    loader.state = ModelsState(loading=True, progress=0.5)
    app.push(StartScreen(app, app.quit, app.quit))
    app.step()
    shoot("start")
    loader.state = ModelsState(problem="The models for the camera could not be fetched.")
    app.step()
    shoot("start-no-devices")


def _warm_up(app: SteppedApp, shoot: Shoot) -> None:
    app.push(MenuScreen(app))
    warm_up_tour.tour(app, shoot)


def _birds(app: SteppedApp, shoot: Shoot) -> None:
    family = Family(3, app.evening.seed or 0, rig="stereo", at_home=True)
    director = Director(app, 3, Settings(durations=replace(BRISK, party_s=42, result_s=2.5, overlap_s=0)), family)
    shoot("menu")
    with tempfile.TemporaryDirectory() as scratch:
        app.evening.record_into = recording = Path(scratch) / "game"
        app.click("Play")
        app.run_for(1)
        shoot("birds-ready")
        app.click("Start!")
        app.run_for(0.8)
        shoot("birds-dealing")
        director.wait(lambda view: view.flip and view.flip.call_s and app.runtime.now_s > view.flip.call_s + 0.4)
        shoot("birds-call")
        _race(director, shoot)
        ending_tour.toot(director, family)
        _photo_finish(director, family, shoot)
        _wait(director, family, shoot)
        director.send(Start())
        app.run_for(0.1)
        director.send(DeviceFault("The microphone is unplugged. Plug it in again."))
        app.run_for(0.1)
        shoot("birds-device-fault")
        director.send(DeviceFault(None))
        app.run_for(0.1)
        while not director.view.over:
            director.wait(lambda view: view.over or (view.phase == "flip" and view.flip and view.flip.needs))
            if (flip := director.view.flip) and not director.view.over:
                app.run_for(max(0, flip.reveal_s - app.runtime.now_s) + 0.5)
                director.press(1, *flip.needs)
                director.wait(lambda view: view.phase != "flip")
        app.run_for(4)
        shoot("birds-champion")
        ending_tour.show_ending(director, shoot)
        app.click("Menu")
        app.click("Scores")
        shoot("scoreboard")
        app.push(replay := ReplayScreen(app, recording))
        app.run_until(lambda: replay.view.headline, MOST_WAIT_S)
        shoot("replay")
        app.runtime.use(None)


def _race(director: Director, shoot: Shoot) -> None:
    flip = director.next_race()
    director.app.run_for(0.3)
    shoot("birds-flip")
    director.press(0, next((action for action in ACTIONS if action not in flip.needs), flip.needs[0]))
    director.app.run_for(0.45)
    shoot("birds-locked-out")
    director.press(1, *flip.needs)
    director.app.run_for(0.1)
    director.press(2, flip.needs[0])
    director.wait(lambda view: view.phase == "result", 0.5)
    shoot("birds-result")
    director.app.run_for(1.0)
    shoot("birds-pile-flies")


def _photo_finish(director: Director, family: Family, shoot: Shoot) -> None:
    """Two players do everything at the same moment, until the dealer cannot tell them apart."""
    for attempt in range(8):
        flip = director.next_race()
        for step, action in enumerate(flip.needs):
            for seat in (1, 2):
                family.do(family.reached_s + 0.6 + 0.7 * step + 0.004 * seat, seat, action)
        if attempt:  # keys leave no doubt of who took part, only of who was first
            director.app.run_for(0.3)
            for action in flip.needs:
                director.press(1, action)
                director.press(2, action)
                director.app.run_for(0.15)
        director.wait(lambda view: view.phase != "flip")
        if director.view.photo_finish:
            break
    director.app.run_for(1.5)
    shoot("photo-finish")
    flip = director.next_race()
    shoot("slap-off")
    director.app.run_for(0.4)
    director.press(flip.racers[0], *flip.needs)
    director.wait(lambda view: view.award)


def _wait(director: Director, family: Family, shoot: Shoot) -> None:
    """Jill holds up a hand. The starter and the empty seat are staged, since puppets neither turn nor leave."""
    app = director.app
    family.do(family.reached_s + 0.4, 1, RAISE_HAND)
    app.run_for(1.4)
    shoot("birds-hand-held")
    director.stage(unready={0: "turned_away", 2: "pursed"})
    shoot("birds-starter")
    app.run_for(1)
    director.send(Pause())  # for a computer that lacks the camera's models
    director.wait(lambda view: view.phase == "paused", 2.5)
    shoot("birds-paused")
    director.stage(pause="absent", pause_seat=2, headline="Has Jack left?")
    shoot("birds-absent")
    app.step()
    app.click("Last pile")
    app.click("← Earlier pile")
    family.do(family.reached_s + 0.4, 0, SLAP)
    app.run_for(1)
    shoot("overrule")
    app.click("The dealer was right")


def _disputes(app: SteppedApp, shoot: Shoot) -> None:
    """Six play by keys. They are heard and not seen, so a choice takes two actions."""
    director = Director(app, 6, Settings(we_decide=True), Family(6, size=None, rate=16_000))
    director.set_ages("grown_up", "little", "big", "big", "grown_up", "big")
    app.run_for(0.2)
    shoot("menu-no-camera")
    app.click("Play")
    app.run_for(0.5)
    shoot("head-start-question")
    app.click("Yes, a head start")
    app.click("Start!")
    flip = director.next_race()
    app.run_for(0.4)
    for seat in (0, 1):
        for action in flip.needs:
            director.press(seat, action)
        app.run_for(0.2)
    director.wait(lambda view: view.award, 0.6)
    shoot("head-start-wins")
    director.send(Pause())
    app.run_for(0.2)
    app.click("Last pile")
    shoot("overrule-six-players")
    app.click("The dealer was right")
    app.click("Play on")
    director.tie(2, 3, 5)
    shoot("photo-finish-we-decide")
    app.click("Have a slap-off")
    shoot("photo-finish-three-players")
    director.tie(2, 3)
    app.run_for(0.5)
    shoot("shared-pile")


def _faces(app: SteppedApp, shoot: Shoot) -> None:
    app.runtime.inner.loader = ModelLoader()
    durations = replace(BRISK, open_round_s=1.5, most_wait_s=0.6)
    family = Family(4, app.evening.seed or 0, fps=2, rate=16_000)
    director = Director(app, 4, Settings("flip-flap-flop", durations=durations, hand_calls=True), family)
    app.click("Play")
    app.run_for(1)
    shoot("flip-flap-flop-ready")
    app.click("Start!")
    director.next_race()
    shoot("flip-flap-flop-first-round")
    while len(director.view.centre) < 12:
        director.next_race()
    app.run_for(0.1)
    director.press(0, FLIP_FLAP)
    app.run_for(0.5)
    shoot("flip-flap-flop-too-soon")
    app.run_for(0.1)
    director.press(1, FLIP_FLAP)
    director.wait(lambda view: view.judged, 0.4)
    shoot("flip-flap-flop-pair")
    director.next_race()
    shoot("flip-flap-flop-12-cards")
    director.send(Configure(replace(director.view.settings, prove_it=True)))
    pair = [card.number for card in director.view.centre if card.seat is not None]
    app.run_for(0.2)
    director.press(0, FLIP_FLAP)
    director.wait(lambda view: view.choice)
    app.click(str(pair[0]))
    shoot("flip-flap-flop-proving")
    app.click(str(pair[1]))  # a card in a pair cannot make another
    app.run_for(0.5)
    shoot("flip-flap-flop-wrong-call")
    director.send(Configure(replace(director.view.settings, prove_it=False)))
    while len(director.view.centre) < 48:
        director.next_race()
        if director.view.seats[0].sits_out == 1:
            shoot("flip-flap-flop-sits-out")
    shoot("flip-flap-flop-48-cards")


def _keys(app: SteppedApp, shoot: Shoot) -> None:
    """Six players, and no devices."""
    director = Director(app, 6, Settings(wilds={"cobra": "hiss"}, auto_handicaps=True))
    shoot("menu-six-players")
    app.click("Options")
    assert isinstance(app.screen, OptionsScreen)
    for tab in app.screen.tabs:
        app.click(tab)
        shoot(f"options-{tab.lower().replace(' ', '-')}")
    app.click("Done")
    app.click("Rules")
    shoot("rules-birds")
    app.click("Flip Flap Flop")
    shoot("rules-flip-flap-flop")
    app.click("Got it")
    app.click("For grown-ups")
    shoot("grown-ups")
    app.click("Print the cards")
    shoot("print-the-cards")
    app.click("Done")
    app.click("Done")
    app.click("Quit")
    shoot("quit-question")
    app.click("No, play on")
    app.click("Play")
    shoot("keys-ready")
    app.click("Start!")
    director.win(4)
    director.win(5)
    app.run_for(0.3)
    shoot("keys-result")
    app.pop()
    shoot("menu-saved-game")
    app.click("New game")
    shoot("new-game-question")
    app.click("No, keep it")
    app.click("Practice")
    shoot("menu-practice")
    app.click("Practise")
    app.click("Start!")
    director.win(0)
    shoot("practice")
    while director.view.seats[0].stack:
        app.run_for(0.01 * director.view.seats[0].stack)
        director.win(0)
    director.wait(lambda view: view.over, 3)
    shoot("practice-over")


def _own_cards(app: SteppedApp, shoot: Shoot) -> None:
    family = CardPlayers(face_pixels(), 3, size=None, rig=None)
    director = Director(app, 3, Settings("any-deck", stays_quiet=True), family)
    app.click("Play")
    shoot("own-cards-set-up")
    app.click("Play")
    app.run_for(0.3)
    director.send(Start())
    director.wait(lambda view: view.phase == "flip", 0.3)
    for seat, action in ((1, "clap"), (0, "slap"), (2, "clap"), (1, "slap"), (0, "clap")):
        director.press(seat, action)
        app.run_for(0.12)
    shoot("own-cards-time-line")
    director.wait(lambda view: view.award, 0.3)
    shoot("own-cards-award")
    director.wait(lambda view: view.phase == "flip", 0.3)
    for seat, action, then_s in ((0, "clap", 0.1), (1, "clap", 0.35), (1, "slap", 0)):
        director.press(seat, action)
        app.run_for(then_s)
    director.wait(lambda view: view.readings, 1)
    shoot("own-cards-two-readings")
    app.click("Fly")

    app.pop()
    app.evening.options.choose(game="printed-deck")
    app.run_for(0.1)
    app.click("New game")
    app.click("Yes, start")
    family.tabletop.toss(BIRDS_DECK.index("bean_fly"))
    app.run_for(0.6)
    shoot("printed-deck-set-up")
    app.click("Play")
    app.run_for(0.3)
    director.send(Start())
    director.wait(lambda view: view.phase == "paused")
    shoot("printed-deck-deal")
    director.send(Start())
    family.tabletop.clear()
    app.run_for(0.5)
    for face, across_mm in (("lion", -60), ("bird_red", 60)):
        family.tabletop.toss(BIRDS_DECK.index(face), (across_mm, 0))
    director.wait(lambda view: view.own and view.own.unread)
    shoot("printed-deck-missed-card")


TOURS: tuple[Callable[[SteppedApp, Shoot], object], ...] = (
    _starting,
    _warm_up,
    warm_up_tour.crowd,
    _keys,
    _birds,
    _disputes,
    _faces,
    _own_cards,
    ending_tour.cup_and_records,
    people_tour.tour,
    doctor_tour.tour,
)
