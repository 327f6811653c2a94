"""The menu: who is playing, which game, and the way to everything else."""

from collections.abc import Callable
from functools import partial

from flipper.events import RAISE_HAND
from flipper.journal.saved import SavedGame
from flipper.runtime.commands import Sense
from flipper.settings.settings import OWN_CARDS, GameName
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.dialogs.options import OptionsScreen
from flipper.ui.dialogs.question import QuestionScreen
from flipper.ui.dialogs.rules_cards import RulesScreen
from flipper.ui.dialogs.scoreboard import ScoreboardScreen
from flipper.ui.game.screen import GameScreen
from flipper.ui.game.seats import name_plate
from flipper.ui.menus.grown_ups import GrownUpsScreen
from flipper.ui.menus.records import RecordsScreen
from flipper.ui.own_cards.game import OwnCardsScreen
from flipper.ui.own_cards.set_up import SetUpScreen
from flipper.ui.warmup import flow
from flipper.ui.warmup.common import Onward
from flipper.ui.widgets import motion, words
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.controls import Page
from flipper.words import listed

GAMES = Box(60, 170, 1480, 316)
NOTICE = Box(60, 576, 1480, 62)
PLAYERS = Box(60, 510, 1480, 66)
PLAY = Box(260, 640, 1080, 124)
OTHERS = Box(60, 800, 1480, 76)
GROWN_UPS = Box(1260, 24, 280, 56)
QUIT = Box(1380, 96, 160, 56)  # far from where other screens have "Done"
FAN_SPREAD, FAN_ASPECT = 0.5, 1.5  # three cards, so spread and tilted, are this much wider than their box is high
CUP = "The Cup"
FROM_SEATS = ("Players", "Rules", "Records", "Scores")  # the rest are for whoever sets the table up
_COVERS: dict[GameName, tuple[str, ...]] = {
    "birds": ("bird_red", "cockroach", "bean"),
    "flip-flap-flop": ("face_0", "face_3", "face_0"),
    "any-deck": ("back", "bean_fly", "back"),
    "practice": ("back", "fly"),
}
# By whether the dealer can hear, and whether it can see.
_LIMITS = {
    (True, False): "I can't see you, so I may not know who made a sound. Expect more photo finishes.",
    (False, True): "I can't hear you, so I can hardly judge whistles and toots. Try “Slaps and claps only” in Options.",
    (False, False): "I can't see or hear you, so everybody plays by keys.",
}


