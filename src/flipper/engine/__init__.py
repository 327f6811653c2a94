"""Connects hearing, sight, fusion and the dealer. Start at `engine.py`."""

from flipper.engine.engine import Engine

__all__ = ["Engine"]
