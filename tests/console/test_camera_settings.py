from playwright.sync_api import expect

from leeward.models.catalogue import MODELS
from leeward.schema.status import Probe
from tests.support.processes import wait_for


def stored(api, id="gate"):
    return api.http.get(f"/api/v1/cameras/{id}").json()


def test_a_refusal_is_shown_at_its_field_and_what_was_typed_stays(api, admin):
    api.add_camera("facade")
    admin.open("/add")
    admin.field("Name").fill("Façade")
    address = admin.field("Stream address")
    address.fill("ftp://127.0.0.1/a")
    admin.button("Add camera").click()
    expect(address).to_be_focused()
    admin.sees("This scheme is not allowed")

    address.fill(" rtsp://127.0.0.1:9/b ")
    admin.button("Test connection").click()
    expect(admin.page.locator(".verdict.bad")).to_contain_text("worker")
    admin.page.get_by_text("Advanced").click()
    admin.field("Id").fill("facade")
    admin.button("Add camera").click()
    admin.sees("The id facade is taken")

    admin.field("Id").fill("")
    admin.button("Add camera").click()
    admin.page.wait_for_url("**/cameras/facade-2")
    assert stored(api, "facade-2").items() >= {"name": "Façade", "source": "rtsp://127.0.0.1:9/b"}.items()


def test_editing_a_connection_keeps_the_password_until_it_is_removed(api, worker, admin):
    api.add_camera(username="viewer", password="s3cret", sensitivity=0.8)
    worker.on_probe = lambda camera: Probe(ok=camera.address.password == "s3cret", source_size=(1920, 1080))
    admin.open("/cameras/gate/connection")
    admin.field("Stream address").fill("rtsp://127.0.0.1:9/main")
    admin.button("Test connection").click()
    admin.sees("1920 × 1080. A substream would do")
    admin.button("Save").click()
    admin.link("Edit connection").click()
    kept = {"source": "rtsp://127.0.0.1:9/main", "has_password": True, "sensitivity": 0.8}
    assert stored(api).items() >= kept.items()

    admin.field("Remove the stored password").check()
    admin.button("Save").click()
    wait_for(lambda: not stored(api)["has_password"])


def test_tuning_is_saved_at_once_and_a_camera_can_be_disabled_and_deleted(api, worker, admin):
    api.add_camera(model={"type": "fccv", "stride": 2})
    worker.take("gate")
    admin.open("/cameras/gate")
    for level, kind in enumerate(["Picture", "Mask", "Overlay"], 1):
        admin.field(kind).check()
        admin.until_pictures_show(worker, kind.lower(), {"gate": 50 * level})

    admin.field("Sensitivity").focus()
    admin.press(*["ArrowRight"] * 12)
    wait_for(lambda: stored(api)["sensitivity"] == 0.62)

    model = admin.field("Model")
    assert model.locator("option").evaluate_all("all => all.map(option => option.value)") == list(MODELS)
    model.select_option("covariance")
    wait_for(lambda: stored(api)["model"] == {"type": "covariance"})
    admin.button("Undo").click()
    wait_for(lambda: stored(api)["model"] == {"type": "fccv", "stride": 2})

    admin.page.get_by_text("Advanced").click()
    admin.field("Frames analysed a second").fill("500")
    admin.press("Enter")
    admin.sees("Not saved. Input should be less than or equal to 120")
    expect(admin.field("Frames analysed a second")).to_have_value("10")

    admin.field("Enabled").uncheck()
    admin.sees("This camera is switched off.")
    admin.button("Delete camera").click()
    admin.button("Cancel").click()
    assert stored(api)["enabled"] is False
    admin.button("Delete camera").click()
    admin.button("Delete").click()
    admin.sees("Add your first camera")
