"""The one family for measuring and training: bodies, how they act, their rooms, and the mixing of their sounds."""
