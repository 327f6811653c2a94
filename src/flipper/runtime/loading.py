"""Gets the camera's models and imports the detectors, on a thread, while the devices open."""

import importlib
import threading
from dataclasses import replace

from flipper.errors import FlipperError
from flipper.runtime.snapshot import ModelsState
from flipper.sight.models import Models, fetch_models


class ModelLoader:
    def __init__(self, models: Models | None = None) -> None:
        self.models = models
        self.state = ModelsState(ready=models is not None)

    def start(self) -> None:
        if not (self.state.loading or self.state.ready):
            self.state = ModelsState(loading=True)
            threading.Thread(target=self._load, name="flipper-loading", daemon=True).start()

    def _load(self) -> None:
        problem = ""
        try:
            importlib.import_module("flipper.hearing.ear")
            models = fetch_models(self._note_progress)
            importlib.import_module("flipper.sight.eye")
            self.models = models
        except FlipperError as error:
            problem = str(error)
        except (ImportError, OSError) as error:
            problem = f"A library will not load ({error}). Choose Check-up, under For grown-ups."
        finally:
            self.state = ModelsState(ready=self.models is not None, problem=problem)

    def _note_progress(self, share: float) -> None:
        self.state = replace(self.state, progress=share)
