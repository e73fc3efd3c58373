"""From nothing to a clip, against `leeward serve` and a real RTSP server."""

import pytest
from playwright.sync_api import expect

from tests.console.visitor import HOSTILE
from tests.support.leeward import Service
from tests.support.processes import wait_for
from tests.support.rtsp import RtspServer, walk, write_footage

MASK_CENTRE = """canvas => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let white = 0, sum = 0;
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
        const level = data[4 * pixel];
        if (level > 60 && level < 195 && pixel < width) return null;  // still a picture
        if (level >= 195) white++, sum += pixel % width;
    }
    return white > 50 ? sum / white / width : null;
}"""


@pytest.mark.timeout(600)  # it may be the test that compiles the kernels
def test_a_new_user_gets_from_signing_in_to_the_clip_of_an_event_in_a_zone(tmp_path, visit):
    footage = tmp_path / "walk.mp4"
    write_footage(footage, walk)
    with (
        RtspServer(tmp_path, login=("viewer", "s3cret")) as rtsp,
        rtsp.publish(footage, "gate"),
        Service(tmp_path / "leeward", "--workers", 1) as service,
    ):
        user = visit(service.url)
        page = user.page
        page.goto("/sign-in")
        user.field("Access token").fill(service.token)
        user.press("Enter")

        user.link("Add camera").click()
        user.field("Name").fill(HOSTILE)
        user.field("Stream address").fill(f"rtsp://127.0.0.1:{rtsp.port}/gate")
        user.field("User name").fill("viewer")
        user.field("Password").fill("wrong")
        wait_for(lambda: service.http.get("/api/v1/workers").json())
        user.button("Test connection").click()
        expect(page.locator(".verdict.bad")).to_contain_text("password")
        user.field("Password").fill("s3cret")
        user.button("Test connection").click()
        user.sees("320 × 180, H264")
        user.button("Add camera").click()
        expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)

        user.button("Draw zone").click()
        user.click_corners((0.3, 0.1), (0.7, 0.1), (0.7, 0.95), (0.3, 0.95), (0.3, 0.1))
        user.field("Zone name").fill("Path")
        user.button("Done").click()
        page.get_by_text("Advanced").click()
        user.field("Seconds of quiet that end an event").fill("1")
        user.press("Enter")

        (camera,) = service.http.get("/api/v1/cameras").json()
        service.wait_for_state(camera["id"], "online")
        user.field("Mask").check()
        centre = lambda: page.locator("canvas").evaluate(MASK_CENTRE)  # noqa: E731
        wait_for(lambda: (centre() or 1) < 0.4)
        wait_for(lambda: (centre() or 0) > 0.6)

        user.link("Events").click()
        user.field("Zone").select_option("Path")
        event = page.get_by_role("button", name="Motion in Path").first
        expect(event).to_contain_text(HOSTILE)
        wait_for(lambda: event.locator("img").evaluate("image => image.naturalWidth"))
        event.click()
        wait_for(lambda: page.locator("video").evaluate("clip => clip.videoWidth && clip.currentTime > 0.5"))

        assert page.locator("img[src=x]").count() == 0
        assert user.console_errors == []
