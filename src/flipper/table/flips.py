"""One flip: the call, the random wait, the reveal, and the race if there is one."""

import math
from dataclasses import dataclass, replace

from flipper.dealer.timing import FALSE_START_BEFORE_S
from flipper.events import CallRace, Race, Verdict
from flipper.table.commands import Shown
from flipper.table.happenings import Flipped, RaceCancelled, RaceOpened
from flipper.table.reports import RaceCard
from flipper.table.stage import EFFECT_LENGTHS_S, HANDS_DOWN_S, LATE_CUE_S, Flow, Stage
from flipper.table.view import CardView, FlipView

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


def play_flip(stage: Stage, flip: Flip) -> Flow[Verdict | None]:
    """Gives None where there was no race, or a device failed in it. A flip that nobody has seen waits out a pause."""
    while True:
        yield from stage.pause_if_wanted()
        view = _schedule(stage, flip)
        is_race = bool(flip.needs and flip.racers)
        revealed = reported = False
        if is_race:
            _open(stage, flip, view)
        while is_race or stage.now_s < view.deadline_s:
            message = yield (math.inf if is_race else view.deadline_s) if revealed else view.reveal_s
            if isinstance(message, Shown) and message.number == view.number and not reported:
                late_s = message.t - view.reveal_s
                if reported := SHOWN_RANGE_S[0] <= late_s <= SHOWN_RANGE_S[1]:
                    view = replace(view, reveal_s=message.t, deadline_s=view.deadline_s + late_s)
                    stage.amend(flip=view, until_s=view.deadline_s)
                    if is_race:
                        _open(stage, flip, view)
            if not revealed and (reported or stage.now_s >= view.reveal_s):
                revealed = True
                faces = tuple(card.face for card in flip.cards if card.face)
                stage.events.append(Flipped(view.number, view.reveal_s, faces, flip.slap_off))
            if isinstance(message, Verdict) and message.round == view.number:
                return close_race(stage, message)
            unseen = not revealed and stage.now_s < view.reveal_s - SURELY_UNSEEN_S
            if stage.fault is not None or (unseen and stage.must_pause):
                cancel_race(stage)
                if unseen:
                    break
                return None
        else:
            return None


def open_race(stage: Stage, race: Race, faces: tuple[str, ...]) -> None:
    """Opens a race under the house rules and handicaps. Opening the same number again only moves its times."""
    if stage.race_card and stage.race_card.race.number == race.number:
        race = stage.race_card.race = replace(stage.race_card.race, reveal_s=race.reveal_s, deadline_s=race.deadline_s)
    else:
        race = replace(
            race,
            gentle=stage.settings.gentle,
            dealer_decides=stage.settings.dealer_decides,
            lock_out_s=stage.settings.durations.lock_out_s,
            handicaps_s={seat: delay_s for seat in race.racers if (delay_s := stage.handicap_s(seat))},
        )
        stage.race_card = RaceCard(race, faces)
    stage.engine.open(race)
    stage.events.append(RaceOpened(race))


def close_race(stage: Stage, verdict: Verdict) -> Verdict:
    if stage.race_card:
        stage.race_card.close(verdict)
    if verdict.why != "nobody":
        stage.unanswered = 0
        stage.hands_from_s = stage.now_s + HANDS_DOWN_S
    return verdict


def cancel_race(stage: Stage) -> None:
    if stage.race_card and stage.race_card.verdict is None:
        stage.engine.cancel()
        stage.events.append(RaceCancelled(stage.now_s, stage.race_card.race.number))
    stage.race_card = None


def _schedule(stage: Stage, flip: Flip) -> FlipView:
    durations = stage.settings.durations
    start_s = stage.speaker_free_s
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
        number=stage.flips,
        call_s=start_s if flip.called else None,
        reveal_s=reveal_s,
        cards=() if flip.calls else flip.cards,
        needs=flip.needs,
        racers=flip.racers,
        deadline_s=reveal_s + length_s,
        slap_off=flip.slap_off,
    )
    stage.flips += 1
    stage.race_card = None
    stage.history.clear()
    stage.show("flip", flip=view, until_s=view.deadline_s)
    if flip.called:
        stage.sound("flipper", silent_from_s=reveal_s - FALSE_START_BEFORE_S)
    return view


def _open(stage: Stage, flip: Flip, view: FlipView) -> None:
    race = (CallRace if flip.calls else Race)(view.number, view.reveal_s, view.deadline_s, flip.needs, flip.racers)
    open_race(stage, race, tuple(card.face for card in flip.cards if card.face))
