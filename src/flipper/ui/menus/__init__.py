"""The first screen, the menu, and what opens only from it."""
