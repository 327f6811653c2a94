"""Flip Flap Flop: who called what. The dealer's doubt never costs a player."""

from collections.abc import Sequence
from dataclasses import dataclass

from flipper.dealer.counting import opens_s
from flipper.events import CALLS, CLAP, FLIP_FLAP, FLIP_FLAP_FLOP, SLAP, Deed, Sound, Verdict
from flipper.rules.flip_flap_flop import FlipFlapFlop
from flipper.table.race_results import RaceResults

BY_HAND = {FLIP_FLAP: CLAP, FLIP_FLAP_FLOP: SLAP}
SURE_CALL = 0.9  # a later caller is heard only at this confidence, since a wrong call silences them
SURELY_THAT_CALL = 0.99  # the same as for a lock-out
SAME_SOUND_S = 0.1
LONG_CALL_S = 0.9
ANOTHER_VOICE = 0.3
_CALL_OF = {action: call for call, by_hand in BY_HAND.items() for action in (call, by_hand)}


@dataclass(frozen=True)
class HeardCall:
    seat: int
    heard: str
    t: float  # with any handicap
    sure: bool  # that it was not the other call

    def meant(self, game: FlipFlapFlop) -> str:
        """A call that may have been either counts as the one that the cards allow."""
        allowed = [call for call in (self.heard, *CALLS) if game.oldest_match(call)]
        return allowed[0] if allowed and not self.sure else self.heard


def call_of(seat: int, results: RaceResults, verdict: Verdict, sounds: Sequence[Sound]) -> HeardCall:
    """Of the race's winner. Where the dealer did not catch it at all, it may have been the better one."""
    said = [deed for deed in results.by_seat[seat].deeds if deed.action in results.race.needs]
    said = [deed for deed in said if deed.action == verdict.call] or said
    if said:
        return _call(seat, said[-1], results, sounds)
    return HeardCall(seat, _CALL_OF[verdict.call or FLIP_FLAP_FLOP], verdict.finish_s or 0.0, sure=False)


def later_calls(results: RaceResults, verdict: Verdict, sounds: Sequence[Sound]) -> list[HeardCall]:
    """Long calls first, then by time. Empty where the dealer was unsure who called."""
    if verdict.winner is None or verdict.close_call:
        return []
    calls = []
    for seat, result in results.by_seat.items():
        free_s = max(opens_s(results.race), result.lock_out.until_s if result.lock_out else 0.0)
        own = [
            _call(seat, deed, results, sounds)
            for deed in result.deeds
            if deed.action in results.race.needs and deed.confidence >= SURE_CALL and deed.t >= free_s
        ]
        if own and seat != verdict.winner:
            calls.append(min(own, key=_rank))
    return sorted(calls, key=_rank)


def _rank(call: HeardCall) -> tuple[bool, float]:
    return call.heard == FLIP_FLAP, call.t


def _call(seat: int, deed: Deed, results: RaceResults, sounds: Sequence[Sound]) -> HeardCall:
    needs, sure = results.race.needs, deed.confidence >= SURELY_THAT_CALL
    for sound in sounds:
        called = sum(sound.chances.get(action, 0.0) for action in needs)
        if abs(sound.t - deed.t) <= SAME_SOUND_S:
            sure &= sound.chances.get(deed.action, 0.0) >= SURELY_THAT_CALL * called
        elif deed.action in CALLS and abs(sound.t - deed.t) < LONG_CALL_S and called >= ANOTHER_VOICE:
            sure = False  # somebody else's "Flap" passes for a "Flop", or hides one
    return HeardCall(seat, _CALL_OF[deed.action], deed.t + results.race.handicaps_s.get(seat, 0.0), sure)
