import os
import subprocess
import sys
from pathlib import Path

from tests.support.docs import code_blocks
from tests.support.leeward import Service
from tests.support.rtsp import RtspServer


def test_the_manuals_command_adds_an_rtsp_camera_that_comes_online(tmp_path, footage):
    with (
        RtspServer(tmp_path, ("admin", "p#ss@1")) as server,
        server.publish(footage / "quiet.mp4", "Streaming/Channels/102"),
        Service(tmp_path) as service,
    ):
        [command] = code_blocks("docs/sources.md", "sh")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        subprocess.run(
            ["sh", "-c", command.replace("192.0.2.10", f"127.0.0.1:{server.port}")],
            input=b"p#ss@1\n",
            env=os.environ | {"PATH": path, "LEEWARD_URL": service.url, "LEEWARD_TOKEN": service.token},
            check=True,
        )
        service.wait_for_state("gate", "online")
        assert service.status("gate")["source_size"] == [320, 180]
        assert "p#ss" not in service.output
