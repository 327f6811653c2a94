"""Notices that a microphone has come back. Its channels may then be in another order."""

from flipper.devices.status import Status


class Replugging:
    def __init__(self) -> None:
        self.owes_check = False  # until everybody has been asked to show where they sit
        self._unplugged = False

    def note(self, status: Status | None) -> None:
        states = {microphone.state for microphone in status.microphones} if status else set()
        if "unplugged" in states:
            self._unplugged, self.owes_check = True, False
        elif self._unplugged and status and all(microphone.works for microphone in status.microphones):
            self._unplugged, self.owes_check = False, True
