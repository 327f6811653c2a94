"""Recorded games: writing, reading, and judging them again."""
