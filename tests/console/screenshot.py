"""Takes the README's picture: the demo's garden, as a visitor crosses a zone."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.console.visitor import Visitor
from tests.support.browser import chromium
from tests.support.leeward import Service
from tests.support.processes import program, wait_for

ZONES = [{"name": "Front door", "polygon": [[0.41, 0.25], [0.71, 0.25], [0.78, 0.79], [0.34, 0.79]]}]
WINDOW = {"viewport": {"width": 1320, "height": 790}}
EVENTS_SHOWN = 4
PALETTE = "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none"  # 256 colours halve the file


def photograph(folder):
    with Service(folder, "--demo", "--workers", 1) as service, chromium() as browser:
        service.wait_for_state("garden", "online")
        service.http.patch("/api/v1/cameras/garden", json={"zones": ZONES}).raise_for_status()
        wait_for(lambda: len(service.messages("garden", "motion.ended")) >= EVENTS_SHOWN, 300, 0.5)
        user = Visitor(browser, service.url, service.token, WINDOW, color_scheme="dark")
        user.open("/cameras/garden")
        user.page.locator(".shapes .watched").wait_for(state="attached")
        user.page.locator(".shapes .moving").wait_for(state="attached")
        return user.page.screenshot()


def main(target):
    command = [program("ffmpeg"), "-v", "error", "-y", "-i", "-", "-vf", PALETTE, target]
    with TemporaryDirectory() as folder:
        picture = photograph(Path(folder))
    subprocess.run(command, input=picture, check=True)


if __name__ == "__main__":
    main(sys.argv[1])
