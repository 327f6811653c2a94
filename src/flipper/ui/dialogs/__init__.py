"""Screens that both the menu and a game open."""
