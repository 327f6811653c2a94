"""The screens for a game with the table's own cards."""
