"""Live play before virtual devices. The command is `__main__`, which the runtime's process then does not import."""
