"""Tokens, cookies and sign-in links."""

import re
import time

import pytest
from fastapi.routing import iter_route_contexts
from websockets.exceptions import InvalidStatus

from leeward.store import keys
from leeward_service.app import create_app
from leeward_service.backend import Backend
from leeward_service.config import ApiConfig
from leeward_service.credentials import COOKIE, LINK_LIFETIME, SESSION_LIFETIME, Credentials
from tests.support.api import TOKEN, VIEW_TOKEN

OPEN = {"/healthz", "/readyz", "/sign-in"}
OTHER_SITE = "http://127.0.0.1:1"
EXAMPLES = {"kind": "mask", "event_id": "20260501T000000Z-0123456789ab", "recording": "clip.mp4"}


def every_route():
    """Method and path of each route, mounts and WebSockets included, with example parameters."""
    app = create_app(Backend(ApiConfig(redis_url="redis://127.0.0.1:1", token="x")))
    routes = [
        (method, re.sub(r"{(\w+)}", lambda name: EXAMPLES.get(name[1], "gate"), route.path))
        for route in iter_route_contexts(app.routes)
        for method in route.methods or ["GET"]
    ]
    assert {("GET", "/api/v1/live"), ("DELETE", "/api/v1/cameras/gate"), ("GET", "/console")} <= set(routes)
    return [*routes, ("GET", "/console/index.html"), ("GET", "/docs/assets/swagger-ui.css")]


def status_of(client, method, path):
    with client.stream(method, path, json={"id": "gate", "source": "demo://garden"}) as reply:
        return reply.status_code


def signed_in(api, token=TOKEN):
    browser = api.client()
    assert browser.post("/sign-in", data={"token": token}).headers["location"] == "/"
    return browser


@pytest.mark.parametrize("token", [None, "wrong", TOKEN[:-1], TOKEN + "0"])
def test_every_route_needs_the_token(api, token):
    client = api.client(token)
    for method, path in every_route():
        assert (status_of(client, method, path) == 401) == (path not in OPEN), (method, path)
    with pytest.raises(InvalidStatus, match="401"):
        api.live(token)


def test_the_token_opens_every_route(api):
    for method, path in every_route():
        assert status_of(api.http, method, path) not in (401, 403, 500), (method, path)


@pytest.mark.parametrize("by_cookie", [False, True])
def test_the_view_token_reads_every_route_and_changes_nothing(api, redis, by_cookie):
    def stored():
        return {key: redis.client.dump(key) for key in redis.client.scan_iter() if key.decode() not in upkeep}

    upkeep = keys.PULSE, keys.RETENTION
    api.add_camera("gate")
    before = stored()
    for method, path in every_route():
        viewer = signed_in(api, VIEW_TOKEN) if by_cookie else api.client(VIEW_TOKEN)
        allowed = method in ("GET", "HEAD") or path in ("/sign-in", "/sign-out")
        status = status_of(viewer, method, path)
        assert status not in (401, 403, 500) if allowed else status == 403, (method, path)
    assert stored() == before
    assert api.client(VIEW_TOKEN).get("/api/v1/session").json() == {"role": "view"}


@pytest.mark.parametrize("user", ["", "anyone"])
def test_the_token_works_as_a_basic_password(api, user):
    assert api.client().get("/api/v1/session", auth=(user, TOKEN)).json() == {"role": "admin"}
    assert api.client().get("/api/v1/session", auth=(TOKEN, user)).status_code == 401


@pytest.mark.parametrize("header", [b"Basic !!", b"Basic a", b"Bearer", b"Bearer \xff\xfe", TOKEN.encode()])
def test_a_malformed_authorization_is_refused(api, header):
    assert api.client().get("/metrics", headers={"Authorization": header}).status_code == 401


def test_a_token_read_from_a_file_works_without_its_line_break():
    credentials = Credentials("tür\n", " \n")
    assert (credentials.role_of_token("tür".encode()), credentials.role_of_token(b"")) == ("admin", None)


