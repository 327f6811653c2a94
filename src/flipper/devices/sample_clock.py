"""When each of a microphone's samples was taken, on the computer's clock.

Times come from the sample count. A packet may arrive late but never early, so the earliest arrivals show how the
count stands to the clock: they anchor it, measure the device's drift, and reveal sound that was lost.
Arrivals that fall behind or run ahead along a straight line show no loss, but a wrong rate.
"""

import math
from dataclasses import dataclass

from flipper.devices.sound_link import Packet
from flipper.devices.true_rate import Arrivals, Line
from flipper.events import Samples

# Reasoned from how drivers deliver, not fitted.
ON_TIME_S = 0.02  # a packet within this of its time proves that nothing was lost before it
SETTLE_S = 0.3  # to find an anchor; Bluetooth delivers in bursts of up to 0.2 s
CATCH_UP_S = 0.8  # for late packets, when the driver reports no loss: on a busy computer most are only late
LONGEST_AGE_S = 0.5  # a driver that claims more is wrong
STEER_EVERY_S = 1.0
STEER_GAIN, DRIFT_GAIN = 0.25, 0.016  # critically damped: settles in about 20 s
MOST_SKEW = 0.005  # a larger error is left to the measuring of the rate
MOST_STRETCH = 0.1  # of the held sound, to catch up with a rate that has just been measured


@dataclass(frozen=True, eq=False)
class Piece:
    """Samples, and the times that they span. Unless sound was lost, one starts exactly where the last ended."""

    start_s: float
    end_s: float
    samples: Samples


class SampleClock:
    def __init__(self, rate: int) -> None:
        self.rate = rate  # as stated, until it proves wrong
        self._period_s = 1 / rate
        self._arrivals = Arrivals()
        self._end_s: float | None = None  # the earliest that the last sample given out could have arrived
        self._held: list[tuple[Packet, int]] = []  # each with the count of samples held, up to its end
        self._latency_s: float | None = None
        self._drift = self._skew = 0.0
        self._least_late_s = math.inf
        self._steered_s = 0.0

    def push(self, packet: Packet) -> list[Piece]:
        """Late packets are held until it is clear whether they were only delayed, or came after a loss."""
        count = len(packet.samples) + (self._held[-1][1] if self._held else 0)
        self._held.append((packet, count))
        if packet.overflowed:
            self._arrivals.forget()
        self._arrivals.note(len(packet.samples), packet.arrived_s)
        patience_s = SETTLE_S
        if self._end_s is not None:
            late_s = packet.arrived_s - self._end_s - self._length_s(count)
            if abs(late_s) <= ON_TIME_S:
                pieces = self._release(self._end_s)
                self._steer(late_s, packet.arrived_s)
                return pieces
            if late_s > 0 and not any(held.overflowed for held, _ in self._held):
                patience_s = CATCH_UP_S
        if packet.arrived_s - self._held[0][0].arrived_s < patience_s:
            return []
        line = self._arrivals.line(self._period_s)
        return self._follow(line) if line else self._anchor()

    def _length_s(self, count: int) -> float:
        return count * self._period_s * (1 + self._skew)

    def _follow(self, line: Line) -> list[Piece]:
        if self._end_s is None or line.nominal_rate != self.rate:
            # A device nearly always runs at a usual rate, which is then truer than so short a measurement.
            self.rate, self._latency_s = line.nominal_rate, None
            self._use_period(1 / self.rate)
            return self._anchor()
        self._use_period(line.period_s)
        stretch = (line.end_s - self._end_s) / self._length_s(self._held[-1][1])
        if abs(stretch - 1) > MOST_STRETCH:
            return self._anchor()
        self._least_late_s, self._steered_s = math.inf, line.end_s
        return self._release(self._end_s, stretch)  # nothing was lost, so it is spread over the time that it took

    def _use_period(self, period_s: float) -> None:
        self._period_s, self._drift, self._skew = period_s, 0.0, 0.0

    def _anchor(self) -> list[Piece]:
        starts_s = [packet.arrived_s - self._length_s(count) for packet, count in self._held]
        earliest_s = min(starts_s)
        # The loss lies somewhere before the first packet that is on time by the new anchor, or just after it.
        first = next(index for index, start_s in enumerate(starts_s) if start_s - earliest_s <= ON_TIME_S)
        if self._latency_s is None:
            self._latency_s = self._believable_latency_s()
        start_s = earliest_s + self._length_s(self._held[first][1])
        self._held = self._held[first + 1 :]
        self._least_late_s, self._steered_s = math.inf, start_s
        return self._release(start_s)

    def _believable_latency_s(self) -> float:
        """From the converter to the callback. Where the driver cannot be believed, the camera's lag takes it up."""
        if not all(0 < packet.age_s < LONGEST_AGE_S for packet, _ in self._held):
            return 0.0
        return max(0.0, min(packet.age_s - self._length_s(len(packet.samples)) for packet, _ in self._held))

    def _release(self, start_s: float, stretch: float = 1.0) -> list[Piece]:
        pieces, latency_s = [], self._latency_s or 0.0
        for packet, _ in self._held:
            end_s = start_s + stretch * self._length_s(len(packet.samples))
            if not packet.overflowed:  # leaving it out makes a gap, however little was lost
                pieces.append(Piece(start_s - latency_s, end_s - latency_s, packet.samples))
            start_s = end_s
        self._held, self._end_s = [], start_s
        return pieces

    def _steer(self, late_s: float, now_s: float) -> None:
        self._least_late_s = min(self._least_late_s, late_s)
        if now_s - self._steered_s >= STEER_EVERY_S:
            if abs(self._skew) == MOST_SKEW and (line := self._arrivals.line(self._period_s)):
                self._use_period(line.period_s)
            error = self._least_late_s / STEER_EVERY_S
            self._drift = max(-MOST_SKEW, min(MOST_SKEW, self._drift + DRIFT_GAIN * error))
            self._skew = max(-MOST_SKEW, min(MOST_SKEW, self._drift + STEER_GAIN * error))
            self._least_late_s, self._steered_s = math.inf, now_s
