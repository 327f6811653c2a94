"""Trains the network that reads lips. See models/sight.md."""
