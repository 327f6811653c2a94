"""The warm-up, which learns a room and its players. Start at `warmup.py`."""
