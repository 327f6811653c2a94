"""What the dealer says during the warm-up, so that nobody has to read."""

from flipper.events import SLAP
from flipper.ui.app import App
from flipper.voice.lines import LINES
from flipper.warmup.live_host import Answered, WarmUpView
from flipper.warmup.plans import Plan, Turn

_FAULT_LINES = {"silence": "missed", "wrong_action": "not_that", "refused": "other_noise"}  # the rest are their own


class Narrator:
    """The app tells the warm-up how long the speaker sounds, and no card turns over before it is quiet.

    So every word costs the table its length. A check is called aloud only for those who may not read.
    """

    def __init__(self, app: App, plan: Plan) -> None:
        self._app, self._checking = app, plan.kind == "check"
        self._asked_for_quiet = False
        self._explained: str | None = None  # the action
        self._called: Turn | None = None

    def follow(self, view: WarmUpView) -> None:
        app, turn = self._app, view.turn
        if view.phase == "quiet" and not (self._asked_for_quiet or self._checking):
            self._asked_for_quiet = True
            app.speak("quiet")
        elif turn and view.phase != "done":
            if turn.action != self._explained and not self._checking:
                self._explained, line = turn.action, "slap_in_front" if turn.action == SLAP else f"meet_{turn.action}"
                app.speak(line if line in LINES else "meet_wild", after=True)
            if view.phase != "meet_card" and turn != self._called:
                self._call(turn)

    def answered(self, answer: Answered) -> None:
        """The next card follows a good take at once, and a sound would hold it up."""
        app, turn = self._app, answer.turn
        if answer.fault and answer.turn_over:
            app.speak("later", turn.seat)
        elif answer.fault in ("silence", "wrong_action") and turn.offers_stand_in and app.snapshot.sees:
            app.speak("cannot_whistle")
        elif answer.fault == "silence" and self._checking:
            app.speak("your_turn", turn.seat)
        elif answer.fault:
            app.speak(_FAULT_LINES.get(answer.fault, answer.fault), turn.seat)

    def _call(self, turn: Turn) -> None:
        app, last, self._called = self._app, self._called, turn
        if turn.stand_in or turn.pitch:
            app.speak("own_noise" if turn.stand_in else f"whistle_{turn.pitch}", turn.seat, after=True)
        elif self._checking and app.profile.players[turn.seat].age != "little":
            return
        elif last is None or last.seat != turn.seat:
            app.speak("next_up", turn.seat, after=True)
