"""Sitting down, the warm-up, teaching and tuning. Start at `flow.py`."""
