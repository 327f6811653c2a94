"""The doctor's checks of the models, and of the computer's speed."""

import time
from contextlib import closing

import numpy as np
from msgspec.structs import replace

from flipper.doctor.findings import Finding
from flipper.engine import open_engine
from flipper.errors import FlipperError
from flipper.events import ACTIONS, Frame, Race
from flipper.profile import Profile
from flipper.sight.models import Models, models_folder, stored_models
from flipper.simulator.family import Family
from flipper.storage import FROZEN
from flipper.system import has_mediapipe_wheel, library_cure, why_no_sight

TRIAL_SEATS, TRIAL_SIZE, TRIAL_FPS = 4, (1280, 720), 30
BUSY_SHARE = 0.6  # of real time; the window and the camera need the rest
SMOOTH_FRAME_S, PLAYABLE_FRAME_S = 1 / 60, 1 / 30


def check_models() -> tuple[Models | None, Finding]:
    if why := why_no_sight():
        words = f"{why} Flipper plays by ear."
        if has_mediapipe_wheel():
            return None, Finding("FAIL", "models", words, ("mediapipe", "will not run"))
        return None, Finding("note", "models", words, ("mediapipe", "cannot be installed here"))
    folder = models_folder()
    if (models := stored_models()) is None:
        cure = "Unpack the whole download again" if FROZEN else "Start the game while online"
        words = f"They are not in {folder}, so Flipper would play by ear. {cure}."
        return None, Finding("FAIL", "models", words, ("missing",))
    try:
        with closing(open_engine(Profile.plain(2), sound=False, models=models)) as engine:
            engine.push(Frame(0.0, np.zeros((360, 640, 3), np.uint8)))
            engine.finish()
    except FlipperError as error:
        return None, Finding("FAIL", "models", f"{error} Flipper plays by ear.", ("will not run",))
    except Exception as error:  # noqa: BLE001 - MediaPipe's own code is loaded only now
        return None, Finding("FAIL", "models", f"They will not run ({error}). {library_cure()}.", ("will not run",))
    return models, Finding("ok", "models", f"Whole, and they run. They are in {folder}")


def judging_share(models: Models | None) -> float:
    """How much of real time the judging takes, while a simulated family races through each action in turn."""
    family = Family(TRIAL_SEATS, size=TRIAL_SIZE if models else None, fps=TRIAL_FPS)
    spent_s = 0.0
    with closing(open_engine(Profile.plain(TRIAL_SEATS), sound=True, models=models)) as engine:
        for item in family.until(0.5):  # finding the faces is done once, so it is not timed
            engine.push(item)
        start_s = family.reached_s
        for number, action in enumerate(ACTIONS):
            reveal_s = family.reached_s
            engine.open(Race(number, reveal_s, reveal_s + 1.5, (action,), tuple(range(TRIAL_SEATS))))
            for seat in range(TRIAL_SEATS):
                family.do(reveal_s + 0.5 + 0.1 * seat, seat, action)
            while family.reached_s < reveal_s + 1.5:
                for item in family.read() or ():
                    began_s = time.perf_counter()
                    engine.push(item)
                    spent_s += time.perf_counter() - began_s
    return spent_s / (family.reached_s - start_s)


def speed_finding(share: float, with_sight: bool) -> Finding:
    words = f"Judging {TRIAL_SEATS} players {'at 720p' if with_sight else 'by ear'} takes {share:.0%} of real time."
    found = Finding("ok", "speed", words, ("with sight" if with_sight else "by ear",), {"share of real time": share})
    if share < BUSY_SHARE:
        return found
    cure = "Close other programs and plug the laptop in, or play with no camera."
    return replace(found, grade="note" if share < 1 else "FAIL", words=f"{words} Verdicts will be late. {cure}")


def drawing_finding(frame_s: float, size: tuple[int, int]) -> Finding:
    words = f"Drawing the game at {size[0]}x{size[1]} takes {1000 * frame_s:.0f} ms a frame."
    found = Finding("ok", "drawing", words, (), {"width": size[0], "height": size[1], "ms a frame": 1000 * frame_s})
    if frame_s <= SMOOTH_FRAME_S:
        return found
    cure = "Make the window smaller, or close other programs."
    if frame_s <= PLAYABLE_FRAME_S:
        return replace(found, grade="note", words=f"{words} Cards will move less smoothly. {cure}")
    return replace(found, grade="note", words=f"{words} Cards will jerk. {cure}")
