"""What the dealer says during the warm-up, so that nobody has to read."""

from flipper.ui.app import App
from flipper.voice.lines import LINES
from flipper.warmup.live_host import Answered, WarmUpView
from flipper.warmup.plans import Turn

_FAULT_LINES = {"silence": "missed", "wrong_action": "not_that", "two_at_once": "two_at_once", "refused": "other_noise"}


class Narrator:
    """The app tells the warm-up how long the speaker sounds, and no card turns over before it is quiet."""

    def __init__(self, app: App, *, asks_for_quiet: bool) -> None:
        self._app, self._asks_for_quiet = app, asks_for_quiet
        self._explained: str | None = None  # the action
        self._called: Turn | None = None
        self._offered_stand_in = self._praised = False

    def follow(self, view: WarmUpView) -> None:
        app, turn = self._app, view.turn
        if view.phase == "quiet" and self._asks_for_quiet:
            self._asks_for_quiet = False
            app.speak("quiet")
        elif view.phase == "done" and self._called and not self._praised:
            self._praised = True
            app.speak("well_done")
        elif turn and view.phase != "done":
            if turn.action != self._explained:
                self._explained, line = turn.action, f"meet_{turn.action}"
                app.speak(line if line in LINES else "meet_wild", after=True)
            if view.phase != "meet_card" and turn != self._called:
                self._called = turn
                self._call(turn)

    def answered(self, answer: Answered) -> None:
        """Within a turn the next card follows a good take at once, and a sound would hold it up."""
        if answer.fault:
            self._app.speak("later" if answer.turn_over else _FAULT_LINES[answer.fault], answer.turn.seat)
        elif answer.turn_over:
            self._app.play("good_take")

    def _call(self, turn: Turn) -> None:
        app = self._app
        line = "own_noise" if turn.stand_in else f"whistle_{turn.pitch}" if turn.pitch else "your_turn"
        if turn.offers_stand_in and app.snapshot.sees and not self._offered_stand_in:
            self._offered_stand_in = True
            app.speak("cannot_whistle", after=True)
        app.speak(line, turn.seat, after=True)
