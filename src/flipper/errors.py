"""What can go wrong. Every message is one line that names the cause and the cure."""


class FlipperError(Exception):
    """Something failed that the user can mend. The command exits with status 1."""


class BadInput(FlipperError):
    """A file or an argument cannot be used. The command exits with status 2."""
