"""Someone at the console, who finds things by their labels."""

import numpy as np
from playwright.sync_api import expect

from leeward.drawing import to_jpeg
from tests.support.browser import PATIENCE_MS
from tests.support.processes import wait_for

DESKTOP = {"viewport": {"width": 1360, "height": 900}}
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
HOSTILE = "<img src=x onerror=alert(1)>"

BRIGHTNESS = """canvases => canvases.map(canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, 1, 1);
    return data[0];
})"""


def grey_jpeg(level):
    return to_jpeg(np.full((36, 64, 3), level, np.uint8))


class Visitor:
    def __init__(self, browser, url, token=None, device=DESKTOP, **options):
        context = browser.new_context(base_url=url, locale="en-GB", **device, **options)
        context.set_default_timeout(PATIENCE_MS)
        if token:
            context.request.post("/sign-in", form={"token": token})
        self.page = context.new_page()
        self.script_errors, self.console_errors, self.sockets = [], [], []
        self.page.on("pageerror", lambda error: self.script_errors.append(error.stack))
        self.page.on("dialog", lambda dialog: self.script_errors.append(f"alert: {dialog.message}"))
        self.page.on("console", lambda line: line.type == "error" and self.console_errors.append(line.text))
        self.page.on("websocket", lambda socket: self.sockets.append(socket))

    def open(self, route="/"):
        self.page.goto(f"/#{route}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def at(self, x, y):
        """Where a point of the camera's picture is in the window."""
        box = self.page.locator(".frame").bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def click_corners(self, *corners):
        for corner in corners:
            self.page.mouse.click(*self.at(*corner))

    def drag(self, start, end):
        self.page.mouse.move(*self.at(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.at(*end), steps=3)
        self.page.mouse.up()

    def until_pictures_show(self, worker, kind, levels):
        """Publish a grey for each camera until the page's pictures, in order, show just those."""

        def shown():
            for camera, level in levels.items():
                worker.show(camera, kind, grey_jpeg(level))
            found = self.page.locator("canvas").evaluate_all(BRIGHTNESS)
            return len(found) == len(levels) and np.allclose(found, list(levels.values()), atol=2)

        wait_for(shown, every=0.1)
