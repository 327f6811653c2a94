import threading

import pytest
from support.fake_devices import PATIENCE_S, wait_until

from flipper.engine import live
from flipper.engine.live import Worker
from flipper.events import Tick


class Ticks:
    def __init__(self, count):
        self._batches = iter([[Tick(t), Tick(t + 1)] for t in range(0, count, 2)])
        self.closed = False

    def read(self):
        return next(self._batches, None)

    def close(self):
        self.closed = True


class Echo:
    def __init__(self, fails_at=None):
        self._fails_at = fails_at
        self.threads = set()

    def push(self, item):
        self.threads.add(threading.current_thread())
        if item.t == self._fails_at:
            raise ValueError("broken")
        return [item.t]


def test_inputs_and_calls_run_in_order_on_one_other_thread():
    source, echo = Ticks(6), Echo()
    with Worker(source, echo) as worker:
        wait_until(worker.ended.is_set)
        worker.send(lambda: ["sent"])
        thread = worker.call(threading.current_thread).result(PATIENCE_S)
        assert worker.events() == [0, 1, 2, 3, 4, 5, "sent"] and worker.events() == []
    assert echo.threads == {thread} != {threading.current_thread()}
    assert source.closed


def test_a_failure_comes_out_once_after_the_events_before_it_and_calls_still_work():
    with Worker(Ticks(6), Echo(fails_at=2)) as worker:
        wait_until(worker.ended.is_set)
        assert worker.events() == [0, 1]
        with pytest.raises(ValueError, match="broken"):
            worker.events()
        assert worker.events() == []
        assert isinstance(worker.call(lambda: 1 / 0).exception(PATIENCE_S), ZeroDivisionError)


def test_closing_first_does_the_jobs_already_given(monkeypatch):
    monkeypatch.setattr(live, "PATIENCE_S", PATIENCE_S)
    with Worker(Ticks(0)) as worker:
        saved = worker.call(lambda: "saved")
    assert saved.result(0) == "saved"


@pytest.mark.fault(7)
def test_closing_does_not_wait_for_a_job_that_hangs(monkeypatch):
    monkeypatch.setattr(live, "PATIENCE_S", 0.05)
    source, release = Ticks(0), threading.Event()
    with Worker(source) as worker:
        worker.call(release.wait)
    assert source.closed
    release.set()
