"""Trains the network that hears the four actions. See models/hearing.md."""
