"""What lasts from one game to the next: the players, the options and the scores. Each has one owner here."""
