import pytest

from tests.support.rtsp import quiet, walk, write_footage


def pacing(time, size=(320, 180)):
    """Quiet for three seconds, then crossed again and again."""
    return walk(time if time < 3 else 3 + (time - 3) % 3, size, enters=3)


@pytest.fixture(scope="session")
def footage(tmp_path_factory):
    """A media folder."""
    folder = tmp_path_factory.mktemp("media")
    write_footage(folder / "quiet.mp4", quiet, 3, keyframes=5)
    write_footage(folder / "pacing.mp4", pacing, 24)
    return folder
