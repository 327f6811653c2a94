"""Hears the sounds that a table has taught, the hiss, and the spoken calls."""

from flipper.hearing.taught.lessons import learn, objection
from flipper.hearing.taught.listener import Taught

__all__ = ["Taught", "learn", "objection"]
