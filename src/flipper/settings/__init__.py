"""What a family chooses: the settings of a game, and the options that keep them."""
