"""Starts the camera's models and imports the detectors, on a thread, while the devices open."""

import importlib
import threading
from dataclasses import replace
from typing import TYPE_CHECKING

from flipper.errors import FlipperError
from flipper.runtime.snapshot import ModelsState
from flipper.sight.models import Models, fetch_models

if TYPE_CHECKING:
    from flipper.sight.nets import Nets


class ModelLoader:
    """They are started once and lent to each activity in turn, so that no change of screen waits for MediaPipe."""

    def __init__(self, models: Models | None = None) -> None:
        self._given = models
        self._nets: Nets | None = None
        self.state = ModelsState(ready=models is not None)

    @property
    def models(self) -> "Models | Nets | None":
        return self._given or self._nets

    def start(self) -> None:
        if not (self.state.loading or self.state.ready):
            self.state = ModelsState(loading=True)
            threading.Thread(target=self._load, name="flipper-loading", daemon=True).start()

    def close(self) -> None:
        if self._nets:
            self._nets.close()

    def _load(self) -> None:
        problem = ""
        try:
            importlib.import_module("flipper.hearing.ear")
            models = fetch_models(self._note_progress)
            importlib.import_module("flipper.sight.eye")
            self._nets = importlib.import_module("flipper.sight.nets").Nets(models)
        except FlipperError as error:
            problem = str(error)
        except (ImportError, OSError) as error:
            problem = f"A library will not load ({error}). Choose Check-up, under For grown-ups."
        finally:
            self.state = ModelsState(ready=self.models is not None, problem=problem)

    def _note_progress(self, share: float) -> None:
        self.state = replace(self.state, progress=share)
