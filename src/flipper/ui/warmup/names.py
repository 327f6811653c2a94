"""Each newcomer says their name, so that the dealer can call them by it."""

from collections.abc import Callable, Sequence

from flipper.events import Samples
from flipper.people import seating
from flipper.profile import Player, spoken_name, with_spoken_name
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.warmup import common, lessons
from flipper.ui.widgets import motion
from flipper.ui.widgets.box import Box
from flipper.ui.widgets.controls import Page
from flipper.warmup.measurements import shown_actions
from flipper.warmup.spoken_names import NameListener, Said, best_name
from flipper.warmup.vetting import MOST_REFUSALS

HEADLINE = Box(60, 62, 1480, 100)
STAGE = Box(60, 180, 1480, 610)
SKIP = Box(600, 812, 400, 70)
SHY_S = 8.0  # a player who says nothing for this long is called by their animal
SETTLING_S = 0.8  # the last noise of the screen before is no answer


def newcomers(players: Sequence[Player]) -> list[int]:
    """From left to right on the screen. Whoever has had a warm-up was promised no more than a short check."""
    return [seat for seat, one in enumerate(players) if spoken_name(one) is None and not shown_actions(one)][::-1]


class NamesScreen(common.SensingScreen):
    """Asks each of `seats`, and then calls `then`."""

    takes_signals = False
    caption_box = None

    def __init__(self, app: App, seats: Sequence[int], then: Callable[[], object]) -> None:
        super().__init__(app)
        self._seats, self._then = list(seats), then
        self.listens_from_s = 0.0  # on the source's clock
        self._listener = NameListener()
        self._refused: list[Said] = []

    @property
    def seat(self) -> int:
        return self._seats[0]

    @property
    def listening(self) -> bool:
        """False while the dealer is still asking."""
        return self.app.runtime.now_s >= self.listens_from_s

    def enter(self) -> None:
        super().enter()
        self._listener = NameListener()
        self._ask("say_name")

    def update(self) -> None:
        super().update()
        if sound := self.app.snapshot.sound:
            self._listener.note(sound)
        self._listener.mouths.note(self.sight)
        if (said := self._listener.said(self.seat, self.listens_from_s)) is None:
            if self.app.runtime.now_s > self.listens_from_s + SHY_S:
                self._keep(best_name(self._refused))
        elif said.blemish is None:
            self._keep(said.samples)
        elif len(self._refused) + 1 < MOST_REFUSALS:
            self._refused.append(said)
            self._ask(said.blemish.kind)
        else:
            self._keep(best_name([*self._refused, said]))

    def draw(self, page: Page) -> None:
        players = self.app.profile.players
        who = "You there" if seating.is_unnamed(players[self.seat]) else players[self.seat].name
        page.text(f"{who}, say your name!", HEADLINE, 80, palette.ACCENT)
        player, rest = STAGE.inset(140, 10).columns(2, 60)
        common.draw_player(page, common.mirror_of(self.app.runtime, self.app.profile.players), self.seat, player)
        microphone, words, level = rest.rows((5, 2.6, 1), 16)
        page.icon("microphone", microphone.inset(20).moved(0, 8 * motion.bob(self.age_s, 0.8) * self.listening))
        if self._refused and (blemish := self._refused[-1].blemish):
            other = None if blemish.by is None else players[blemish.by].name
            page.text(lessons.refusal(blemish.kind, players[self.seat].name, other), words, 48, palette.BAD)
        else:
            page.text("Then I can call you by it when you win.", words, 48)
        common.draw_level(page, self.app.snapshot, level)
        page.button("Skip", SKIP, lambda: self._keep(None))

    def _ask(self, line: str) -> None:
        self.listens_from_s = self.app.runtime.now_s + max(self.app.speak(line, self.seat), SETTLING_S)

    def _keep(self, name: Samples | None) -> None:
        players, self._refused = self.app.evening.players, []
        if name is not None:
            player = with_spoken_name(players.profile.players[self.seat], name)
            players.change(seating.with_player(players.profile, self.seat, player))
        if len(self._seats) > 1:
            self._seats.pop(0)
            self._ask("say_name")
        else:
            players.save()
            self._then()
