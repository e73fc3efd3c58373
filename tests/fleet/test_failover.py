import contextlib
import signal
import time
from collections import Counter

import pytest

from tests.fleet.checks import MaskLog, assert_every_start_has_one_end, event_lives
from tests.support.leeward import Api, Worker
from tests.support.processes import wait_for

CAMERAS = ["a", "b", "c", "d"]

# Stands in for a stream that brings down the decoder.
POISON = """
import ctypes, sys

def poisoned_open(source, *rest, **options):
    if "poison" in str(source):
        {fault}
    return real_open(source, *rest, **options)

if "leeward_workers.pool" in sys.orig_argv:
    import av
    real_open, av.open = av.open, poisoned_open
"""


@pytest.fixture
def api(tmp_path, redis_server, media):
    with Api(tmp_path, "--media-dir", media, redis_url=redis_server.url) as api:
        yield api


@pytest.fixture
def join(tmp_path, redis_server, media, api):
    """Starts a worker on a node of this name, and waits until the fleet knows it."""
    with contextlib.ExitStack() as stack:

        def start(node, *options, env=None):
            options = "--media-dir", media, "--node", node, *options
            worker = stack.enter_context(Worker(tmp_path, redis_server.url, *options, name=node, env=env))
            worker.id = wait_for(
                lambda: [w["id"] for w in api.http.get("/api/v1/workers").json() if w["node"] == node]
            )[0]
            return worker

        yield start


def owners(api):
    statuses = api.http.get("/api/v1/status").json().values()
    return Counter(status["worker"] for status in statuses if status["state"] == "online")


def test_cameras_move_to_a_worker_that_joins_and_are_handed_back_on_sigterm(api, join, redis_server):
    first = join("first")
    with MaskLog(redis_server.url, CAMERAS) as masks:
        for camera in CAMERAS:
            api.add(camera, "file://busy.mp4")
        wait_for(lambda: owners(api) == {first.id: 4}, 200)
        second = join("second")
        wait_for(lambda: owners(api) == {first.id: 2, second.id: 2}, 120)
        assert first.terminate() == 0
        assert [worker["id"] for worker in api.http.get("/api/v1/workers").json()] == [second.id]
        wait_for(lambda: owners(api) == {second.id: 4})
        assert second.terminate() == 0
    masks.assert_one_publisher_at_a_time()
    assert_every_start_has_one_end(api.messages())


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_paused_workers_camera_runs_elsewhere_and_its_event_ends_once(
    api, join, redis_server, fault
):
    workers = {worker.id: worker for worker in (join("first"), join("second"))}
    with MaskLog(redis_server.url, "ab") as masks:
        for camera in "ab":
            api.add(camera, "file://busy.mp4")
        wait_for(lambda: len(owners(api)) == 2, 200)
        before = wait_for(lambda: (status := api.status("a"))["motion"] and status)
        victim = workers.pop(before["worker"])
        victim.signal_group(fault)
        [survivor] = workers
        wait_for(lambda: masks.publisher("a") == survivor, 10)

        victim.signal_group(signal.SIGCONT)
        late = wait_for(lambda: (status := api.status("a"))["motion"] and status)
        time.sleep(2)  # for a woken worker to try to publish
    assert late["event_id"] != before["event_id"]
    assert event_lives(api.messages())[before["event_id"]][-1] == "ended"
    masks.assert_one_publisher_at_a_time()


def test_with_no_worker_left_the_api_ends_the_event_and_reports_the_camera(api, join):
    worker = join("only")
    api.add("a", "file://busy.mp4")
    wait_for(lambda: api.messages("a", "motion.started"), 200)
    worker.kill()
    wait_for(lambda: api.messages("a", "camera.offline"))
    assert_every_start_has_one_end(api.messages())
    status = api.status("a")
    assert (status["state"], status["motion"], status["error"]) == ("pending", False, "no worker is running")


def test_a_camera_beyond_capacity_or_without_its_node_waits_until_it_can_run(api, join):
    join("first", "--max-cameras", 1)
    api.add("a", "file://busy.mp4")
    api.wait_for_state("a", "online")
    api.add("b", "file://busy.mp4")
    api.add("c", "file://busy.mp4", node="barn")
    wait_for(lambda: "at capacity" in api.status("b")["error"])
    assert api.status("c")["error"] == "no worker is running on node barn"
    barn = join("barn")
    wait_for(lambda: owners(api)[barn.id] == 2)


@pytest.mark.parametrize(
    "fault", ["ctypes.string_at(0)", "ctypes.PyDLL(None).sleep(1000)"], ids=["crash", "hang"]
)
def test_a_stream_that_brings_down_its_process_is_isolated_and_never_reaches_another_worker(
    api, join, tmp_path, fault
):
    (tmp_path / "sitecustomize.py").write_text(POISON.format(fault=fault))
    first = join("first", env={"PYTHONPATH": str(tmp_path)})
    api.add("good", "file://busy.mp4", node="first")
    api.add("bad", "rtsp://127.0.0.1:1/poison")
    wait_for(lambda: "runs apart" in (api.status("bad")["error"] or ""), 200)
    second = join("second")

    frames = api.wait_for_state("good", "online")["counters"]["frames_analysed"]
    crashes = first.output.count("The process running bad ")
    wait_for(lambda: first.output.count("The process running bad ") > crashes)
    assert api.status("good")["counters"]["frames_analysed"] > frames
    assert api.status("bad")["worker"] == first.id
    assert "The process running" not in second.output
