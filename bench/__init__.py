"""Measures a dealer on real recordings, played from the seats of simulated rooms."""
