import pytest

from tests.support.api import ApiServer, PlayedWorker
from tests.support.servers import RedisServer


@pytest.fixture(scope="package")
def shared_servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    with RedisServer(folder / "redis") as redis, ApiServer(folder, redis.url, deliver_webhooks=False) as api:
        yield redis, api
        redis.client.close()


@pytest.fixture
def redis(shared_servers):
    """The shared API's Redis, emptied."""
    shared_servers[0].client.flushall()
    return shared_servers[0]


@pytest.fixture
def api(shared_servers, redis):
    """An API with no workers, so that no source is ever opened. It must log no traceback."""
    api = shared_servers[1]
    logged = len(api.output)
    yield api
    assert "Traceback" not in api.output[logged:]


@pytest.fixture
def worker(api, redis):
    """Runs the cameras `gate` and `yard`."""
    with PlayedWorker(redis.url) as worker:
        api.add_camera("gate")
        api.add_camera("yard")
        worker.take("gate", "yard")
        yield worker
