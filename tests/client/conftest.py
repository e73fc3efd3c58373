import pytest

from tests.support.api import ApiServer, PlayedWorker
from tests.support.servers import RedisServer


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    """An API whose `worker` plays the cameras gate and yard."""
    folder = tmp_path_factory.mktemp("client")
    with RedisServer(folder) as store, ApiServer(folder, store.url) as api, PlayedWorker(store.url) as worker:
        api.add_camera("gate", name="[bold]Gate[/x] \x9b2J :smile:"), api.add_camera("yard")
        worker.take("gate", "yard")
        api.worker, api.store = worker, store
        yield api
