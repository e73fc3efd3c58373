"""Adding, changing and testing cameras, and what is said of bad input."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from leeward.schema.status import Probe
from leeward.store.leases import Leases
from leeward_service.limits import MAX_BODY_BYTES, MAX_ERRORS
from tests.support.api import PlayedWorker

CAMERAS, GATE = "/api/v1/cameras", "/api/v1/cameras/gate"
PASSWORD = "zq#x@v/k%41:jw"
ENCODED = quote(PASSWORD, safe="")


@pytest.fixture
def stored(redis):
    """The address that a worker would open."""
    return lambda: Leases(redis.client).registration("gate").address


def zone(*corners):
    return {"zones": [{"name": "path", "polygon": corners}]}


def test_a_camera_is_added_listed_and_deleted(api):
    added = api.http.post(CAMERAS, json={"id": "gate", "source": "demo://garden"})
    assert (added.status_code, added.headers["location"]) == (201, GATE)
    assert added.json().items() >= {"model": {"type": "fused"}, "fps": 10, "width": 360}.items()
    assert api.http.post(CAMERAS, json={"id": "gate", "source": "demo://shore"}).status_code == 409
    dock = api.add_camera("dock")
    assert api.http.get(CAMERAS).json() == [dock, added.json()]
    assert api.http.get(f"{GATE}/status").json().items() >= {"error": "no worker is running"}.items()
    assert api.http.delete(GATE).status_code == 204
    assert api.http.get(CAMERAS).json() == [dock]
    for reply in api.http.get(GATE), api.http.delete(GATE), api.http.patch(GATE, json={}):
        assert (reply.status_code, reply.json()) == (404, {"detail": "there is no camera gate"})


def test_put_adds_or_replaces(api):
    assert api.http.put(GATE, json={"source": "demo://garden", "fps": 5}).status_code == 201
    replaced = api.http.put(GATE, json={"id": "gate", "source": "demo://shore"})
    assert (replaced.status_code, replaced.json()["fps"]) == (200, 10)
    for method in "PUT", "PATCH":
        renamed = api.http.request(method, GATE, json={"id": "yard", "source": "demo://shore"})
        assert renamed.json()["detail"][0]["loc"] == ["body", "id"]
    assert api.http.get(CAMERAS).json() == [replaced.json()]


def test_patch_changes_only_what_it_names(api):
    before = api.add_camera(name="Gate", model={"type": "fccv", "stride": 2}, **zone((0, 0), (1, 0), (1, 1)))
    assert api.http.patch(GATE, json={"fps": 4, "name": None}).json() == before | {"fps": 4, "name": None}
    tuned = api.http.patch(GATE, json={"model": {"live": False}}).json()
    assert tuned["model"] == {"type": "fccv", "stride": 2, "live": False}
    assert api.http.patch(GATE, json={"model": {"type": "covariance"}}).json()["model"] == {
        "type": "covariance"
    }


def test_simultaneous_edits_are_all_kept(api):
    api.add_camera()
    edits = {"fps": 3, "width": 200, "name": "Gate", "sensitivity": 0.9, "cooldown": 7, "enabled": False}
    with ThreadPoolExecutor(len(edits)) as pool:
        list(pool.map(lambda name: api.http.patch(GATE, json={name: edits[name]}), edits))
    assert api.http.get(GATE).json().items() >= edits.items()


@pytest.mark.parametrize(
    ("fields", "where", "cause"),
    [
        ({"id": "a/b"}, "id", "letters"),
        ({"id": "x" * 65}, "id", "64"),
        ({"name": "two\nlines"}, "name", "control character"),
        ({"source": "ftp://127.0.0.1/a"}, "source", "scheme"),
        ({"source": "rtsp://127.0.0.1:99999/a"}, "source", "port"),
        ({"source": "demo://moon"}, "source", "garden"),
        ({"source": "file://../api.log"}, "source", "outside the media folder"),
        ({"source": "file://missing.mp4"}, "source", "no such file"),
        ({"fps": 0}, "fps", "greater than"),
        ({"sensitivty": 0.5}, "sensitivty", "no such field"),
        ({"model": {"type": "mog2"}}, "model", "fccv"),
        ({"model": {"type": "fccv", "stride": 99}}, "stride", "less than"),
        (zone((0, 0), (640, 0), (640, 360)), "polygon", "pixels"),
        (zone((0, 0), (1, 1), (1, 0), (0, 1)), "polygon", "self-crossing"),
        (zone((0, 0), (0.5, 0.5), (1, 1)), "polygon", "degenerate"),
    ],
)
def test_bad_input_names_its_field_and_cause_and_changes_nothing(api, fields, where, cause):
    before = api.add_camera()
    for method, path, rest in (
        ("POST", CAMERAS, before | {"id": "new"}),
        ("PUT", GATE, before),
        ("PATCH", GATE, {}),
        ("POST", "/api/v1/probe", before),
    ):
        reply = api.http.request(method, path, json=rest | fields)
        [error] = reply.json()["detail"]
        assert (reply.status_code, error["loc"][0], error["loc"][-1]) == (422, "body", where)
        assert cause in error["msg"]
    assert api.http.get(CAMERAS).json() == [before]


def test_a_file_must_lie_in_the_media_folder_but_may_go_later(api):
    (api.media_dir / "link.mp4").symlink_to(api.log)
    assert api.http.post(CAMERAS, json={"id": "gate", "source": "file://link.mp4"}).status_code == 422
    (api.media_dir / "walk.mp4").touch()
    api.add_camera(source="file://walk.mp4")
    (api.media_dir / "walk.mp4").unlink()
    assert api.http.patch(GATE, json={"enabled": False}).status_code == 200


def test_a_webcam_needs_a_node_once_there_are_several(api, redis):
    with PlayedWorker(redis.url, "a", "shed"):
        api.add_camera("first", source="webcam://0")
        with PlayedWorker(redis.url, "b", "house"):
            [error] = api.http.put(GATE, json={"source": "webcam://0"}).json()["detail"]
            assert error["loc"] == ["body", "node"] and "house, shed" in error["msg"]
            api.add_camera(source="webcam://0", node="shed")
            assert [worker["node"] for worker in api.http.get("/api/v1/workers").json()] == ["shed", "house"]


@pytest.mark.parametrize(
    "fields",
    [
        {"source": "rtsp://127.0.0.1:9/a", "username": "me", "password": PASSWORD},
        {"source": f"rtsp://me:{ENCODED}@127.0.0.1:9/a"},
    ],
)
def test_a_password_is_kept_through_edits_until_the_host_changes(api, stored, fields):
    shown = api.add_camera(**fields)
    assert api.http.put(GATE, json=shown).json() == shown
    api.http.patch(GATE, json={"source": "rtsp://127.0.0.1:9/b"})
    assert stored().signed_url == f"rtsp://me:{ENCODED}@127.0.0.1:9/b"
    assert not api.http.patch(GATE, json={"source": "rtsp://127.0.0.2:9/b"}).json()["has_password"]
    assert stored().password is None


def test_a_secret_in_the_query_is_masked_and_kept_for_its_host(api, stored):
    shown = api.add_camera(source="http://127.0.0.1:9/video?user=me&password=hunter2")
    assert api.http.put(GATE, json=shown).json()["source"].endswith("password=***")
    assert stored().url.endswith("password=hunter2")
    assert api.http.patch(GATE, json={"source": shown["source"].replace(".1:", ".2:")}).status_code == 422


def test_no_reply_or_log_repeats_a_password(api):
    sources = [
        f"rtsp://me:{ENCODED}@127.0.0.1:9/a",
        f"rtsp://me:{PASSWORD}@127.0.0.1:9/a",
        f"ftp://me:{ENCODED}@127.0.0.1/a",
        f"rtsp://me:{ENCODED}",
        f"http://127.0.0.1:9/a?password={ENCODED}",
        f"demo://me:{ENCODED}@garden",
    ]
    flaws = [
        {},
        {"id": None},
        {"fps": -1},
        {"password": [PASSWORD]},
        {"password": PASSWORD * 99},
        {"pw": PASSWORD},
    ]
    replies = []
    for source in sources:
        for flaw in flaws:
            body = {"id": "gate", "source": source} | flaw
            replies += [api.http.request(method, GATE, json=body) for method in ("PUT", "PATCH", "GET")]
            replies += [
                api.http.post(CAMERAS, content=json.dumps(body)[:-1]),
                api.http.post(CAMERAS, json=[body]),
            ]
    replies += [api.http.get(path) for path in (CAMERAS, "/api/v1/status", "/api/v1/events", "/metrics")]
    assert {reply.status_code for reply in replies} == {200, 201, 422}
    assert not [
        text for text in (api.output, *(reply.text for reply in replies)) if "zq#" in text or "zq%" in text
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("headers", [{}, {"Content-Type": "application/x-www-form-urlencoded"}])
def test_json_is_read_however_an_editor_saved_it_and_curl_sent_it(api, encoding, headers):
    body = '{\r\n"id": "gate", "name": "Tür", "source": " demo://garden "\r\n}\r\n'.encode(encoding)
    camera = api.http.post(CAMERAS, content=body, headers=headers).json()
    assert (camera["name"], camera["source"]) == ("Tür", "demo://garden")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"id": "gate",}', "trailing comma at line 1"),
        (b'{"fps": 1, "fps": 2}', "'fps' is given more than once"),
        (b'{"fps": NaN}', "line 1 column 9"),
        (b'{"\\ud800": 1}', "hex escape"),
        (b'{"name": "T\xfcr"}', "byte 11 is not UTF-8"),
        (b"[" * 100_000, "recursion limit"),
    ],
    ids=range(6),
)
def test_broken_json_is_refused_with_its_cause(api, body, cause):
    reply = api.http.post(CAMERAS, content=body)
    assert reply.status_code == 422 and cause in reply.json()["detail"][0]["msg"]


def test_bodies_and_their_errors_are_bounded(api):
    largest = b'{"id": "gate", "source": "demo://garden"}'.ljust(MAX_BODY_BYTES)
    for too_large in largest + b" ", iter([largest, b" "]):
        reply = api.http.post(CAMERAS, content=too_large)
        assert reply.status_code == 413 and str(MAX_BODY_BYTES) in reply.text
    assert api.http.post(CAMERAS, content=largest).status_code == 201
    assert len(api.http.patch(GATE, json=dict.fromkeys(range(5000))).json()["detail"]) == MAX_ERRORS


def test_a_probe_goes_to_a_worker_with_the_password_only_for_its_own_host(api, worker):
    worker.on_probe = lambda registration: Probe(ok=True, codec=registration.secrets.password)
    api.http.patch(GATE, json={"password": "hunter2"})
    for camera, password in (
        ({"id": "gate", "source": "rtsp://127.0.0.1:9/b"}, "hunter2"),
        ({"id": "gate", "source": "rtsp://127.0.0.2:9/b"}, None),
        ({"source": "rtsp://127.0.0.1:9/b"}, None),
    ):
        assert (
            api.http.post("/api/v1/probe", json=camera).json().items()
            >= {"ok": True, "codec": password}.items()
        )
    assert len(api.http.get(CAMERAS).json()) == 2


def test_a_probe_says_when_there_is_no_worker(api):
    assert (
        api.http.post("/api/v1/probe", json={"source": "demo://garden"}).json()["error"]
        == "no worker is running"
    )
