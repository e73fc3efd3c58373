import numpy as np
import pytest
from playwright.sync_api import expect

from tests.console.visitor import HOSTILE, PHONE
from tests.support.api import TOKEN
from tests.support.processes import wait_for

SQUARE = [(0.2, 0.2), (0.6, 0.2), (0.6, 0.6), (0.2, 0.6)]


@pytest.fixture
def gate(api, worker):
    """A 4:3 camera, so that the picture does not fill the place that the page gives it."""
    api.add_camera()
    worker.take("gate", source_size=(640, 480))


def zones(api):
    return api.http.get("/api/v1/cameras/gate").json()["zones"]


def until_outline(api, corners):
    def matches():
        found = zones(api)[-1]["polygon"] if zones(api) else []
        return len(found) == len(corners) and np.allclose(found, corners, atol=0.012)

    wait_for(matches)


def open_gate(user):
    user.open("/cameras/gate")
    user.sees("640 × 480")


def test_a_mouse_draws_reshapes_and_moves_a_zone(api, gate, admin):
    open_gate(admin)
    admin.button("Draw zone").click()
    admin.click_corners(*SQUARE[:2], SQUARE[3], SQUARE[2])
    admin.button("Finish").click()
    admin.sees("edges may not cross")
    admin.button("Undo corner").click()
    admin.button("Undo corner").click()
    admin.click_corners(SQUARE[2])
    admin.page.mouse.dblclick(*admin.at(*SQUARE[3]))
    until_outline(api, SQUARE)

    admin.field("Zone name").fill("Path")  # and straight on to a corner, with the name not yet saved
    admin.drag((0.2, 0.2), (-0.05, 0.1))
    until_outline(api, [(0, 0.1), *SQUARE[1:]])
    admin.drag((0.6, 0.4), (0.8, 0.4))
    until_outline(api, [(0, 0.1), (0.6, 0.2), (0.8, 0.4), (0.6, 0.6), (0.2, 0.6)])
    admin.drag((0.4, 0.4), (0.9, 0.5))
    moved = [(0.2, 0.2), (0.8, 0.3), (1, 0.5), (0.8, 0.7), (0.4, 0.7)]
    until_outline(api, moved)
    admin.click_corners((0.8, 0.3))
    admin.button("Remove corner").click()
    until_outline(api, [moved[0], *moved[2:]])
    assert [zone["name"] for zone in zones(api)] == ["Path"]


def test_a_keyboard_draws_and_reshapes_a_zone(api, gate, admin):
    open_gate(admin)
    admin.button("Ignore area").press("Enter")
    admin.press("Space", *["Shift+ArrowRight"] * 2, "Space", *["Shift+ArrowDown"] * 3, "Space", "Enter")
    until_outline(api, [(0.5, 0.5), (0.7, 0.5), (0.7, 0.8)])
    assert zones(api)[0]["ignore"]

    expect(admin.field("Zone name")).to_be_focused()
    admin.field("Whole zone").focus()
    admin.press("Shift+ArrowUp", "Tab", "Shift+ArrowLeft", "Tab", "Enter", "Shift+ArrowUp")
    until_outline(api, [(0.4, 0.4), (0.55, 0.3), (0.7, 0.4), (0.7, 0.7)])
    admin.press("Delete", "Delete", "Escape")
    until_outline(api, [(0.4, 0.4), (0.7, 0.4), (0.7, 0.7)])
    expect(admin.page.locator(".zone-title")).to_be_focused()


def test_a_finger_draws_a_zone_and_drags_its_corner(api, gate, visit):
    user = visit(api.url, token=TOKEN, device=PHONE)
    open_gate(user)
    user.button("Draw zone").tap()
    for corner in SQUARE:
        user.page.touchscreen.tap(*user.at(*corner))
    user.button("Finish").tap()
    until_outline(api, SQUARE)

    expect(user.button("Done")).to_be_visible()
    screen = user.page.context.new_cdp_session(user.page)
    for phase, point in ("touchStart", (0.6, 0.6)), ("touchMove", (0.7, 0.75)), ("touchMove", (0.8, 0.9)):
        x, y = user.at(*point)
        screen.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    until_outline(api, [*SQUARE[:2], (0.8, 0.9), SQUARE[3]])


def test_a_zone_shows_its_state_and_has_its_own_settings(api, worker, gate, admin):
    path, pond = {"name": HOSTILE, "polygon": SQUARE}, {"name": "Pond", "polygon": SQUARE[:3]}
    api.http.patch("/api/v1/cameras/gate", json={"zones": [path]})
    open_gate(admin)
    worker.report("gate", motion=True, zones=(HOSTILE,), source_size=(640, 480))
    admin.button(f"{HOSTILE} Motion").click()

    api.http.patch("/api/v1/cameras/gate", json={"zones": [path, pond]})  # as another tab would
    admin.field("Zone sensitivity").fill("80")
    admin.field("Smallest here").fill("100")
    admin.field(f"{HOSTILE} on").uncheck()
    settings = lambda: [(z["sensitivity"], z["min_area"], z["enabled"]) for z in zones(api)]  # noqa: E731
    wait_for(lambda: settings() == [(0.8, 0.25, False), (None, None, True)])
    admin.button("Use camera’s").first.click()
    wait_for(lambda: settings()[0] == (None, 0.25, False))

    admin.field("Zone name").fill("Pond")
    admin.press("Enter")
    admin.sees("Another zone is named “Pond”")
    before = zones(api)
    admin.button("Delete zone").click()
    wait_for(lambda: zones(api) == before[1:])
    admin.button("Undo").click()
    wait_for(lambda: zones(api) == before[::-1])
