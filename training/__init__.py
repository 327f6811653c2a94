"""Trains the onset network. See `models/hearing.md`."""
