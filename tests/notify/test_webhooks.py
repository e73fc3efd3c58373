"""Webhooks on one API that stays up."""

import base64
import time
from itertools import pairwise

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from leeward.store import keys
from leeward.store.webhooks import MAX_WEBHOOKS
from tests.notify.receiver import Receiver
from tests.support.api import VIEW_TOKEN, ApiServer, PlayedWorker
from tests.support.processes import wait_for
from tests.support.servers import RedisServer

HOOKS = "/api/v1/webhooks"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("webhooks")
    with RedisServer(folder) as store, ApiServer(folder, store.url) as api, PlayedWorker(store.url) as worker:
        api.add_camera("gate"), api.add_camera("yard")
        worker.take("gate", "yard")
        api.worker, api.redis = worker, store.client
        yield api


@pytest.fixture
def api(running):
    yield running
    for webhook in running.http.get(HOOKS).json():
        running.http.delete(f"{HOOKS}/{webhook['id']}")
    assert "Traceback" not in running.output


def add(api, url, id="hook", **fields):
    reply = api.http.post(HOOKS, json={"id": id, "url": url, **fields})
    assert reply.status_code == 201, reply.text
    return reply.json()


def delivery(api, state, id="hook"):
    return wait_for(
        lambda: (now := api.http.get(f"{HOOKS}/{id}").json()["delivery"])["state"] == state and now
    )


def test_the_standards_library_verifies_a_delivery(api):
    with Receiver() as receiver:
        api.worker.say("gate", reason="before the webhook")
        secret = add(api, receiver.url)["secret"]
        api.worker.say("gate", reason="Größe \u2028 ✓")
        [call] = wait_for(lambda: receiver.calls)
    [stored] = api.http.get("/api/v1/events?limit=1").json()["items"]
    assert Webhook(secret).verify(call.body, call.headers) == {**stored, "timestamp": stored["time"]}
    assert call.headers["webhook-id"] == f"msg_{stored['id']}"
    with pytest.raises(WebhookVerificationError):
        Webhook(secret).verify(call.body.replace(b"gate", b"yard"), call.headers)


def test_filters_choose_by_camera_zone_and_type(api):
    with Receiver() as receiver:
        add(api, receiver.url, cameras=["gate"], zones=["a/b", "lawn"], types=["scene.changed"])
        api.worker.say("yard", zones=["lawn"], reason="other camera")
        api.worker.say("gate", zones=["road"], reason="other zone")
        api.worker.say("gate", reason="no zone", times=250)
        api.worker.say("gate", "camera.online", zones=["lawn"], reason="other type")
        api.redis.xadd(keys.EVENTS, {"data": "not a message"})
        api.worker.say("gate", zones=["road", "a/b"], reason="wanted")
        receiver.wait("wanted")
        assert receiver.reasons == ["wanted"]
        api.http.patch(f"{HOOKS}/hook", json={"cameras": [], "zones": []}).raise_for_status()
        api.worker.say("yard", reason="straight after the edit")
        receiver.wait("straight after the edit")


@pytest.mark.parametrize("seconds", [2, pytest.param(60, marks=pytest.mark.soak)])
def test_a_receiver_that_was_down_gets_everything_once_and_in_order(api, seconds):
    receiver, sent = Receiver(), [str(number) for number in range(240)]
    secret = add(api, receiver.url)["secret"]
    for reason in sent:
        api.worker.say("gate", reason=reason)
        time.sleep(seconds / len(sent))
    failing = delivery(api, "retrying")
    assert "could not connect" in failing["last_error"]
    assert failing["failing_since"] <= failing["last_error_at"] < failing["next_attempt_at"]
    with receiver:
        receiver.wait(sent[-1])
    assert [Webhook(secret).verify(call.body, call.headers)["reason"] for call in receiver.calls] == sent
    wait_for(lambda: delivery(api, "ok")["delivered"] == len(sent))


def test_retries_keep_the_id_back_off_and_hold_up_no_other_webhook(api):
    with Receiver(None) as silent, Receiver(503, {"Retry-After": "2"}) as busy, Receiver() as sound:
        for id, receiver in ("silent", silent), ("busy", busy), ("sound", sound):
            add(api, receiver.url, id)
        api.worker.say("gate", reason="first")
        wait_for(lambda: silent.calls and busy.calls)
        api.worker.say("gate", reason="second")
        sound.wait("second")
        assert api.http.get(f"{HOOKS}/silent").json()["delivery"]["last_error"] is None  # it still hangs
        assert (
            delivery(api, "retrying", "busy")["last_error"] == "the receiver answered 503 Service Unavailable"
        )
        busy.status = 200
        busy.wait("second")
    assert busy.reasons == ["first", "second"]
    attempts = busy.calls[:-1]
    assert len({call.headers["webhook-id"] for call in attempts}) == 1
    assert min(later.at - earlier.at for earlier, later in pairwise(attempts)) >= 1.9


def test_a_redirect_is_not_followed_and_a_mended_url_gets_what_waited(api):
    with Receiver() as target, Receiver(307, {"Location": target.url}) as moved:
        add(api, moved.url)
        api.worker.say("gate", reason="waited")
        assert "redirects are not followed" in delivery(api, "retrying")["last_error"]
        assert not target.calls
        api.http.patch(f"{HOOKS}/hook", json={"url": target.url}).raise_for_status()
        target.wait("waited")


