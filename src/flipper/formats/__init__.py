"""The files that people keep and edit: profiles, rounds and scripts."""
