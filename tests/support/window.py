"""Works the window as a person would, and reads what it says."""

from dataclasses import replace
from unittest.mock import patch

import pygame

from flipper.devices.status import DeviceStatus, Status
from flipper.ui.widgets.canvas import Canvas


def tap(app, *keys):
    """A key is a pygame code, or its letter."""
    for key in keys:
        code = pygame.key.key_code(key) if isinstance(key, str) else key
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=code, mod=0))
    app.step(draw=False)


def mouse(app, kind, point, **details):
    """`point` is on the stage."""
    position = Canvas(app.window.surface).point_px(point)
    pygame.event.post(pygame.Event(kind, pos=position, **details))
    app.step(draw=False)


def click_at(app, point):
    mouse(app, pygame.MOUSEBUTTONDOWN, point, button=pygame.BUTTON_LEFT)


def written(app):
    """Each text of one frame, with the box that it took."""
    texts, real = [], Canvas.text

    def text(canvas, words, *arguments, **named):
        texts.append((words.replace("\N{NO-BREAK SPACE}", " "), taken := real(canvas, words, *arguments, **named)))
        return taken

    with patch.object(Canvas, "text", text):
        app.draw(visibly=False)
    return texts


def says(app, words):
    return any(words in text for text, _ in written(app))


def labels(app):
    app.draw(visibly=False)
    return [control.label for control in app.screen.controls.drawn]


class Devices:
    """What the runtime asks of the live devices, beside any source. Its input has waited `late_s`."""

    def __init__(self, app, microphone="Built-in"):
        self.status, self.late_s, self._runtime = Status(), 0.0, app.runtime.inner
        self.use_microphones([microphone] if microphone else [])
        self._runtime.devices = self

    def now_s(self):
        return getattr(self._runtime.source, "reached_s", self._runtime.reached_s) + self.late_s

    def use_camera(self, name):
        self.status = replace(self.status, camera=DeviceStatus("fine", name))

    def use_microphones(self, names):
        self.status = replace(self.status, microphones=tuple(DeviceStatus("fine", name) for name in names))
