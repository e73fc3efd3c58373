import json
from itertools import islice

import cv2
import numpy as np
import pytest
from prometheus_client.parser import text_string_to_metric_families

from leeward.models.catalogue import MODELS
from tests.support.api import mjpeg_frames
from tests.support.leeward import Service
from tests.support.processes import free_port, wait_for
from tests.support.rtsp import RtspServer, walk, write_footage

PASSWORD = "p@ss#word"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    footage = write_footage(folder / "walk.mp4", lambda time: walk(time, enters=3), seconds=6)
    with (
        RtspServer(folder, login=("admin", PASSWORD)) as cameras,
        cameras.publish(footage, "gate"),
        Service(folder) as service,
    ):
        yield service, cameras


def decode(data):
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE)


def shows_the_walker(mask):
    """The walker covers 4% of the picture, in a band across its middle."""
    marked = mask > 127
    return 0.02 < marked.mean() < 0.1 and not marked[: len(mask) // 4].any()


@pytest.mark.parametrize("model", MODELS)
def test_from_a_password_protected_rtsp_stream_to_every_output(site, model):
    service, cameras = site
    with service.http.stream(
        "GET", f"/api/v1/events/stream?camera={model}&type=motion.started", timeout=200
    ) as sse:
        service.add(model, cameras.url("gate"), username="admin", password=PASSWORD, model={"type": model})
        from_sse = json.loads(next(line for line in sse.iter_lines() if line.startswith("data:"))[5:])

    with service.redis as redis:
        [(_, entries)] = redis.xread({"leeward:events": 0})
        assert json.loads(dict(entries)[from_sse["id"].encode()][b"data"]) == from_sse

        def walker_in_redis():
            masks = [decode(fields[b"png"]) for _, fields in redis.xrange(f"leeward:masks:{model}")]
            return [mask for mask in masks if shows_the_walker(mask)]

        mask = wait_for(walker_in_redis, every=0.5)[0]
    assert mask.shape == (180, 320)
    assert set(np.unique(mask)) == {0, 255}

    with service.http.stream("GET", f"/api/v1/cameras/{model}/mask.mjpg") as preview:
        assert any(shows_the_walker(decode(jpeg)) for jpeg in islice(mjpeg_frames(preview), 300))
    assert decode(service.http.get(from_sse["snapshot"]).content).shape == (180, 320)

    metrics = service.http.get("/metrics").text
    samples = [sample for family in text_string_to_metric_families(metrics) for sample in family.samples]
    mine = {sample.name: sample.value for sample in samples if sample.labels.get("camera") == model}
    assert mine["leeward_frames_decoded_total"] >= mine["leeward_frames_analysed_total"] > 0
    assert any(
        sample.name.endswith("_bucket") and sample.value and sample.labels["worker"] for sample in samples
    )
    assert PASSWORD not in metrics + service.output + json.dumps(service.messages())
    service.http.delete(f"/api/v1/cameras/{model}")


def test_a_camera_that_cannot_be_opened_says_why_in_its_status_and_in_a_connection_test(site):
    service, cameras = site
    faults = {
        "password": {"source": cameras.url("gate"), "username": "admin", "password": "wrong-secret"},
        "path": {"source": cameras.url("absent"), "username": "admin", "password": PASSWORD},
        "refused": {"source": f"rtsp://127.0.0.1:{free_port()}/gate"},
    }
    for word, camera in faults.items():
        service.add(word, **camera)
        error = service.wait_for_state(word, "offline")["error"]
        assert word in error
        assert service.http.post("/api/v1/probe", json=camera).json()["error"] == error
    assert "wrong-secret" not in service.output

    tested = service.http.post("/api/v1/probe", json=faults["password"] | {"password": PASSWORD}).json()
    assert (tested["ok"], tested["source_size"]) == (True, [320, 180])


def test_editing_one_camera_keeps_its_background_and_disturbs_no_other(site):
    service, cameras = site
    for camera in "edited", "other":
        service.add(camera, cameras.url("gate"), username="admin", password=PASSWORD)
    before = {camera: service.wait_for_state(camera, "online") for camera in ("edited", "other")}
    zone = {"name": "path", "polygon": [[0, 0], [1, 0], [1, 1], [0, 1]]}
    assert service.http.patch("/api/v1/cameras/edited", json={"sensitivity": 0.6, "zones": [zone]}).is_success

    seen = []
    wait_for(lambda: seen.extend(map(service.status, ["other", "edited"])) or seen[-1]["zones"] == ["path"])
    assert {status["state"] for status in seen} == {"online"}
    for camera, status in before.items():
        counters = service.status(camera)["counters"]
        assert counters["frames_analysed"] >= status["counters"]["frames_analysed"]
        assert counters["reconnects"] == 0
        assert len(service.messages(camera, "camera.online")) == 1

    service.http.patch("/api/v1/cameras/edited", json={"enabled": False})
    wait_for(lambda: service.messages("edited")[-1]["type"] == "camera.offline")
    assert service.status("edited")["state"] == "disabled"
    assert service.status("other")["state"] == "online"
