"""The check-up: it lends the devices to the doctor, and shows what works and what to mend."""

from collections.abc import Callable, Sequence
from functools import partial

from flipper.doctor.findings import Checking, Finding, Grade
from flipper.doctor.process import DoctorProcess
from flipper.errors import FlipperError
from flipper.runtime.commands import CloseSource
from flipper.ui.app import App, Screen
from flipper.ui.art import palette
from flipper.ui.widgets.box import FOOT, Box
from flipper.ui.widgets.controls import Page

TILES = Box(60, 136, 1480, 190)
HEADLINE = Box(60, 346, 1480, 84)
DETAILS = Box(60, 440, 1480, 320)
# Each tile's label, and the doctor's subjects that it stands for.
SUBJECTS = {
    "Game files": ("libraries", "models"),
    "Camera": ("camera", "table camera"),
    "Microphone": ("microphone",),
    "Speaker": ("speaker",),
    "Judging": ("speed",),
    "Drawing": ("drawing",),
}
MARKS: dict[Grade, str] = {"FAIL": "cross", "note": "warning", "ok": "tick"}  # the worst first
HEADLINES: dict[Grade, str] = {
    "FAIL": "Something needs mending",
    "note": "Ready to play, but it could be better",
    "ok": "Ready to play!",
}


class DoctorScreen(Screen):
    takes_signals = False  # a late clap for the microphone's test must not close it

    def __init__(self, app: App, doctor: Callable[[Sequence[str]], DoctorProcess] = DoctorProcess) -> None:
        super().__init__(app)
        self._new_doctor = doctor
        self._doctor: DoctorProcess | None = None
        self._checking = self._begun = False
        self._findings: list[Finding] = []
        self._step = Checking("", "")
        self._chosen: str | None = None

    @property
    def waits(self) -> bool:
        return self._checking

    def enter(self) -> None:
        if not self._begun:
            self._begin()

    def leave(self) -> None:
        self._end()

    def update(self) -> None:
        if self._checking and self._doctor is None and self.app.runtime.answered:  # the devices are free
            try:
                self._doctor = self._new_doctor(self._arguments())
            except FlipperError:
                self._end()
                raise
        if self._doctor:
            for news in self._doctor.poll():
                if isinstance(news, Finding):
                    self._findings.append(news)
                else:
                    self._step = news
            if self._doctor.finished:
                self._end()

    def draw(self, page: Page) -> None:
        page.title("Check-up")
        shown = None if self._checking else self._chosen or min(SUBJECTS, key=self._rank)
        for label, box in zip(SUBJECTS, TILES.columns(len(SUBJECTS), 20), strict=True):
            self._draw_tile(page, label, box, label == shown)
        if shown is None:
            asks = self._step.asks
            page.text(self._step.words, Box(60, 346, 1480, 414), 96 if asks else 56, palette.ACCENT)
            page.button("Stop", FOOT.centred_row(1, 420)[0], self.back, primary=True)
            return
        if grade := _worst(self._findings):
            page.label(HEADLINES[grade], HEADLINE, 56, palette.ACCENT, MARKS[grade])
        page.panel(DETAILS)
        findings = self._findings_of(shown)
        to_mend = [each for each in findings if each.grade != "ok"]
        words = "\n".join(each.words for each in to_mend or findings) or "This was not checked."
        page.text(words, DETAILS.inset(32, 12), 38, align="left")
        again, report, done = FOOT.centred_row(3, 420, 30)
        page.button("Check again", again, self._begin)
        page.button("Bug report", report, self._show_report)
        page.button("Done", done, self.back, primary=True)

    def _draw_tile(self, page: Page, label: str, box: Box, shown: bool) -> None:
        if not self._checking:
            page.area(label, box, partial(self._choose, label))
        page.panel(box, palette.PANEL, 24, palette.ACCENT if shown else None)
        mark, name = box.inset(14).rows((5, 3))
        if self._checking and self._step.subject in SUBJECTS[label]:
            page.icon("clock", mark)
        elif grade := _worst(self._findings_of(label)):
            page.icon(MARKS[grade], mark)
        page.text(label, name, 32)

    def _findings_of(self, label: str) -> list[Finding]:
        return [each for each in self._findings if each.subject in SUBJECTS[label]]

    def _rank(self, label: str) -> tuple[int, bool]:
        """The worst comes first. If all is well, what the microphone heard is of most interest."""
        return list(MARKS).index(_worst(self._findings_of(label)) or "ok"), label != "Microphone"

    def _choose(self, label: str) -> None:
        self._chosen = label

    def _begin(self) -> None:
        self._checking = self._begun = True
        self._findings, self._chosen = [], None
        self._step = Checking("libraries", "Getting ready…")
        self.app.runtime.send(CloseSource())

    def _end(self) -> None:
        if self._doctor:
            self._doctor.close()
        if self._checking:
            self.app.runtime.restore_devices()
        self._doctor, self._checking = None, False

    def _arguments(self) -> list[str]:
        width, height = self.app.window.surface.get_size()
        arguments = [f"--size={width}x{height}"]
        if devices := self.app.runtime.devices:
            choices = [("camera", devices.camera), ("table-camera", devices.table_camera)]
            choices += [("mic", each) for each in devices.microphones]
            arguments += [f"--{option}={choice}" for option, choice in choices if choice]
        return arguments

    def _show_report(self) -> None:
        from flipper.ui.menus.bug_report import BugReportScreen  # the menu does not wait for the reader of recordings

        self.app.push(BugReportScreen(self.app, self._findings))


def _worst(findings: Sequence[Finding]) -> Grade | None:
    return next((grade for grade in MARKS if any(each.grade == grade for each in findings)), None)
