"""Gamepads and presenters' remotes work the screens as the keyboard does."""

import pygame
from pygame._sdl2 import controller

# A remote is a keyboard with a few keys: on, back, and two that start the show and blank the screen.
REMOTE_STEPS = {pygame.K_PAGEDOWN: 1, pygame.K_PAGEUP: -1}
REMOTE_PRESSES = (pygame.K_F5, pygame.K_PERIOD, pygame.K_b)
_BUTTONS = {
    pygame.CONTROLLER_BUTTON_A: pygame.K_RETURN,
    pygame.CONTROLLER_BUTTON_B: pygame.K_ESCAPE,
    pygame.CONTROLLER_BUTTON_START: pygame.K_SPACE,
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: pygame.K_LEFT,
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: pygame.K_RIGHT,
    pygame.CONTROLLER_BUTTON_DPAD_UP: pygame.K_UP,
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: pygame.K_DOWN,
}
_STICK = {
    pygame.CONTROLLER_AXIS_LEFTX: (pygame.K_LEFT, pygame.K_RIGHT),
    pygame.CONTROLLER_AXIS_LEFTY: (pygame.K_UP, pygame.K_DOWN),
}
PUSHED, RELEASED = 20_000, 10_000  # of a stick's 32,767


class Gamepads:
    def __init__(self) -> None:
        controller.init()
        self._open: list[controller.Controller] = []  # only an open gamepad gives events
        self._pushed: set[tuple[int, int]] = set()  # each a gamepad and an axis

    def as_key(self, event: pygame.Event) -> pygame.Event:
        """The key that a gamepad's event stands for. Any other event is given back."""
        key = None
        if event.type == pygame.CONTROLLERDEVICEADDED:  # at the start too, for each that is plugged in
            self._open = [*(pad for pad in self._open if pad.attached()), controller.Controller(event.device_index)]
        elif event.type == pygame.CONTROLLERBUTTONDOWN:
            key = _BUTTONS.get(event.button)
        elif event.type == pygame.CONTROLLERAXISMOTION and event.axis in _STICK:
            stick = (event.instance_id, event.axis)
            if abs(event.value) < RELEASED:
                self._pushed.discard(stick)
            elif abs(event.value) > PUSHED and stick not in self._pushed:
                self._pushed.add(stick)
                key = _STICK[event.axis][event.value > 0]
        return event if key is None else pygame.Event(pygame.KEYDOWN, key=key, mod=0)
