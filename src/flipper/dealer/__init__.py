"""Accounts of a race in, a verdict out. Start at `judge.py`."""
