"""The API against its own description."""

import subprocess
import sys

from playwright.sync_api import expect

from tests.support.api import TOKEN
from tests.support.browser import chromium


def test_schemathesis_finds_no_server_error(api, tmp_path):
    """This server has no workers and delivers no webhooks, so no generated URL is opened."""
    api.add_camera("gate")
    options = {
        "--header": f"Authorization: Bearer {TOKEN}",
        "--checks": "not_a_server_error,content_type_conformance",
        "--exclude-path-regex": r"\.mjpg$|/stream$",  # they never end
        "--max-examples": "25",
        "--seed": "1",
        "--generation-database": "none",
        "--suppress-health-check": "all",
        "--request-timeout": "60",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{api.url}/openapi.json", "--no-color"]
    command += [word for option in options.items() for word in option]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-8000:] + run.stderr


def test_the_docs_work_with_nothing_from_elsewhere(api):
    api.add_camera("gate")
    with chromium() as browser:
        page, asked, errors = browser.new_page(), [], []
        page.request.post(f"{api.url}/sign-in", form={"token": TOKEN})
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(f"{api.url}/docs")
        page.get_by_text("List Cameras").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text("rtsp://127.0.0.1:9/a")
    assert [url for url in asked if not url.startswith((api.url, "data:"))] == errors == []
