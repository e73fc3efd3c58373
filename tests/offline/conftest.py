import pytest
from typer.testing import CliRunner

from leeward_cli.main import app
from tests.offline.footage import write_sequence
from tests.support.rtsp import walk, write_footage


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """160 frames of 320x180 at 10 a second, crossed by a block from 4 s to 7 s."""
    return write_footage(tmp_path_factory.mktemp("clip") / "drive.mp4", walk, seconds=16)


@pytest.fixture(scope="session")
def sequence(tmp_path_factory):
    return write_sequence(tmp_path_factory.mktemp("sequences") / "drive")


@pytest.fixture
def leeward(tmp_path, monkeypatch):
    """Runs a command in `tmp_path`, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        result = CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def refusal(leeward):
    """Runs a command that must fail, and gives its one line."""

    def run(*words):
        [line] = leeward(*words, status=1).output.splitlines()
        return line

    return run
