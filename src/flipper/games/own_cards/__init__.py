"""Hosts that only referee, while the family flips real cards."""
