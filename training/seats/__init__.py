"""Fits the scorer that tells seats apart by ear. See models/seats.md."""
