"""What the dealer says and plays during a game. The table's cues say when, and its view says what."""

import math

from flipper.dealer.timing import FALSE_START_AFTER_S, FALSE_START_BEFORE_S
from flipper.settings.settings import Settings
from flipper.table.coach import WORTH_SAYING
from flipper.table.happenings import Cue
from flipper.table.view import TableView
from flipper.ui.evening import Evening
from flipper.ui.sound.dealer_sound import DealerSound, Line
from flipper.voice.clips import EFFECT_CAPTIONS
from flipper.voice.phrasing import ruling
from flipper.voice.timing import SPEAKER_LATE_S

AT_REST = ("ready", "paused", "over")
NEARLY_S = 0.1  # whoever lost by less is told so


class Commentary:
    def __init__(self, sound: DealerSound) -> None:
        self._sound = sound
        self._activity = 0
        self._cues: list[Cue] = []
        self._explaining: str | None = None  # the rules that were begun at this Ready screen
        self._last_told: tuple[int, str] | None = None

    def note(self, cue: Cue) -> None:
        self._cues.append(cue)

    def follow(self, activity: int) -> None:
        """What was due at one table is not said at the next."""
        if activity != self._activity:
            self._activity, self._cues, self._explaining = activity, [], None

    def update(self, view: TableView, now_s: float, evening: Evening) -> None:
        """`now_s` is on the table's clock."""
        speak_for_s = _silent_from_s(view, now_s) - now_s
        self._sound.keep_silent_in(speak_for_s)
        self._explain_rules(view, evening)
        self._cues = [cue for cue in self._cues if now_s <= cue.latest_s]
        for cue in [cue for cue in self._cues if cue.at_s <= now_s and speak_for_s > 0]:
            self._cues.remove(cue)
            room_s = min(cue.end_s - SPEAKER_LATE_S - now_s, speak_for_s)
            if cue.effect == "flipper":
                self._sound.call(room_s)
            elif cue.readings:
                self._sound.say_over(cue.effect, [ruling(cue.readings, evening.players.profile.players)], room_s)
            else:
                effect = cue.effect if cue.effect in EFFECT_CAPTIONS else None
                self._sound.announce(effect, *self._lines(cue, view, evening), room_s)

    def music(self, view: TableView, screens_own: str | None) -> str | None:
        if view.phase not in AT_REST or self._cues:
            return None
        return screens_own or ("champion" if view.phase == "over" else None)

    def _explain_rules(self, view: TableView, evening: Evening) -> None:
        """Once the family has gone on to play, they are not told again."""
        rules, known = rules_of(view.settings), evening.options.now.rules_heard
        if view.phase == "ready" and rules and rules not in known and self._explaining is None:
            self._explaining = rules
            self._sound.speak(rules)
        elif view.phase != "ready" and self._explaining:
            self._sound.hush(effects=False)
            evening.options.change(rules_heard=known | {self._explaining})
            evening.options.save()
            self._explaining = None

    def _lines(self, cue: Cue, view: TableView, evening: Evening) -> tuple[Line | None, Line | None]:
        def about(line: str, *seats: int) -> Line:
            return line, [evening.players.profile.players[seat] for seat in seats]

        why = self._why_lost(view) if cue.effect in ("award", "nobody") else None
        reason = about(why[1], why[0]) if why else None
        if cue.line:
            return about(cue.line, *cue.seats), None
        match cue.effect:
            case "award" if view.award and view.quicker is not None:
                return about("quicker", view.quicker), about("head_start", view.award.seat)
            case "award" if view.award:
                return about("close_call" if view.award.how == "close_call" else "winner", view.award.seat), reason
            case "award":
                times_s = [time_s for time_s in view.practice_s if time_s is not None]
                return about("best_time" if len(times_s) > 1 and times_s[-1] == min(times_s) else "got_it"), None
            case "nobody" if view.settings.game == "practice":
                return reason, None
            case "nobody":
                return about("nobody"), reason
            case "wrong" if view.judged:
                return about("no_match", view.judged.seat), None
            case "deal":
                return about("deal"), about("wild") if view.wilds else None
            case "champion" if view.over and view.settings.game != "practice":
                line = "champion" if len(view.over.champions) == 1 else "shared_win"
                return about(line, *view.over.champions), about("cup_next") if view.cup else None
            case "champion":
                return about(cue.effect), None
        return None, None

    def _why_lost(self, view: TableView) -> tuple[int, str] | None:
        """One loser's seat, and the line for them. Nobody is told the same thing twice running."""
        causes = [(seat, seated.report.cause) for seat, seated in enumerate(view.seats) if seated.report]
        if view.award:  # whoever has more to do may be about to do it
            causes = [(seat, cause) for seat, cause in causes if cause != "missing"]
        told: list[tuple[int, str]] = [(seat, cause) for cause in WORTH_SAYING for seat, own in causes if own == cause]
        slower = [seat for seat, cause in causes if cause == "slower"]
        if view.award and view.award.margin_s is not None and view.award.margin_s < NEARLY_S and len(slower) == 1:
            told.append((slower[0], "slower"))
        self._last_told = next((one for one in told if one != self._last_told), None)
        return self._last_told


def rules_of(settings: Settings) -> str | None:
    """The speech that explains this game."""
    if settings.game == "flip-flap-flop":
        return "rules_faces_hands" if settings.hand_calls else "rules_faces"
    if settings.game == "birds":
        return "rules_hands_only" if settings.hands_only else "rules_birds"
    return None


def _silent_from_s(view: TableView, now_s: float) -> float:
    """From then on, a late speaker would be heard in a false-start window or a race."""
    flip = view.flip if view.phase == "flip" else None
    if flip is None or (not (flip.needs and flip.racers) and now_s > flip.reveal_s + FALSE_START_AFTER_S):
        return math.inf
    return flip.reveal_s - FALSE_START_BEFORE_S - SPEAKER_LATE_S
