import pytest

from tests.console.visitor import Visitor
from tests.support.api import TOKEN, ApiServer, PlayedWorker
from tests.support.browser import browser  # noqa: F401


@pytest.fixture
def api(tmp_path, redis_server):
    with ApiServer(tmp_path, redis_server.url) as api:
        yield api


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
