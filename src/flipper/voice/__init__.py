"""What the dealer says and plays: its lines, and the recordings that ship with the game."""