class MenuScreen(Screen):
    music = "menu"
    notice_box = caption_box = NOTICE
    more_box = Box(1360, 676, 180, 60)

    def __init__(self, app: App, *, seats_unchecked: bool = False) -> None:
        super().__init__(app)
        self._seats_unchecked = seats_unchecked  # a saved game goes straight on, but a new one begins by sitting down
        self._saved: SavedGame | None = None
        self._listening: object = None  # the profile with which the menu is heard
        self._offered_lesson = False
        self._cup = False  # chosen in place of a game

    def enter(self) -> None:
        self._saved = self.app.evening.saved_game()
        self._listening = None

    def leave(self) -> None:
        self.app.evening.options.save()

    def back(self) -> None:
        """Escape leads back to here, and one too many must not close the game."""

    def begin_evening(self, *, first_run: bool = False) -> None:
        """Sitting down leads straight to the chosen game."""
        self._seats_unchecked = False
        game = CUP if self._cup else words.GAME_NAMES[self.app.evening.settings.game]
        onward = Onward(f"Play {game}", partial(self._play, at_once=True))
        flow.begin_evening(self.app, onward, first_run=first_run)

    def update(self) -> None:
        app = self.app
        if app.profile is not self._listening:
            self._listening = app.profile
            app.runtime.send(Sense(app.profile))

    def draw(self, page: Page) -> None:
        app, settings = self.app, self.app.evening.settings
        page.icon("logo", Box(0, 6, 1600, 156))
        self._draw_play(page)
        tiles = iter(GAMES.columns(len(_COVERS) + 1, 24))
        for game, faces in _COVERS.items():
            chosen = words.GAME_NAMES[game] == words.GAME_NAMES[settings.game] and not self._cup
            cards = self._draw_tile(page, next(tiles), words.GAME_NAMES[game], partial(self._choose, game), chosen)
            motion.fan(page, faces, cards.fit(FAN_ASPECT), FAN_SPREAD)
            if game == "flip-flap-flop":
                page.icon("trophy", self._draw_tile(page, next(tiles), CUP, self._choose_cup, self._cup).inset(24))
        page.text(self._limits(), Box(60, 16, 470, 136), 26, palette.MUTED, "left")
        page.button("For grown-ups", GROWN_UPS, lambda: app.push(GrownUpsScreen(app)), size=30)
        self._draw_players(page)
        others: dict[str, Callable[[], object]] = {
            "Players": partial(self._warm_up, "sitting"),
            "Options": lambda: app.push(OptionsScreen(app)),
            "Rules": lambda: app.push(RulesScreen(app, settings)),
        }
        if app.evening.records.people:
            others["Records"] = lambda: app.push(RecordsScreen(app))
        if app.evening.scores:
            others["Scores"] = lambda: app.push(ScoreboardScreen(app, app.evening.scores))
        if app.snapshot.has_sound:
            others["Teach noises"] = partial(self._warm_up, "teaching")
        if any(app.evening.senses):
            others["Tuning"] = partial(self._warm_up, "tuning")
        for (label, press), box in zip(others.items(), OTHERS.centred_row(len(others), 280, 14), strict=True):
            by_hand = label == "Tuning" and RAISE_HAND in page.signals  # with no camera, its own buttons need a key
            page.button(label, box, press, from_seats=label in FROM_SEATS or by_hand, size=30)
        page.button("Quit", QUIT, self._quit, from_seats=True, size=30)

    def _draw_tile(self, page: Page, box: Box, name: str, choose: Callable[[], object], chosen: bool) -> Box:
        """Gives the place for its picture."""
        page.area(name, box, choose, from_seats=not chosen)
        page.panel(box, palette.PAPER if chosen else palette.PANEL, 24, palette.ACCENT if chosen else None)
        picture, title = box.inset(12).rows((2.3, 1))
        page.text(name, title, 38, palette.INK if chosen else palette.PAPER)
        if chosen:
            page.icon("tick", Box(box.right - 62, box.y - 14, 76, 76))
        return picture.moved(0, 4 * motion.bob(self.age_s) if chosen else 0)

    def _limits(self) -> str:
        """What the dealer will judge badly tonight."""
        status = self.app.snapshot.status
        if status and status.opening:
            return "Starting the camera and the microphone…"
        poor = [device.words for device in status.devices if device.state == "poor"] if status else []
        return _LIMITS.get(self.app.evening.senses, " ".join(poor))

    def _draw_players(self, page: Page) -> None:
        settings, players = self.app.evening.settings, self.app.profile.players
        if settings.game == "practice":
            names = [(seat, player.name) for seat, player in enumerate(players)][::-1]
            box = PLAYERS.centred_row(1, 800)[0]
            page.choice("Who will practise?", box, names, settings.practice_seat, self._choose_learner)
        else:
            for player, box in zip(players[::-1], PLAYERS.centred_row(len(players), 280, 16), strict=True):
                name_plate(page, player, box, 34)

    def _draw_play(self, page: Page) -> None:
        problem = self.app.evening.settings.problem(self.app.profile)
        saved = self._saved if self._saved and self._saved.fits(self.app.profile) else None
        boxes = PLAY.centred_row(2 if saved else 1, 680, 30)
        if saved:
            go_on = partial(self._sit_down, saved)
            page.button(f"Go on with {_name_of(saved)}", boxes[0], go_on, hands_free=True, size=50)
        if problem:
            page.label(problem, boxes[-1] if saved else PLAY.inset(200, 0), 34, icon="warning")
        elif saved:
            practice = self.app.evening.settings.game == "practice"
            page.button("Practise" if practice else "New game", boxes[-1], self._play, from_seats=True, size=50)
        else:
            page.button("Play", boxes[-1], self._play, hands_free=True, size=64)

    def _choose(self, game: GameName) -> None:
        self._cup = False
        self.app.evening.options.choose(game=game)

    def _choose_cup(self) -> None:
        self._choose("birds")
        self._cup = True

    def _choose_learner(self, seat: int) -> None:
        self.app.evening.options.choose(practice_seat=seat)

    def _warm_up(self, start: flow.Start) -> None:
        if start == "sitting" and self._seats_unchecked:
            self._seats_unchecked = False
            flow.begin_evening(self.app, None)
        else:
            flow.begin(self.app, start)

    def _play(self, *, at_once: bool = False) -> None:
        """With `at_once`, the table has just said that it is ready, and is not asked again."""
        app, settings = self.app, self.app.evening.options.now.settings
        spoken = (self._cup or settings.game == "flip-flap-flop") and not settings.hand_calls and app.snapshot.has_sound
        if self._seats_unchecked:
            self.begin_evening()
        elif app.evening.settings.problem(app.profile):
            return  # the menu says what it is
        elif spoken and not self._offered_lesson and flow.teach_calls(app, partial(self._play, at_once=True)):
            self._offered_lesson = True
        elif self._saved and settings.game != "practice":  # a practice is never saved
            game, names = _name_of(self._saved), listed(self._saved.names)
            about = f"{names} have not finished {game}. That game will be lost."
            app.push(
                QuestionScreen(app, "Start a new game?", about, yes="Yes, start", no="No, keep it", then=self._deal)
            )
        else:
            self._deal(at_once=at_once)

    def _deal(self, *, at_once: bool = False) -> None:
        if self.app.evening.settings.game in OWN_CARDS:
            self.app.push(SetUpScreen(self.app, partial(self._sit_down, None)))
        else:
            self._sit_down(None, at_once=at_once)

    def _quit(self) -> None:
        app = self.app
        about = "Your unfinished game will wait for you." if self._saved else "Tonight's scores will be put away."
        app.push(QuestionScreen(app, "Stop playing?", about, yes="Yes, quit", no="No, play on", then=self._stop))

    def _stop(self) -> None:
        self.app.evening.put_away()
        self.app.quit()

    def _sit_down(self, saved: SavedGame | None, *, at_once: bool = False) -> None:
        if saved:
            self._choose(saved.settings.game)
        self.app.evening.options.save()
        own_cards = self.app.evening.settings.game in OWN_CARDS
        self.app.push(
            OwnCardsScreen(self.app, saved)
            if own_cards
            else GameScreen(self.app, saved, cup=self._cup, at_once=at_once)
        )


def _name_of(saved: SavedGame) -> str:
    return "the Cup" if saved.settings.cup else words.GAME_NAMES[saved.settings.game]
