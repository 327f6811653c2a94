"""Trains the network that finds slaps and claps. See models/sight.md."""
