"""Microphones in simulated time: each hears the same clicks, and their times must come out true."""

import numpy as np
import pytest
from support.fake_devices import only

from flipper.devices.merging import OVERDUE_S, Merger, Track
from flipper.devices.sample_clock import Piece, SampleClock
from flipper.devices.sound_link import Packet
from flipper.devices.sound_process import BACKLOG_S
from flipper.events import AudioBlock, Gap

PACKET_S = 0.02


def packets(length_s, *, rate=8000, ppm=0, latency_s=0.0, age=None, lost=(0, 0), flagged=False, arrival=None):
    """The world clicks half-way through every second."""
    rng = np.random.default_rng(rate)
    size, arrived_s, overflowed = round(PACKET_S * rate), 0.0, False
    for index in range(round(length_s / PACKET_S)):
        times_s = (index * size + np.arange(size + 1)) / (rate * (1 + ppm / 1e6))
        if lost[0] <= times_s[0] < lost[1]:
            overflowed = flagged
            continue
        due_s = times_s[-1] + latency_s
        arrived_s = max(arrived_s, (arrival(due_s) if arrival else due_s) + rng.exponential(0.002))
        samples = np.exp(-(((times_s[:-1] % 1 - 0.5) / 0.0005) ** 2)).astype(np.float32)[:, None]
        yield Packet(arrived_s, age(rng) if age else arrived_s - times_s[0], overflowed, samples), rate
        overflowed = False


def capture(*microphones, reads=lambda now_s: True):
    clocks, tracks, merger, items = {}, [Track() for _ in microphones], Merger(), []
    arrivals = [(packet, rate, track) for each, track in zip(microphones, tracks, strict=True) for packet, rate in each]
    for packet, rate, track in sorted(arrivals, key=lambda arrival: arrival[0].arrived_s):
        clock = clocks.setdefault(track, SampleClock(rate))
        track.put(clock.push(packet), clock.rate)
        if all(track.rate for track in tracks) and reads(packet.arrived_s):
            items += merger.pull(tracks, packet.arrived_s - OVERDUE_S)
    assert [item.start_s for item in items[1:]] == [item.end_s for item in items[:-1]]
    return items


def errors_s(items, channel=0):
    """By the second in which a click was heard: how late it was heard."""
    found = {}
    for block in only(AudioBlock, items):
        if block.samples[:, channel].max() > 0.9:
            t = block.start_s + block.samples[:, channel].argmax() / block.rate
            found[int(t)] = t % 1 - 0.5
    return found


def lost_s(items):
    return sum(gap.end_s - gap.start_s for gap in only(Gap, items))


def test_microphones_with_their_own_rates_delays_and_drifts_agree():
    items = capture(packets(60, ppm=200, latency_s=0.01), packets(60, rate=11025, ppm=-200, latency_s=0.06))
    assert not only(Gap, items) and {block.rate for block in items} == {11025}
    for channel in (0, 1):
        errors = errors_s(items, channel)
        assert len(errors) == 60 and max(map(abs, errors.values())) < 0.0015
        assert abs(errors[59]) < 0.0003  # left alone, each would be 12 ms out by now


@pytest.mark.fault(5)
@pytest.mark.parametrize("flagged", [True, False], ids=["reported", "unreported"])
def test_lost_sound_is_a_gap_and_later_times_are_right(flagged):
    items = capture(packets(5, lost=(2.0, 2.1), flagged=flagged))
    (gap,) = only(Gap, items)
    assert 1.99 < gap.start_s <= 2.0 and 2.1 <= gap.end_s < 2.15
    assert list(errors_s(items).values()) == pytest.approx([0] * 5, abs=0.001)


@pytest.mark.fault(5)
def test_sound_from_a_buffer_that_then_overflowed_is_never_given_the_wrong_time():
    items = capture(packets(5, lost=(2.6, 2.8), flagged=True, arrival=lambda t: 2.8 if 2.4 < t < 2.8 else t))
    assert any(gap.start_s < 2.5 < gap.end_s for gap in only(Gap, items))
    assert errors_s(items) == pytest.approx({0: 0, 1: 0, 3: 0, 4: 0}, abs=0.001)


@pytest.mark.fault(5)
@pytest.mark.parametrize(
    "arrival",
    [lambda t: 2.6 if 2.1 < t < 2.6 else t, lambda t: t + 0.1 * (2 < t < 2.6), lambda t: np.ceil(t * 5 - 1e-6) / 5],
    ids=["stall", "busy spell", "bursts"],
)
def test_sound_that_is_only_late_is_not_lost(arrival):
    items = capture(packets(5, arrival=arrival))
    assert not only(Gap, items)
    assert [errors_s(items)[second] for second in range(1, 5)] == pytest.approx([0] * 4, abs=0.002)


