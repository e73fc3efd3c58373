import pytest

from tests.support.rtsp import walk, write_footage


@pytest.fixture(scope="session")
def media(tmp_path_factory):
    """`busy.mp4` keeps one event open. `bursts.mp4` opens and, with a short cooldown, ends one every 5 s."""
    folder = tmp_path_factory.mktemp("media")
    write_footage(folder / "busy.mp4", lambda time: walk(time, enters=1, takes=3), seconds=4)
    write_footage(folder / "bursts.mp4", lambda time: walk(time, enters=3, takes=2), seconds=5)
    return folder
