"""Fits the network that finds slaps and claps in motion, and the weights that hand pose adds to it."""
