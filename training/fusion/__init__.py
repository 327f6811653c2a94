"""Fits how far fusion trusts each cue. See models/fusion.md."""
