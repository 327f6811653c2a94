"""Sounds and gestures in, accounts of who did what and when out. Start at `accounts.py`."""
