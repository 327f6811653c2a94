"""Hears the sounds that a table has taught, and the spoken calls."""

from flipper.hearing.taught.listener import Taught
from flipper.hearing.taught.teaching import learn, objection

__all__ = ["Taught", "learn", "objection"]
