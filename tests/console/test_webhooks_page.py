from playwright.sync_api import expect

from tests.support.processes import free_port, wait_for


def test_a_webhook_is_added_shows_its_trouble_and_is_changed_and_deleted(api, worker, admin):
    api.add_camera(name="Front gate")
    worker.take("gate")
    stored = lambda: api.http.get("/api/v1/webhooks").json()  # noqa: E731
    admin.open("/webhooks")
    admin.button("Add webhook").click()
    admin.field("Address").fill("nowhere")
    admin.button("Save").click()
    expect(admin.field("Address")).to_have_attribute("aria-invalid", "true")
    admin.field("Address").fill(f"http://127.0.0.1:{free_port()}/key")
    admin.field("Front gate").check()
    admin.field("Scene changed").check()
    admin.button("Save").click()
    assert admin.field("Signing secret").input_value().startswith("whsec_")
    admin.button("Done").click()

    worker.say("gate", "scene.changed")
    admin.sees("Not getting through.")
    admin.button("Edit").click()
    admin.field("Motion ended").uncheck()
    admin.button("Save").click()
    wait_for(lambda: stored()[0]["types"] == ["motion.started", "scene.changed"])
    assert stored()[0]["cameras"] == ["gate"]

    admin.field("Enabled").click()
    wait_for(lambda: not stored()[0]["enabled"])
    admin.button("Delete webhook").click()
    admin.button("Delete").click()
    admin.sees("No webhooks yet")
