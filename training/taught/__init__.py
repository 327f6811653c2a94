"""Trains the network for calls and taught sounds. See models/taught.md."""
