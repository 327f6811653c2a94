"""“Tune it for me”: the table does each action a few times, then makes its usual noise, and the dials go between."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from flipper.events import ACTIONS, CALLS, Try
from flipper.profile import USUAL_SENSITIVITY, Profile
from flipper.runtime.commands import Retune
from flipper.ui.app import App
from flipper.ui.art import palette
from flipper.ui.warmup import common
from flipper.ui.warmup.try_bars import Bar, bar_of, draw_bar
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.canvas import SHADOW, colour_of
from flipper.ui.widgets.controls import Page
from flipper.ui.widgets.words import action_icon, action_name
from flipper.warmup.dial_finding import LEAST_CHANCE, SLIP_BELOW, Finding, as_theirs, find_dial, with_dial

TURNS = 4  # for each action, or one for each player if they are more
READY_S, TURN_S, NOISE_S = 2.0, 3.0, 10.0
NEXT_TURN_S = 0.7  # after a plain try
REPORTED_WITHIN_S = 0.8
MIRROR = Box(60, 150, 720, 405)
ASKED = Box(820, 150, 720, 405)
PROGRESS = Box(200, 600, 1200, 130)
FINDINGS = Box(60, 132, 1480, 548)
ADVICE = Box(60, 688, 1480, 52)


@dataclass
class Step:
    """Its times are on the runtime's clock."""

    action: str | None  # None for the noise
    seat: int | None  # whose turn it is. None while the step is explained, and for the noise
    start_s: float
    end_s: float
    listens: bool = True


