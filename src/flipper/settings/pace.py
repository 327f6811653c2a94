"""Other times than the usual: calmer ones for little ones, and those that an older Flipper stored."""

from dataclasses import replace

from flipper.settings.settings import Durations, Settings

_USUAL = Durations()
_CALM = Durations(plain_flip_s=1.6, race_s=5.0, extra_action_s=2.0, result_s=2.4, open_round_s=4.5)
# The usual times of version 1 of options.json, which stores them whether or not the table chose them.
_FIRST_USUAL = Durations(least_wait_s=0.6, most_wait_s=1.4, plain_flip_s=1.5, result_s=2.5)
_OLD_OPEN_ROUND_S = 5.0  # the usual one of versions 1 and 2
_TIMING = ("least_wait_s", "most_wait_s", "plain_flip_s", "race_s", "extra_action_s", "result_s")


def calmed(durations: Durations) -> Durations:
    """For a table with a little one. A table that has chosen its own times keeps them."""
    calm = _with_timing(durations, _CALM) if _has_timing(durations, _USUAL) else durations
    return replace(calm, open_round_s=_CALM.open_round_s) if calm.open_round_s == _USUAL.open_round_s else calm


def upgraded(settings: Settings, version: int) -> Settings:
    """From that version of options.json. A table that changed version 1's timing keeps it all, with no early call."""
    stored = settings.durations
    if version < 2:
        untouched = _has_timing(stored, _FIRST_USUAL) or _has_timing(stored, _USUAL)  # or it is a file with no times
        stored = _with_timing(stored, _USUAL) if untouched else replace(stored, overlap_s=0.0)
    if version < 3 and stored.open_round_s == _OLD_OPEN_ROUND_S:
        stored = replace(stored, open_round_s=_USUAL.open_round_s)
    return replace(settings, durations=stored)


def _has_timing(durations: Durations, other: Durations) -> bool:
    return _with_timing(durations, other) == durations


def _with_timing(durations: Durations, other: Durations) -> Durations:
    return replace(durations, **{name: getattr(other, name) for name in _TIMING})
