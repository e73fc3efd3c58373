"""What Prometheus is told."""

import re
import subprocess

from prometheus_client.parser import text_string_to_metric_families

from leeward.schema.status import Counters
from leeward.schema.worker import LATENCY_BOUNDS, Latency
from tests.support.api import ROOT, PlayedWorker
from tests.support.processes import program, wait_for


def samples(api):
    families = text_string_to_metric_families(api.http.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def with_latencies(api, worker):
    worker.latencies = {"analyse": Latency(counts=(2, 3, *[0] * (len(LATENCY_BOUNDS) - 2), 1), seconds=4.5)}
    wait_for(lambda: "leeward_stage_seconds_sum" in api.http.get("/metrics").text)


def test_metrics_report_cameras_and_workers(api, worker):
    api.add_camera("dock", enabled=False)
    worker.say("gate", "motion.started", event_id="e")
    counters = Counters(frames_decoded=30, frames_analysed=20, frames_skipped=10, reconnects=2)
    worker.report("gate", motion=True, event_id="e", fps=9.5, lag_seconds=0.25, counters=counters)
    with_latencies(api, worker)
    expected = {
        ("leeward_cameras", "online"): 2,
        ("leeward_cameras", "offline"): 0,
        ("leeward_camera_state", "dock", "disabled"): 1,
        ("leeward_frames_decoded_total", "gate"): 30,
        ("leeward_frames_analysed_total", "gate"): 20,
        ("leeward_frames_skipped_total", "gate"): 10,
        ("leeward_reconnects_total", "gate"): 2,
        ("leeward_camera_motion", "gate"): 1,
        ("leeward_camera_lag_seconds", "gate"): 0.25,
        ("leeward_events_total", "gate", "motion.started"): 1,
        ("leeward_events_total", "yard", "motion.started"): 0,
        ("leeward_workers",): 1,
        ("leeward_worker_capacity_cores", "here", "played"): 1,
        ("leeward_stage_seconds_bucket", "0.0005", "analyse", "played"): 5,
        ("leeward_stage_seconds_count", "analyse", "played"): 6,
        ("leeward_stage_seconds_sum", "analyse", "played"): 4.5,
    }
    assert samples(api).items() >= expected.items()
    api.http.delete("/api/v1/cameras/gate")
    assert not [key for key in samples(api) if "gate" in key]


def test_promtool_accepts_them_whatever_a_node_is_called(api, worker, redis):
    node = 'tür "a" \\ b'
    with_latencies(api, worker)
    with PlayedWorker(redis.url, "odd", node):
        assert ("leeward_worker_cameras", node, "odd") in samples(api)
        scrape = api.http.get("/metrics").content
    checked = subprocess.run([program("promtool"), "check", "metrics"], input=scrape, capture_output=True)
    assert checked.returncode == 0, checked.stderr


def test_the_manual_lists_exactly_these_metrics(api):
    served = re.findall(r"# TYPE (\w+)", api.http.get("/metrics").text)
    listed = re.findall(r"^\| `(leeward_\w+)`", (ROOT / "docs/metrics.md").read_text(encoding="utf-8"), re.M)
    assert sorted(listed) == sorted(served)