def test_gone_switches_a_webhook_off_and_it_comes_back_without_a_backlog(api):
    with Receiver(410) as receiver:
        add(api, receiver.url)
        api.worker.say("gate", reason="refused")
        assert "410" in delivery(api, "disabled")["last_error"]
        api.worker.say("gate", reason="while off")
        receiver.status = 204
        api.http.patch(f"{HOOKS}/hook", json={"enabled": True}).raise_for_status()
        api.worker.say("gate", reason="on again")
        receiver.wait("on again")
    assert receiver.reasons == ["on again"]


def test_an_untrusted_certificate_is_refused(api, certificate):
    with Receiver(tls=certificate) as receiver:
        add(api, receiver.url)
        api.worker.say("gate")
        assert "certificate" in delivery(api, "retrying")["last_error"]
    assert not receiver.calls


def test_secrets_reach_the_receiver_and_no_reply_or_log(api):
    with Receiver(500) as receiver, api.client(VIEW_TOKEN) as viewer:
        url = receiver.url.replace("//", "//me:hush%40%2F1@") + "/hush2?key=hush3"
        created = add(api, url)
        secret = created.pop("secret")
        assert created["url"] == f"{receiver.url}/***"
        api.worker.say("gate", reason="sent")
        delivery(api, "retrying")
        receiver.status = 204
        shown = viewer.get(f"{HOOKS}/hook").json()
        put = api.http.put(f"{HOOKS}/hook", json=shown | {"cameras": ["gate"]}).raise_for_status()
        receiver.wait("sent")
        told = [
            str(created),
            put.text,
            viewer.get(HOOKS).text,
            api.output,
            str(api.redis.hgetall(keys.WEBHOOKS)),
        ]
        assert viewer.delete(f"{HOOKS}/hook").status_code == 403
    call = receiver.calls[-1]
    assert call.path == "/hush2?key=hush3"
    assert base64.b64decode(call.headers["authorization"].split()[1]) == b"me:hush@/1"
    assert Webhook(secret).verify(call.body, call.headers)
    assert not [text for text in told if "hush" in text or secret in text]


def test_a_secret_can_be_replaced(api):
    secret = "whsec_" + base64.b64encode(bytes(range(24))).decode()
    with Receiver() as receiver:
        add(api, receiver.url)
        assert secret not in api.http.patch(f"{HOOKS}/hook", json={"secret": secret}).raise_for_status().text
        api.worker.say("gate")
        [call] = wait_for(lambda: receiver.calls)
    assert Webhook(secret).verify(call.body, call.headers)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("url", "ftp://me:hush@127.0.0.1/", "scheme"),
        ("url", "127.0.0.1/hush", "URL"),
        ("url", "http://me:hu/sh@127.0.0.1/", "%2F"),
        ("url", "http://127.0.0.1:12#hush@127.0.0.1/", "where the password ends"),
        ("url", "http://127.0.0.1:8/***", "type it again"),
        ("secret", "hush", "base64"),
        ("types", ["motion"], "motion.started"),
        ("camera", ["gate"], "no such field"),
        ("id", "other", "cannot change"),
    ],
)
def test_a_bad_change_names_the_field_and_changes_nothing(api, field, value, cause):
    add(api, f"{Receiver().url}/path")
    before = api.http.get(HOOKS).json()
    reply = api.http.patch(f"{HOOKS}/hook", json={field: value})
    [fault] = reply.json()["detail"]
    assert (reply.status_code, fault["loc"][1]) == (422, field)
    assert cause in fault["msg"]
    assert "hush" not in reply.text
    assert api.http.get(HOOKS).json() == before


def test_ids_are_unique_and_bounded_and_deleting_leaves_nothing(api):
    url = Receiver().url
    ids = [api.http.post(HOOKS, json={"url": url}).json()["id"] for _ in range(MAX_WEBHOOKS)]
    assert "taken" in api.http.post(HOOKS, json={"url": url, "id": ids[0]}).text
    assert "limit" in api.http.post(HOOKS, json={"url": url}).text
    api.worker.say("gate")
    delivery(api, "retrying", ids[0])
    assert {api.http.delete(f"{HOOKS}/{id}").status_code for id in ids} == {204}
    for method in "GET", "PUT", "PATCH", "DELETE":
        assert api.http.request(method, f"{HOOKS}/{ids[0]}", json={"url": url}).status_code == 404
    assert not api.redis.exists(keys.WEBHOOKS, keys.WEBHOOK_SECRETS, keys.DELIVERIES)
    assert not api.redis.xinfo_groups(keys.EVENTS)


def test_messages_trimmed_from_the_history_are_passed_over(api):
    receiver = Receiver()
    add(api, receiver.url)
    api.worker.say("gate", reason="trimmed")
    delivery(api, "retrying")
    api.worker.say("gate", reason="kept")
    api.redis.xtrim(keys.EVENTS, 1, approximate=False)
    with receiver:
        receiver.wait("kept")
    assert receiver.reasons == ["kept"]


def test_a_restored_webhook_gets_a_new_consumer_group(api):
    with Receiver() as receiver:
        add(api, receiver.url)
        api.redis.xgroup_destroy(keys.EVENTS, keys.WEBHOOK_GROUP + "hook")
        wait_for(lambda: api.worker.say("gate") or receiver.calls, every=0.2)
