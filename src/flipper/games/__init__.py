"""One host for each game, and the table that seats one after another. Start at `table.py`."""
