import numpy as np
import pytest

from flipper.devices.stamps import CaptureTimes, RisingStamps

BAD_MS = [0, 33, 33, 20, -1, 167, 200]


@pytest.mark.fault(17)
@pytest.mark.parametrize("stamps_ms", [BAD_MS, [0, 33, 1e12, 100, None, float("nan"), 200]])
def test_a_files_bad_stamps_are_repaired(stamps_ms):
    stamps = RisingStamps()
    times_s = [stamps.repair(stamp and stamp / 1000) for stamp in stamps_ms]
    assert times_s == pytest.approx(np.arange(7) / 30, abs=0.001)


@pytest.mark.fault(17)
def test_a_cameras_frames_rise_by_whole_milliseconds_even_when_they_arrive_together():
    times = CaptureTimes()
    times_ms = [int(1000 * times.time_of(5.0, stamp / 1000)) for stamp in BAD_MS]
    assert min(np.diff(times_ms)) >= 1


@pytest.mark.fault(13)
def test_frames_that_waited_in_a_buffer_get_the_time_of_their_capture():
    times, taken_s = CaptureTimes(), np.arange(120) / 30
    arrived_s = np.where((taken_s > 3) & (taken_s < 3.4), 3.4, taken_s)
    found_s = [times.time_of(arrived, 900 + taken) for arrived, taken in zip(arrived_s, taken_s, strict=True)]
    assert found_s == pytest.approx(taken_s)


@pytest.mark.fault(6)
@pytest.mark.fault(14)
@pytest.mark.parametrize("stamp", [lambda index: 0.0, lambda index: index / 30, lambda index: None])
def test_stamps_that_do_not_keep_step_give_way_to_arrivals(stamp):
    times = CaptureTimes()
    assert [times.time_of(index / 15, stamp(index)) for index in range(90)] == pytest.approx(np.arange(90) / 15)
