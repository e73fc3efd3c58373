"""docs/api.md against the server."""

import json
import re
import subprocess

from leeward.schema.camera import CameraInput
from tests.support.api import TOKEN
from tests.support.docs import ROOT, code_blocks
from tests.support.processes import program

PAGE = "docs/api.md"


def test_its_examples_run(api):
    program("curl")
    script = code_blocks(PAGE, "sh")[0].replace("http://127.0.0.1:8000", api.url)
    subprocess.run(["sh", "-ec", f"LEEWARD_TOKEN={TOKEN}\n{script}"], check=True, capture_output=True)
    assert api.http.get("/api/v1/cameras/gate").json()["sensitivity"] == 0.7
    refusal = api.http.patch("/api/v1/cameras/gate", json={"fps": 0})
    assert refusal.json() == json.loads(code_blocks(PAGE, "json")[0])


def test_it_names_every_field_of_a_camera():
    named = re.findall(r"`(\w+)`", (ROOT / PAGE).read_text(encoding="utf-8"))
    assert set(CameraInput.model_fields) <= set(named)
