"""Undoes ducking and automatic gain, and notices thumps. Start at `mender.py`."""

from flipper.hearing.mending.mender import Mender

__all__ = ["Mender"]
