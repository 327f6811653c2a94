"""One flip: the call, the random wait, the reveal, and the race if there is one."""

import math
from dataclasses import dataclass, replace

from flipper.dealer.timing import FALSE_START_BEFORE_S
from flipper.events import CallRace, Race, Verdict
from flipper.table.announcements import EFFECT_LENGTHS_S, LATE_CUE_S
from flipper.table.commands import Shown
from flipper.table.happenings import Flipped
from flipper.table.parts import Parts
from flipper.table.replay_buffer import ReplayBuffer
from flipper.table.stage import Flow
from flipper.table.view import CardView, FlipView
from flipper.table.waiting import pause_if_wanted, show_result

COMPUTER_WAS_BUSY = "Sorry, the computer was busy"
SURELY_UNSEEN_S = 0.6  # this long before the reveal, even a window far ahead of the table has not drawn it
SHOWN_RANGE_S = (-0.1, 10.0)  # a reported reveal further than this from the scheduled one is not believed
SLAP_OFF_SUSPENSE_S = 1.0  # added to the longest wait


@dataclass(frozen=True)
class Flip:
    """What a host wants turned over."""

    cards: tuple[CardView, ...]
    needs: tuple[str, ...]
    racers: tuple[int, ...]
    called: bool = True  # with "FLIPPER!"
    slap_off: bool = False
    calls: bool = False  # a race to call, with `cards` lying in the centre


def play_flip(parts: Parts, flip: Flip) -> Flow[Verdict | None]:
    """Gives None where there was no race, or a device failed in it. A flip that nobody has seen waits out a pause."""
    stage = parts.stage
    while True:
        yield from pause_if_wanted(parts)
        view = _schedule(parts, flip)
        is_race = bool(flip.needs and flip.racers)
        revealed = reported = False
        if is_race:
            _open(parts, flip, view)
        while is_race or stage.now_s < view.deadline_s:
            message = yield (math.inf if is_race else view.deadline_s) if revealed else view.reveal_s
            if isinstance(message, Shown) and message.number == view.number and not reported:
                late_s = message.t - view.reveal_s
                if reported := SHOWN_RANGE_S[0] <= late_s <= SHOWN_RANGE_S[1]:
                    view = replace(view, reveal_s=message.t, deadline_s=view.deadline_s + late_s)
                    stage.amend(flip=view, until_s=view.deadline_s)
                    if is_race:
                        _open(parts, flip, view)
            if not revealed and (reported or stage.now_s >= view.reveal_s):
                revealed = True
                faces = tuple(card.face for card in flip.cards if card.face)
                stage.emit(Flipped(view.number, view.reveal_s, faces, flip.slap_off))
            if isinstance(message, Verdict) and message.round == view.number:
                return close_race(parts, message)
            unseen = not revealed and stage.now_s < view.reveal_s - SURELY_UNSEEN_S
            if parts.pause.fault is not None or (unseen and parts.pause.wanted):
                parts.races.clear()
                if unseen:
                    break
                return None
        else:
            return None


def close_race(parts: Parts, verdict: Verdict, buffer: ReplayBuffer | None = None) -> Verdict:
    parts.races.close(verdict, buffer)
    if verdict.why != "nobody":
        parts.pause.reset_unanswered()
        parts.signals.ignore_for()
    return verdict


def was_busy(parts: Parts) -> bool:
    """Whether the computer may have missed something in the last race."""
    return parts.races.current is not None and parts.races.current.busy


def count_unanswered(parts: Parts) -> None:
    parts.pause.count_unanswered(busy=was_busy(parts))


def show_pile_rides(parts: Parts) -> Flow[None]:
    count_unanswered(parts)
    parts.announcer.sound("nobody")
    headline = COMPUTER_WAS_BUSY if was_busy(parts) else "Nobody got it"
    yield from show_result(parts, headline, hint="The pile stays for the next race")


def _schedule(parts: Parts, flip: Flip) -> FlipView:
    stage, durations = parts.stage, parts.stage.settings.durations
    start_s = parts.announcer.free_s
    wait_s = stage.luck.uniform(durations.least_wait_s, durations.most_wait_s + flip.slap_off * SLAP_OFF_SUSPENSE_S)
    # Without a call, the wait begins once the last effect has surely ended, however late it began.
    reveal_s = start_s + (EFFECT_LENGTHS_S["flipper"] if flip.called else LATE_CUE_S) + wait_s
    if not (flip.needs and flip.racers):
        length_s = durations.plain_flip_s
    elif flip.calls:
        length_s = durations.open_round_s
    else:
        length_s = durations.race_s + durations.extra_action_s * (len(flip.needs) - 1)
    view = FlipView(
        number=parts.races.begin_flip(),
        call_s=start_s if flip.called else None,
        reveal_s=reveal_s,
        cards=() if flip.calls else flip.cards,
        needs=flip.needs,
        racers=flip.racers,
        deadline_s=reveal_s + length_s,
        slap_off=flip.slap_off,
    )
    stage.show("flip", flip=view, until_s=view.deadline_s)
    if flip.called:
        parts.announcer.sound("flipper", silent_from_s=reveal_s - FALSE_START_BEFORE_S)
    return view


def _open(parts: Parts, flip: Flip, view: FlipView) -> None:
    race = (CallRace if flip.calls else Race)(view.number, view.reveal_s, view.deadline_s, flip.needs, flip.racers)
    parts.races.open(race, tuple(card.face for card in flip.cards if card.face))
