"""Other times than the usual: calmer ones for little ones, and those that an older Flipper stored."""

from dataclasses import replace

from flipper.settings.settings import Durations, Settings

_USUAL = Durations()
_CALM = Durations(plain_flip_s=1.6, race_s=5.0, extra_action_s=2.0, result_s=2.4, pick_s=7.0, open_round_s=7.0)
# The usual times of version 1 of options.json, which stores them whether or not the table chose them.
_FIRST_USUAL = Durations(least_wait_s=0.6, most_wait_s=1.4, plain_flip_s=1.5, result_s=2.5)
_TIMING = ("least_wait_s", "most_wait_s", "plain_flip_s", "race_s", "extra_action_s", "result_s", "pick_s")


def calmed(durations: Durations) -> Durations:
    """For a table with a little one. A table that has chosen its own times keeps them."""
    calm = _with_timing(durations, _CALM) if _has_timing(durations, _USUAL) else durations
    return replace(calm, open_round_s=_CALM.open_round_s) if calm.open_round_s == _USUAL.open_round_s else calm


def upgraded(settings: Settings) -> Settings:
    """From version 1 of options.json. A table that changed the timing keeps all of it, with no early call."""
    stored = settings.durations
    untouched = _has_timing(stored, _FIRST_USUAL) or _has_timing(stored, _USUAL)  # the second is a file with no times
    return replace(settings, durations=_with_timing(stored, _USUAL) if untouched else replace(stored, overlap_s=0.0))


def _has_timing(durations: Durations, other: Durations) -> bool:
    return _with_timing(durations, other) == durations


def _with_timing(durations: Durations, other: Durations) -> Durations:
    return replace(durations, **{name: getattr(other, name) for name in _TIMING})
