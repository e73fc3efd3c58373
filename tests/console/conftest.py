import pytest

from leeward.store import keys
from tests.console.visitor import Visitor
from tests.support.api import TOKEN, ApiServer, PlayedWorker
from tests.support.browser import browser  # noqa: F401
from tests.support.servers import RedisServer


@pytest.fixture(scope="module")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="module")
def shared_api(tmp_path_factory, redis_server):
    with ApiServer(tmp_path_factory.mktemp("api"), redis_server.url) as api:
        yield api


@pytest.fixture
def api(shared_api, redis_server):
    """One server for a module's tests, each of which finds no cameras, webhooks or history."""
    yield shared_api
    for kind in "cameras", "webhooks":
        for item in shared_api.http.get(f"/api/v1/{kind}").json():
            shared_api.http.delete(f"/api/v1/{kind}/{item['id']}")
    redis_server.client.xtrim(keys.EVENTS, 0, approximate=False)


@pytest.fixture
def worker(api, redis_server):
    with PlayedWorker(redis_server.url) as worker:
        yield worker


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens tabs, each with cookies of its own. A script error in any of them fails the test."""
    visitors = []

    def visit(url, **options):
        visitors.append(Visitor(browser, url, **options))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.page.context.close()
    assert [error for visitor in visitors for error in visitor.script_errors] == []


@pytest.fixture
def admin(api, visit):
    return visit(api.url, token=TOKEN)
