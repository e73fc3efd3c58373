import threading
import time

from leeward_workers.camera import turns
from leeward_workers.camera.turns import Turn


def overlaps(second):
    """Whether `second` gets going while another camera has the turn."""
    entered = threading.Event()

    def analyse():
        with second:
            entered.set()

    with Turn():
        thread = threading.Thread(target=analyse)
        thread.start()
        meanwhile = entered.wait(1)
    thread.join()
    assert entered.is_set()
    return meanwhile


def test_brief_analyses_wait_for_each_other(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE", 60)
    assert not overlaps(Turn())


def test_a_camera_that_hangs_holds_no_one_up():
    assert overlaps(Turn())


def test_a_slow_model_stays_out_of_the_queue(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE", 60)
    slow = Turn()
    for _ in range(4):
        with slow:
            until = time.thread_time() + 4 * turns.BRIEF
            while time.thread_time() < until:
                pass
    assert overlaps(slow)
