"""The check-up and the bug report, with findings that are staged: the real ones would depend on the computer."""

from collections.abc import Callable

from flipper.doctor.findings import Checking, Finding, Progress
from flipper.doctor.process import DoctorProcess
from flipper.flaws import Flaw
from flipper.screenshots.stepping import SteppedApp
from flipper.ui.menus.doctor import DoctorScreen

EARLY = (
    Finding("ok", "libraries", "They all load."),
    Finding("ok", "models", "Whole, and they run."),
    Checking("microphone", "Now clap three times!", asks=True),
)
LATE = (
    Finding(
        "ok",
        "camera",
        "Jill's USB Webcam: 1280x720, 30 pictures a second.",
        ("fine",),
        {"width": 1280, "height": 720, "rate": 30},
    ),
    Finding(
        "ok",
        "microphone",
        "Noise at -62 dB, loudest sound at -9 dB, claps heard: 3.",
        (),
        {"noise dB": -62, "peak dB": -9, "claps": 3},
    ),
    Finding("note", "microphone", Flaw.SUPPRESSION.words, ("noise suppression",)),
    Finding("ok", "speaker", "It opens at 48 kHz."),
    Finding("ok", "speed", "Judging 4 players at 720p takes 41% of real time."),
    Finding("ok", "drawing", "Drawing the game at 1920x1080 takes 9 ms a frame."),
)


class StagedDoctor(DoctorProcess):
    """Gives whatever is put in `coming`."""

    def __init__(self) -> None:
        self.coming: list[Progress] = []
        self.finished = False

    def poll(self) -> list[Progress]:
        news, self.coming = self.coming, []
        return news

    def close(self) -> None:
        self.finished = True


def tour(app: SteppedApp, shoot: Callable[[str], None]) -> None:
    doctor = StagedDoctor()
    app.push(DoctorScreen(app, lambda _: doctor))
    doctor.coming += EARLY
    app.run_for(0.1)
    shoot("check-up-listening")
    doctor.coming += LATE
    doctor.close()
    app.run_for(0.1)
    shoot("check-up")
    app.click("Bug report")
    shoot("bug-report")