class TuneForMeScreen(common.SensingScreen):
    wants_tries = True

    def __init__(self, app: App, actions: Sequence[str], seat: int | None) -> None:
        """It sets the dials of one seat, or the table's for None."""
        super().__init__(app)
        self.actions, self.seat = tuple(actions), seat
        self.listen_for = tuple(dict.fromkeys((*ACTIONS, *actions)))
        self._before = app.profile
        self._begin()

    def restarted(self) -> None:
        if not self.findings:
            self._begin()

    def on_event(self, event: object) -> None:
        if isinstance(event, Try) and not self.findings:
            self._tries += as_theirs([event], self.seat)

    def update(self) -> None:
        super().update()
        now_s = self.app.runtime.now_s
        if self.findings:
            return
        if self.steps and (best := self._best(step := self.steps[-1])):
            plain = best.chances[step.action or ""] > 1 - USUAL_SENSITIVITY
            step.end_s = min(step.end_s, now_s + NEXT_TURN_S) if plain else step.end_s
        if not self.steps or now_s >= self.steps[-1].end_s:
            if following := next(self._coming, None):
                self.steps.append(following)
            elif now_s >= self.steps[-1].end_s + REPORTED_WITHIN_S:
                self._finish()

    def draw(self, page: Page) -> None:
        page.title("Tune it for me" if self.seat is None else f"Tuning for {self.app.profile.players[self.seat].name}")
        if self.findings:
            self._draw_findings(page)
        elif self.steps:
            self._draw_step(page, self.steps[-1])

    # Listening.

    def _begin(self) -> None:
        self.steps: list[Step] = []
        self.findings: list[Finding] = []
        self.takes_signals = False
        self._bars: list[Bar] = []
        self._tries: list[Try] = []
        self._skipped: set[str | None] = set()
        self._coming = self._script()

    def _script(self) -> Iterator[Step]:
        for action in self.actions:
            yield self._explained(action, f"meet_{action}" if action in (*ACTIONS, *CALLS) else "next_up")
            for seat in self._turns(action):
                if action not in self._skipped:
                    yield self._step(action, seat, TURN_S)
        yield self._explained(None, "usual_noise")
        yield self._step(None, None, NOISE_S)

    def _step(self, action: str | None, seat: int | None, lasts_s: float, *, listens: bool = True) -> Step:
        return Step(action, seat, now_s := self.app.runtime.now_s, now_s + lasts_s, listens)

    def _explained(self, action: str | None, line: str) -> Step:
        return self._step(action, None, max(READY_S, self.app.speak(line)), listens=False)

    def _turns(self, action: str) -> list[int]:
        """The table's dial is not for those who have their own."""
        players = self.app.profile.players
        seats = [seat for seat, player in enumerate(players) if action not in player.sensitivity]
        seats = [self.seat] if self.seat is not None else seats or list(range(len(players)))
        return list(islice(cycle(seats[::-1]), max(TURNS, len(seats))))

    def _during(self, step: Step) -> list[Try]:
        return [one for one in self._tries if step.listens and step.start_s <= one.t < step.end_s]

    def _best(self, step: Step) -> Try | None:
        """A turn's try. Whatever else came in it is fainter."""
        action = step.action or ""
        tries = (one for one in self._during(step) if one.chances.get(action, 0.0) > LEAST_CHANCE)
        return max(tries, key=lambda one: one.chances[action], default=None)

    def _skip(self) -> None:
        self._skipped.add(self.steps[-1].action)
        self.steps[-1].end_s = self.app.runtime.now_s

    def _finish(self) -> None:
        taken = [(step.action, best) for step in self.steps if step.action and (best := self._best(step))]
        profile = self.app.profile
        for action in self.actions:
            # The other actions must not count as this one either.
            others = [one for asked, one in taken if asked != action and one.chances[asked] >= SLIP_BELOW]
            tries = [one for asked, one in taken if asked == action]
            found = find_dial(action, tries, [*self._during(self.steps[-1]), *others], profile, self.seat)
            self.findings.append(found)
            profile = profile if found.setting is None else with_dial(profile, self.seat, action, found.setting)
        self._use(profile)
        self._bars = [bar_of(one.action, profile, self.seat, one.tries, one.noises) for one in self.findings]
        self.takes_signals = True
        outcomes = {found.outcome for found in self.findings}
        self.app.speak("not_parted" if "not_parted" in outcomes else "all_set" if "parted" in outcomes else "missed")

    def _use(self, profile: Profile) -> None:
        self.app.evening.players.change(profile)
        self.app.runtime.send(Retune(profile))

    def _again(self) -> None:
        self._use(self._before)
        self._begin()

    def _put_back(self) -> None:
        self._use(self._before)
        self.back()

    # Drawing.

    def _draw_step(self, page: Page, step: Step) -> None:
        players = self.app.profile.players
        lit = () if step.seat is None else (step.seat,)
        common.draw_mirror(page, common.mirror_of(self.app.runtime, players), MIRROR, lit)
        page.panel(ASKED, edge=None if step.seat is None else colour_of(players[step.seat]))
        picture, words = ASKED.inset(20).rows((2, 1), 6)
        *skip, stop = FOOT.centred_row(2 if step.action else 1, 360, 30)
        page.button("Stop", stop, self.back)
        if step.action is None:
            page.text("Talk, laugh and move about!" if step.listens else "Now your usual noise", picture, 76)
            page.text("No claps, slaps, whistles or toots.", words, 36, palette.ACCENT)
            done = (self.app.runtime.now_s - step.start_s) / NOISE_S if step.listens else 0
            page.meter(PROGRESS.inset(0, 36), math.floor(done * 100) / 100, palette.GOOD)
            return
        page.button("Skip this one", skip[0], self._skip)
        name = action_name(step.action)
        if step.seat is None:
            page.icon(action_icon(step.action), picture)
            page.text(f"{name} on your turn", words, 64)
        else:
            who, what = picture.columns(2)
            page.avatar(players[step.seat], who.inset(14))
            page.icon(action_icon(step.action), what)
            page.text(f"{players[step.seat].name}, {name.lower()}!", words, 76, palette.ACCENT)
        self._draw_turns(page, step.action)

    def _draw_turns(self, page: Page, action: str) -> None:
        seats, begun = self._turns(action), [step for step in self.steps if step.action == action and step.listens]
        for number, (seat, box) in enumerate(zip(seats, PROGRESS.centred_row(len(seats), 130, 30), strict=True)):
            if number + 1 == len(begun):
                page.disc(box.centre, box.h / 2 + 10, palette.ACCENT)
            page.avatar(self.app.profile.players[seat], box)
            if number < len(begun) and self._best(begun[number]):
                page.icon("tick", Box.around(box.at(0.86, 0.82), 72, 72))

    def _draw_findings(self, page: Page) -> None:
        high = min(FINDINGS.h, 190 * len(self.findings))
        rows = Box.around(FINDINGS.centre, FINDINGS.w, high).rows(len(self.findings), 12)
        for found, bar, row in zip(self.findings, self._bars, rows, strict=True):
            page.panel(row)
            icon, words, track, sign = row.inset(10).columns((130, 640, 560, 100), 16)
            page.icon(action_icon(found.action), icon.fit(1))
            page.text(self._words(found), words, 40, align="left")
            draw_bar(page, Box.around(track.at(0.5, 0.4), track.w, 34), bar)
            page.icon("tick" if found.outcome == "parted" else "warning", sign.inset(10).fit(1))
        if any(found.outcome != "parted" for found in self.findings):
            page.pill("Do it louder, move the microphone closer, or turn the noise down.", ADVICE, 32, SHADOW)
        else:
            page.text("The round marks are your tries. The diamonds are other noise.", ADVICE, 32, palette.MUTED)
        again, back, done = FOOT.centred_row(3, 420, 30)
        page.button("Try again", again, self._again, from_seats=True)
        page.button("Put it back", back, self._put_back, from_seats=True)
        page.button("Done", done, self.back, hands_free=True)

    def _words(self, found: Finding) -> str:
        name, was = action_name(found.action), self._before.sensitivity_of(found.action, self.seat)
        if found.outcome == "too_few":
            return f"{name}: I noticed too few. It stays at {was:.0%}."
        if found.setting is None:
            return f"{name}: no setting tells it from the noise. It stays at {was:.0%}."
        if found.setting == was:
            return f"{name}: {was:.0%} is just right!"
        return f"{name}: now {found.setting:.0%}. It was {was:.0%}."
