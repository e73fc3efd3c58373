import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from leeward.motion.events import random_event_id
from leeward.schema.recording import recording_file, recording_route
from tests.console.visitor import grey_jpeg
from tests.support.processes import wait_for
from tests.support.rtsp import write_footage


@pytest.fixture
def cameras(api, worker):
    api.add_camera("gate", zones=[{"name": "R&D #1", "polygon": [[0, 0], [1, 0], [1, 1]]}])
    api.add_camera("yard")
    worker.take("gate", "yard")


def event(worker, camera, time=None, **fields):
    """Publishes a whole motion event that names a snapshot and a clip, and gives its id."""
    time = time or datetime.now(UTC)
    id = random_event_id(time.timestamp())
    worker.say(camera, "motion.started", event_id=id, time=time)
    worker.say(camera, "motion.updated", event_id=id, time=time)
    paths = {name.split(".")[0]: recording_route(camera, id, name) for name in ("snapshot.jpg", "clip.mp4")}
    worker.say(camera, "motion.ended", event_id=id, time=time, **{"duration": 0, **paths, **fields})
    return id


def test_history_has_one_card_an_event_and_is_paged_and_filtered(api, worker, cameras, visit, admin):
    event(worker, "gate", datetime(2020, 3, 4, 12, tzinfo=UTC), zones=("R&D #1",))
    for _ in range(50):
        event(worker, "yard")
    worker.say("yard", "camera.offline", reason="the stream ended")
    admin.open("/events")
    cards = admin.page.locator(".event")
    expect(cards).to_have_count(48)
    admin.button("Show older events").click()
    expect(cards).to_have_count(51)
    expect(admin.button("Show older events")).to_be_hidden()
    expect(admin.page.locator(".events h2").last).to_contain_text("March 2020")

    admin.field("Zone").select_option("R&D #1")
    admin.page.reload()
    expect(cards).to_have_text([re.compile("gate.*Motion in R&D #1")])
    admin.field("Camera").select_option("yard")
    admin.sees("No event matches")
    admin.button("Clear filters").click()
    admin.field("To").fill("2020-03-06")
    expect(cards).to_have_count(1)
    admin.button("Clear filters").click()
    admin.field("Show").select_option("Online and offline")
    expect(cards).to_have_text([re.compile("yard.*Went offline. The stream ended.")])


def test_an_open_event_shows_live_and_becomes_a_card_and_none_is_missed_in_an_outage(
    api, worker, cameras, admin
):
    admin.open("/events")
    admin.sees("No motion yet")
    id = random_event_id(0)
    worker.say("gate", "motion.started", event_id=id)
    worker.report("gate", motion=True, event_id=id)
    cards = admin.page.locator(".event")
    admin.until_pictures_show(worker, "overlay", {"gate": 90})
    expect(cards).to_have_text(["gateNowMotion"])
    worker.say("gate", "motion.ended", event_id=id, duration=75)
    worker.report("gate")
    expect(cards).to_have_text([re.compile("1 min 15 s")])

    api.kill()
    admin.sees("The Leeward server is not answering.")
    event(worker, "yard")
    api.start()
    expect(cards.locator("strong")).to_have_text(["yard", "gate"])
    expect(admin.page.locator("#outage")).to_be_hidden()


def test_the_player_says_why_a_clip_does_not_play(api, worker, cameras, admin):
    now = datetime.now(UTC)
    unsaved, _removed, foreign, playable = (
        event(worker, "gate", now + timedelta(seconds=n), **({} if n else {"clip": None})) for n in range(4)
    )
    (api.recordings_dir / "gate").mkdir()
    file = lambda id, name="clip.mp4": recording_file(api.recordings_dir, "gate", id, name)  # noqa: E731
    write_footage(file(playable), seconds=2)
    write_footage(file(foreign), seconds=1, codec="mpeg4")  # unlike H.265, no Chromium plays it
    file(unsaved, "snapshot.jpg").write_bytes(grey_jpeg(90))

    admin.open("/cameras/gate")
    expect(admin.page.get_by_text("No snapshot")).to_have_count(3)
    admin.page.locator(".event").first.click()
    wait_for(lambda: admin.page.locator("video").evaluate("clip => clip.currentTime > 0"))
    admin.button("Older event").click()
    admin.sees("This browser cannot play the clip")
    with admin.page.expect_download() as download:
        admin.link("Download clip").click()
    assert download.value.path().read_bytes() == file(foreign).read_bytes()
    admin.button("Older event").click()
    admin.sees("The clip is no longer stored")
    admin.button("Older event").click()
    admin.sees("No clip was saved")
    admin.press("Escape")
    expect(admin.page.locator(".event").first).to_be_focused()
