import re

import pytest
from playwright.sync_api import expect

from tests.console.visitor import HOSTILE, PHONE
from tests.support.api import TOKEN
from tests.support.leeward import Service
from tests.support.processes import wait_for
from tests.support.rtsp import write_footage

LARGE_SCREEN = {"viewport": {"width": 1600, "height": 1100}}
SET_HIDDEN = """value => {  // a headless tab is never hidden
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
API_STATUS = "fetch('/api/v1/cameras').then(reply => reply.status)"


def add_cameras(api, worker, count):
    cameras = [f"camera-{number}" for number in range(count)]
    for camera in cameras:
        api.add_camera(camera)
    worker.take(*cameras)
    return cameras


def test_sixteen_tiles_play_over_one_socket_while_the_api_answers_the_same_tab(api, worker, visit):
    cameras = add_cameras(api, worker, 16)
    user = visit(api.url, token=TOKEN, device=LARGE_SCREEN)
    user.open()
    for first in 20, 50, 80:
        user.until_pictures_show(worker, "overlay", {id: first + 10 * n for n, id in enumerate(cameras)})
        assert user.page.evaluate(API_STATUS) == 200
    assert len(user.sockets) == 1
    assert user.console_errors == []


def test_only_tiles_on_screen_are_watched(api, worker, visit):
    cameras = add_cameras(api, worker, 12)
    user = visit(api.url, token=TOKEN, device=PHONE)
    user.open()
    watched = worker.publishing.watched
    wait_for(lambda: cameras[0] in watched())
    assert len(watched()) <= 3

    user.field("Mask").check()
    user.page.locator(".tile").last.scroll_into_view_if_needed()
    wait_for(lambda: cameras[0] not in watched() and set(watched().get(cameras[-1], ())) == {"mask"})

    user.page.evaluate(SET_HIDDEN, True)
    worker.wait_until_watched()
    user.page.evaluate(SET_HIDDEN, False)
    wait_for(watched)
    user.link("Workers").click()
    worker.wait_until_watched()


def test_tiles_show_motion_trouble_and_staleness_and_follow_changes_made_elsewhere(api, worker, admin):
    api.add_camera("gate", name=HOSTILE)
    worker.take("gate")
    admin.open()
    tile = admin.page.locator(".tile").first
    admin.until_pictures_show(worker, "overlay", {"gate": 100})
    expect(tile).to_have_text(f"{HOSTILE}Online")
    expect(tile).to_contain_text("Not live. Last picture at")
    admin.until_pictures_show(worker, "overlay", {"gate": 150})
    expect(tile).not_to_contain_text("Not live")

    worker.report("gate", motion=True, zones=("<b>Path</b>",))
    expect(tile).to_contain_text("<b>Path</b>Motion")
    worker.report("gate", "offline", error="the password was refused")
    expect(tile).to_have_text(re.compile(r"The password was refused\..*Offline"))

    for number in range(4):
        api.add_camera(f"yard-{number}")
    worker.take(*(f"yard-{number}" for number in range(4)))
    admin.sees("5 cameras · 1 needs attention")
    admin.field("Show").select_option("Needing attention")
    expect(admin.page.locator(".tile strong")).to_have_text([HOSTILE])
    admin.field("Show").select_option("All cameras")
    admin.field("Find a camera").fill("YARD-2")
    expect(admin.page.locator(".tile strong")).to_have_text(["yard-2"])


def test_the_empty_wall_adds_a_demo_camera_in_one_click(api, admin):
    admin.open()
    admin.button("Try a demo camera").click()
    admin.sees("No worker is running.")
    assert [camera["source"] for camera in api.http.get("/api/v1/cameras").json()] == ["demo://garden"]


def test_the_workers_page_shows_load_and_what_waits(api, worker, admin):
    worker.worker = worker.worker.model_copy(update={"load": 0.25})
    api.add_camera("gate")
    api.add_camera("shed", node="elsewhere")
    worker.take("gate", fps=9.5)
    admin.open("/workers")
    expect(admin.field("Worker played")).to_contain_text(re.compile(r"0\.25 of 1\.00 cores.*gate9\.5 fps"))
    expect(admin.field("Waiting for a worker")).to_contain_text("shedNo worker is running on node elsewhere")


@pytest.mark.soak
def test_sixteen_real_cameras_play_at_once(tmp_path, visit):
    write_footage(tmp_path / "walk.mp4")
    with Service(tmp_path / "leeward", "--media-dir", tmp_path) as service:
        for number in range(16):
            service.add(f"camera-{number}", "file://walk.mp4")
        for number in range(16):
            service.wait_for_state(f"camera-{number}", "online")
        user = visit(service.url, token=service.token, device=LARGE_SCREEN)
        user.open()
        expect(user.page.locator("[data-state=live]")).to_have_count(16)
        pictures = lambda: user.page.locator("canvas").evaluate_all("all => all.map(one => one.toDataURL())")  # noqa: E731
        for _ in range(3):
            before = pictures()
            wait_for(lambda before=before: all(map(str.__ne__, before, pictures())), every=0.5)
            assert user.page.evaluate(API_STATUS) == 200
        assert len(user.sockets) == 1
