import asyncio
import time
from datetime import UTC, datetime

import pytest

from leeward.schema.camera import CameraInput
from leeward.schema.message import Message
from leeward.schema.worker import Worker
from leeward.store import keys
from leeward.store.cameras import Cameras
from leeward.store.connection import connect, connect_async
from leeward.store.fleet import Fleet
from leeward.store.leases import Leases
from leeward.store.publishing import Outbox, Publishing
from tests.support.leeward import read_messages


class Store:
    """The store from every side, with shortcuts for playing the API and the workers."""

    def __init__(self, url):
        self.url, self.client = url, connect(url)
        self.leases, self.publishing = Leases(self.client), Publishing(self.client)

    def api(self, call):
        async def run():
            async with connect_async(self.url) as client:
                return await call(Cameras(client), Fleet(client))

        return asyncio.run(run())

    def save(self, camera, **fields):
        given = CameraInput(**{"id": camera, "source": "demo://garden", **fields})
        return self.api(lambda cameras, _: cameras.save(camera, given.registration))

    def status(self, camera):
        async def read(cameras, fleet):
            return (await fleet.statuses([await cameras.get(camera)]))[camera]

        return self.api(read)

    def sweep(self):
        self.api(lambda _, fleet: fleet.sweep())

    def worker(self, name, **fields):
        return Worker(**{"id": name, "node": "node", "pid": 1, "max_cameras": 10, "capacity": 1, **fields})

    def beat(self, name, **fields):
        """The worker then lives until `let_die`, however slowly the test runs."""
        held = self.leases.heartbeat(self.worker(name, **fields), {}, None).held
        self.client.zadd(keys.DEADLINES, {name: time.time() * 1000 + 600_000})
        return held

    def claim(self, name, camera):
        self.beat(name)
        self.leases.claim(self.worker(name), [camera])
        return self.beat(name).get(camera)

    def let_die(self, name):
        """As if its term had run out while the rest of the fleet was in touch."""
        self.client.zadd(keys.DEADLINES, {name: 0})
        self.client.set(keys.PULSE, round(time.time() * 1000) + 600_000)

    def send(self, lease, *kinds, event="e1", outbox=None, replayed=False, time=None, **fields):
        outbox = outbox or Outbox()
        outbox.messages = [
            Message(
                type=kind,
                camera=lease.camera,
                time=time or datetime.now(UTC),
                **({"event_id": event, "zones": (), "boxes": ()} if kind.startswith("motion") else {})
                | fields,
            )
            for kind in kinds
        ]
        self.publishing.messages(lease, outbox, replayed)
        return outbox

    def messages(self):
        return read_messages(self.client)

    def types(self):
        return [message["type"] for message in self.messages()]


@pytest.fixture
def store(redis_server):
    return Store(redis_server.url)
