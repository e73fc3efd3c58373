"""The fleet as the API sees it: workers, the cameras' statuses, and connection tests."""

import secrets
import time
from dataclasses import dataclass

from pydantic import TypeAdapter

from leeward.schema.camera import Camera, Registration
from leeward.schema.status import Probe, Status
from leeward.schema.worker import UNMEASURED_COST, Latency, Stage, Worker, eligible, why_pending
from leeward.store import keys
from leeward.store.connection import BLOCK_MS, AsyncClient
from leeward.store.scripts import script, timestamp

PROBE_SECONDS = 20
MAX_WAITING_PROBES = 8  # for each worker
LATENCIES = TypeAdapter(dict[Stage, Latency])


@dataclass(frozen=True)
class ProbeRequest:
    id: str
    registration: Registration


PROBE_REQUEST = TypeAdapter(ProbeRequest)


class Fleet:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._sweep = client.register_script(script("sweep"))

    async def sweep(self) -> None:
        """Call each second: retires dead workers, ends their events and trims old history."""
        await self._sweep(args=[timestamp()])

    async def workers(self) -> list[Worker]:
        stored = await self._client.hgetall(keys.WORKERS)
        return [Worker.model_validate_json(stored[worker]) for worker in sorted(stored)]

    async def latencies(self) -> dict[str, dict[Stage, Latency]]:
        """By worker."""
        stored = await self._client.hgetall(keys.LATENCIES)
        return {_text(worker): LATENCIES.validate_json(value) for worker, value in stored.items()}

    async def message_counts(self) -> dict[tuple[str, str], int]:
        """Messages published, by camera and type."""
        stored = await self._client.hgetall(keys.COUNTS)
        return {
            (name[0], name[1]): int(n) for field, n in stored.items() if (name := _text(field).split(" "))
        }

    async def statuses(self, cameras: list[Camera]) -> dict[str, Status]:
        if not cameras:
            return {}
        reads = self._client.pipeline()
        for key in keys.STATUSES, keys.LEASES, keys.COSTS:
            reads.hmget(key, [camera.id for camera in cameras])
        reads.hvals(keys.WORKERS)
        *columns, stored_workers = await reads.execute()
        workers = [Worker.model_validate_json(worker) for worker in stored_workers]
        return {
            camera.id: _status(camera, workers, *row) for camera, *row in zip(cameras, *columns, strict=True)
        }

    async def probe(self, registration: Registration) -> Probe:
        """Have a worker that could run this camera try to open it. The API itself opens no source."""
        workers = await self.workers()
        candidates = eligible(registration.camera, workers)
        if not candidates:
            return Probe(ok=False, error=why_pending(registration.camera, workers, 0))
        request = ProbeRequest(secrets.token_hex(8), registration)
        queue = keys.PROBES + min(candidates, key=lambda worker: worker.load).id
        if await self._client.llen(queue) >= MAX_WAITING_PROBES:
            return Probe(ok=False, error="too many connection tests are waiting; try again shortly")
        writes = self._client.pipeline()
        writes.rpush(queue, PROBE_REQUEST.dump_json(request))
        writes.expire(queue, PROBE_SECONDS)
        await writes.execute()
        deadline = time.monotonic() + PROBE_SECONDS
        while time.monotonic() < deadline:
            if reply := await self._client.blpop([keys.PROBE_REPLY + request.id], BLOCK_MS / 1000):
                return Probe.model_validate_json(reply[1])
        return Probe(ok=False, error="the worker did not finish the test in time")


def _status(
    camera: Camera, workers: list[Worker], status: bytes | None, lease: bytes | None, cost: bytes | None
) -> Status:
    if not camera.enabled:
        return Status(state="disabled")
    if not lease:
        return Status(state="pending", error=why_pending(camera, workers, float(cost or UNMEASURED_COST)))
    if not status:
        return Status(state="connecting", worker=lease.decode().rpartition("/")[0])
    return Status.model_validate_json(status)


def _text(value: bytes | str) -> str:
    return value.decode() if isinstance(value, bytes) else value