@pytest.mark.fault(5)
def test_a_long_delay_that_was_taken_for_a_loss_is_put_right():
    items = capture(packets(7, arrival=lambda t: t + 0.1 if 2 < t < 3 else t))
    assert only(Gap, items)
    assert [errors_s(items)[second] for second in (4, 5, 6)] == pytest.approx([0] * 3, abs=0.001)


@pytest.mark.fault(6)
@pytest.mark.parametrize(
    "age",
    [lambda rng: 0.0, lambda rng: 86400.0, lambda rng: rng.normal(0.1, 1), lambda rng: float("nan"), lambda rng: 0.001],
    ids=["zero", "another clock", "wild", "nan", "under-reported"],
)
def test_bad_driver_stamps_leave_only_a_steady_lag(age):
    items = capture(packets(4, latency_s=0.03, age=age))
    assert not only(Gap, items)
    assert list(errors_s(items).values()) == pytest.approx([0.03] * 4, abs=0.001)


@pytest.mark.fault(36)
@pytest.mark.parametrize("ppm", [-30_000, -10_000, -6000, 6000, 10_000])
def test_a_clock_that_is_far_out_makes_no_gap(ppm):
    items = capture(packets(20, ppm=ppm))
    errors = errors_s(items)
    assert not only(Gap, items)
    assert [errors[second] for second in range(10, 19)] == pytest.approx([0] * 9, abs=0.005)


@pytest.mark.fault(37)
@pytest.mark.parametrize("arrival", [None, lambda t: np.ceil(t * 10) / 10], ids=["steady", "bursts"])
@pytest.mark.parametrize(("stated", "true"), [(48000, 44100), (44100, 48000), (16000, 8000), (8000, 16000)])
def test_a_wrongly_stated_rate_is_measured_and_used(stated, true, arrival):
    items = capture(packets(8 * true / stated, rate=stated, ppm=(true / stated - 1) * 1e6, arrival=arrival))
    settled = [item for item in items if item.start_s > 2]
    assert not only(Gap, settled) and {block.rate for block in settled} == {true}
    assert [errors_s(items)[second] for second in range(2, 7)] == pytest.approx(
        [0] * 5, abs=0.015 if arrival else 0.002
    )


@pytest.mark.fault(37)
def test_a_loss_is_still_a_gap_at_a_measured_rate():
    items = capture(packets(8, ppm=-81_250, lost=(5.0, 5.1)))
    measuring, gap = only(Gap, items)
    assert measuring.end_s < 1
    assert 4.97 < gap.start_s <= 5.02 and 5.1 <= gap.end_s < 5.17
    assert errors_s(items)[6] == pytest.approx(0, abs=0.002)


@pytest.mark.fault(5)
@pytest.mark.parametrize("start_s", [0.4, 0.7, 1.0, 2.0, 4.6])
def test_a_short_loss_is_never_taken_for_a_slow_clock(start_s):
    items = capture(packets(7, lost=(start_s - 0.001, start_s + 0.039)))
    assert len(only(Gap, items)) == 1 and errors_s(items)[6] == pytest.approx(0, abs=0.001)


def test_when_one_microphone_stops_the_others_are_not_judged_alone():
    items = capture(packets(5), packets(2))
    assert only(AudioBlock, items)[-1].end_s <= 2 and items[-1].end_s == pytest.approx(5 - OVERDUE_S, abs=0.05)


def test_a_slow_consumer_loses_nothing_until_the_backlog_is_full():
    assert not lost_s(capture(packets(22), reads=lambda t: not 1 < t < 21))
    items = capture(packets(BACKLOG_S + 5), reads=lambda t: not 1 < t < BACKLOG_S + 4)
    assert lost_s(items) == pytest.approx(3, abs=0.1)
    assert errors_s(items)[6] == pytest.approx(0, abs=0.001)


def test_correcting_drift_adds_no_clicks_to_a_whistle():
    rate, skew, track = 48000, 1.0003, Track()
    edges_s = np.arange(51) * 480 / rate * skew
    tone = (0.5 * np.sin(2 * np.pi * 3000 * np.arange(50 * 480) / rate * skew)).astype(np.float32).reshape(50, 480, 1)
    track.put([Piece(edges_s[at], edges_s[at + 1], tone[at]) for at in range(50)], rate)
    blocks = only(AudioBlock, Merger().pull([track], 0.5))
    heard = np.concatenate([block.samples[:, 0] for block in blocks])
    true = 0.5 * np.sin(2 * np.pi * 3000 * (blocks[0].start_s + np.arange(len(heard)) / rate))
    assert len(heard) > 0.49 * rate and np.abs(heard - true).max() < 0.5e-3
