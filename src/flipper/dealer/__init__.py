"""Accounts of a race in, a verdict out. Start at `race_dealer.py`."""