def test_players_get_a_basic_challenge_and_the_console_does_not(api):
    stranger = api.client()
    assert stranger.get("/api/v1/cameras/gate/mask.mjpg").headers["www-authenticate"].startswith("Basic")
    fetched = stranger.get("/api/v1/cameras", headers={"Referer": f"{api.url}/"})
    page = stranger.get("/")
    assert all(reply.headers["www-authenticate"].startswith("Bearer") for reply in (fetched, page))
    assert (page.status_code, page.text) == (401, stranger.get("/sign-in").text)


def test_signing_in_sets_a_guarded_cookie_that_is_not_the_token(api):
    browser = api.client()
    cookie = browser.post("/sign-in", data={"token": f" {TOKEN}\n"}).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and TOKEN not in cookie
    assert "default-src 'self'" in browser.get("/").raise_for_status().headers["content-security-policy"]
    assert api.client(browser.cookies[COOKIE]).get("/metrics").status_code == 401
    assert browser.post("/sign-out").headers["location"] == "/sign-in"
    assert browser.get("/").status_code == 401


def test_the_cookie_is_secure_behind_tls(api):
    headers = {"Origin": "https://cameras.example", "Host": "cameras.example"}
    assert (
        "Secure"
        in api.client().post("/sign-in", data={"token": TOKEN}, headers=headers).headers["set-cookie"]
    )


@pytest.mark.parametrize("form", [{"token": "wrong"}, {"token": ""}, {"token": "tür"}, {}])
def test_a_failed_sign_in_sets_no_cookie(api, form):
    reply = api.client().post("/sign-in", data=form)
    assert reply.headers["location"] == "/sign-in#failed" and not reply.cookies


def test_a_sign_in_link_works_once_and_no_secret_is_logged(api):
    link, first, second = api.sign_in_link, api.client(), api.client()
    assert not first.head(link).cookies
    assert first.get(link).headers["location"] == "/"
    assert first.get("/api/v1/session").json() == {"role": "admin"}
    assert first.get(link).headers["location"] == "/"
    for used in link, link + "=", link[:-3]:
        assert second.get(used).headers["location"] == "/sign-in#failed" and not second.cookies
    second.get(f"/metrics?token={TOKEN}")
    assert api.output.count(link) == 1 and TOKEN not in api.output


def test_cookies_and_links_expire_and_go_with_their_token(monkeypatch):
    def made_ago(age):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda now=time.time(): now - age)  # noqa: B008
            return credentials.new_cookie("view"), credentials.new_link().partition("=")[2]

    credentials = Credentials("one", "two")
    cookie, code = made_ago(-5)  # by a replica whose clock is ahead
    assert credentials.role_of_cookie(cookie) == "view" and credentials.link_id(code)
    assert not credentials.role_of_cookie(code) and not credentials.link_id(credentials.new_cookie("admin"))
    assert not Credentials("one", "new").role_of_cookie(cookie) and not Credentials("new", "two").link_id(
        code
    )
    assert not credentials.role_of_cookie(made_ago(SESSION_LIFETIME.total_seconds() + 1)[0])
    assert not credentials.link_id(made_ago(LINK_LIFETIME.total_seconds() + 1)[1])


@pytest.mark.parametrize("origin", [OTHER_SITE, "null"])
def test_another_site_cannot_use_what_the_browser_remembers(api, origin):
    browser, camera = signed_in(api), {"id": "gate", "source": "demo://garden"}
    foreign = {"json": camera, "headers": {"Origin": origin}}
    assert browser.post("/api/v1/cameras", **foreign).status_code == 403
    assert api.client().post("/api/v1/cameras", auth=("", TOKEN), **foreign).status_code == 403
    assert api.client().post("/sign-in", data={"token": TOKEN}, headers={"Origin": origin}).status_code == 403
    cookie = {"Cookie": f"{COOKIE}={browser.cookies[COOKIE]}"}
    with pytest.raises(InvalidStatus, match="403"):
        api.live(additional_headers=cookie, origin=origin)

    with api.live(additional_headers=cookie, origin=api.url) as socket:
        assert "statuses" in socket.recv(60)
    assert browser.post("/api/v1/cameras", json=camera, headers={"Origin": api.url}).status_code == 201
