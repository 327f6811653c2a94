"""A second or two of a race, small enough to keep and to send to the window."""

from dataclasses import dataclass

from flipper.events import AudioBlock, Deed, Frame

JPEG_QUALITY = 80


@dataclass(frozen=True, eq=False)
class Still:
    t: float  # in a Replay, the moment that it shows on the microphone's clock
    jpeg: bytes

    @classmethod
    def of(cls, frame: Frame) -> "Still":
        import cv2  # a game by ear should not wait for it

        _, jpeg = cv2.imencode(".jpg", frame.pixels, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))
        return cls(frame.t, jpeg.tobytes())


@dataclass(frozen=True, eq=False)
class Replay:
    """Stills may be unevenly spaced, and there may be none."""

    start_s: float
    end_s: float
    stills: tuple[Still, ...]
    sound: AudioBlock | None  # one channel, from the start to the end
    marks: tuple[Deed, ...]  # what the players did

    def moment_at(self, share: float) -> float:
        return self.start_s + share * (self.end_s - self.start_s)

    def still_at(self, t: float) -> Still | None:
        return min(self.stills, key=lambda still: abs(still.t - t), default=None)
