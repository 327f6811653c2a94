"""All that lasts of play. Start at `journal.py`."""
