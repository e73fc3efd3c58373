from playwright.sync_api import expect

from tests.console.visitor import PHONE
from tests.support.api import TOKEN

LONG = "W" * 100
ROUTES = {
    "/": "Cameras",
    "/add": "Add a camera",
    "/cameras/gate": LONG,
    "/cameras/gate/connection": "Edit connection",
    "/events?kind=all": "Events",
    "/workers": "Workers",
    "/webhooks": "Webhooks",
}
WITH_EVENTS = "/cameras/gate", "/events?kind=all"


def test_no_page_outgrows_a_phone_or_loads_from_elsewhere(api, worker, visit):
    zones = [{"name": LONG, "polygon": [[0.9, 0.9], [1, 0.9], [1, 1]]}]
    api.add_camera(name=LONG, source=f"rtsp://127.0.0.1:9/{LONG}", zones=zones)
    api.http.post("/api/v1/webhooks", json={"url": "http://127.0.0.1:9", "zones": [LONG], "enabled": False})
    worker.take("gate", motion=True, zones=(LONG,), recording_error=LONG)
    for kind in "motion.started", "motion.ended":
        worker.say("gate", kind, event_id="one", zones=(LONG,), duration=3)
    worker.say("gate", "camera.offline", reason=LONG)
    user = visit(api.url, token=TOKEN, device=PHONE)
    requests = []
    user.page.on("request", lambda request: requests.append(request.url))
    for route, title in ROUTES.items():
        user.open(route)
        expect(user.page).to_have_title(f"{title} · Leeward")
        expect(user.page.locator(".loading")).to_have_count(0)
        expect(user.page.locator("button.event")).to_have_count(int(route in WITH_EVENTS))
        assert user.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"], route
    assert all(url.startswith(api.url) for url in requests)
    assert user.console_errors == []


def test_the_theme_follows_the_system_until_it_is_switched(api, visit):
    user = visit(api.url, token=TOKEN, color_scheme="dark")
    user.open()
    body = user.page.locator("body")
    expect(body).to_have_css("background-color", "rgb(14, 20, 22)")
    user.button("Switch theme").click()
    user.page.reload()
    expect(body).to_have_css("background-color", "rgb(244, 246, 246)")
