"""The checks behind `flipper doctor` and the menu's check-up, and the bug report."""
