"""Frames in; gestures and the shapes of lips out. Start at `eye`."""
