"""Connects hearing, sight, fusion and the dealer. Start at `engine.py`."""

from flipper.engine.conditions import Conditions
from flipper.engine.engine import Engine
from flipper.engine.opening import open_engine
from flipper.engine.running import rulings_over

__all__ = ["Conditions", "Engine", "open_engine", "rulings_over"]
