from playwright.sync_api import expect

from tests.support.api import TOKEN, VIEW_TOKEN

ZONES = [{"name": "Path", "polygon": [[0, 0], [1, 0], [1, 1]]}]


def test_signing_in_and_out(api, visit):
    user = visit(api.url)
    user.open()
    refusal = user.page.get_by_role("alert")
    expect(refusal).to_be_hidden()
    user.field("Access token").fill("not the token")
    user.button("Sign in").click()
    expect(refusal).to_contain_text("not accepted")
    user.field("Access token").fill(TOKEN)
    user.button("Sign in").click()
    user.sees("Add your first camera")

    user.page.context.clear_cookies()
    user.link("Events").click()
    user.link("Sign in again").click()
    user.field("Access token").fill(TOKEN)
    user.button("Sign in").click()
    user.button("Sign out").click()
    user.sees("Sign in to Leeward")
    assert user.page.request.get("/api/v1/cameras").status == 401


def test_the_view_only_role_is_offered_no_editing(api, worker, visit):
    api.add_camera(zones=ZONES)
    worker.take("gate")
    user = visit(api.url, token=VIEW_TOKEN)
    controls = user.page.locator("main :is(a, button, input, select)").filter(visible=True)
    labels = "all => all.map(control => control.ariaLabel ?? (control.labels?.[0] ?? control).textContent)"

    user.open()
    user.sees("View only")
    user.until_pictures_show(worker, "overlay", {"gate": 100})
    assert controls.evaluate_all(labels)[:-1] == ["Picture", "Overlay", "Mask"]
    expect(user.link("Webhooks")).to_be_hidden()

    controls.last.click()
    user.sees("Smallest object")
    user.click_corners((0.8, 0.3))
    assert controls.evaluate_all(labels) == [
        "Cameras",
        "Picture",
        "Overlay",
        "Mask",
        "Full screen",
        "See all",
    ]

    for route in "/add", "/cameras/gate/connection", "/webhooks":
        user.open(route)
        user.sees("This page needs the token that can change settings.")
        user.link("Go to cameras").click()
    assert user.console_errors == []


def test_while_redis_is_away_the_console_says_so_saves_nothing_and_then_recovers(api, redis_server, admin):
    api.add_camera()
    admin.open("/cameras/gate")
    admin.sees("Pending")
    redis_server.terminate()
    expect(admin.page.locator("#outage")).to_contain_text("Redis")
    admin.sees("Unknown")
    admin.field("Sensitivity").fill("90")
    admin.sees("Not saved.")
    expect(admin.field("Sensitivity")).to_have_value("50")
    admin.link("Workers").click()
    admin.sees("This could not be loaded")

    redis_server.start()
    admin.sees("No worker is running")
    expect(admin.page.locator("#outage")).to_be_hidden()


def test_an_address_that_leads_nowhere_says_so(api, admin):
    api.add_camera()
    admin.open("/nowhere")
    admin.sees("There is no such page")
    admin.open("/cameras/gate")
    admin.sees("Pending")
    api.http.delete("/api/v1/cameras/gate")
    admin.sees("There is no such camera")
