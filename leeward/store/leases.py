"""A worker's dealings with the fleet: staying alive, taking cameras and giving them up."""

import json
from dataclasses import dataclass

from leeward.schema.camera import Camera, Registration
from leeward.schema.status import Probe
from leeward.schema.worker import UNMEASURED_COST, Latency, Stage, Worker
from leeward.store import keys
from leeward.store.cameras import parse_registration
from leeward.store.connection import Client
from leeward.store.fleet import LATENCIES, PROBE_REQUEST, PROBE_SECONDS, ProbeRequest
from leeward.store.scripts import script, timestamp

SURVEY_SIZE = 200  # waiting cameras looked at in one round


@dataclass(frozen=True)
class Lease:
    camera: str
    token: str
    """Checked on every publish, and never issued twice."""
    revision: str
    """Changes when the camera is edited."""

    @property
    def worker(self) -> str:
        return self.token.rpartition("/")[0]


@dataclass(frozen=True)
class Heartbeat:
    held: dict[str, Lease]
    vacancies: int
    """Changes when a camera starts to wait."""
    probe: ProbeRequest | None


class Leases:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._run = {
            name: client.register_script(script(name))
            for name in ("heartbeat", "survey", "claim", "release", "retire")
        }

    def heartbeat(
        self, worker: Worker, costs: dict[str, float], latencies: dict[Stage, Latency] | None
    ) -> Heartbeat:
        """Renew every lease that the worker holds, and free those of dead workers."""
        histograms = LATENCIES.dump_json(latencies) if latencies else ""
        rows, vacancies, probe = self._run["heartbeat"](
            args=[worker.id, worker.model_dump_json(), histograms, json.dumps(costs), timestamp()]
        )
        held = (Lease(*map(bytes.decode, row)) for row in rows)
        request = PROBE_REQUEST.validate_json(probe) if probe else None
        return Heartbeat({lease.camera: lease for lease in held}, vacancies, request)

    def survey(self) -> tuple[list[Worker], list[tuple[Camera, float]]]:
        """The workers, and cameras that wait for one, each with the cores that it is expected to use."""
        workers, waiting = self._run["survey"](args=[SURVEY_SIZE])
        return (
            [Worker.model_validate_json(worker) for worker in workers],
            [
                (Camera.model_validate_json(camera), float(cost or UNMEASURED_COST))
                for camera, cost in waiting
            ],
        )

    def claim(self, worker: Worker, cameras: list[str]) -> None:
        """Take those that still wait; the next heartbeat says which. `worker` is as it will be with them."""
        self._run["claim"](args=[worker.id, worker.model_dump_json(), *cameras])

    def release(self, worker: Worker, lease: Lease) -> None:
        """`worker` is as it will be without the camera."""
        self._run["release"](
            args=[worker.id, worker.model_dump_json(), lease.camera, lease.token, timestamp()]
        )

    def retire(self, worker: str) -> None:
        """Leave the fleet, giving up every lease."""
        self._run["retire"](args=[worker, timestamp()])

    def registration(self, camera: str) -> Registration | None:
        reads = self._client.pipeline()
        reads.hget(keys.CAMERAS, camera)
        reads.hget(keys.SECRETS, camera)
        public, secret = reads.execute()
        return parse_registration(public, secret) if public else None

    def cost(self, camera: str) -> float:
        """Cores, as last measured by any worker."""
        return float(self._client.hget(keys.COSTS, camera) or UNMEASURED_COST)

    def answer(self, request: ProbeRequest, probe: Probe) -> None:
        writes = self._client.pipeline()
        writes.rpush(keys.PROBE_REPLY + request.id, probe.model_dump_json())
        writes.expire(keys.PROBE_REPLY + request.id, PROBE_SECONDS)
        writes.execute()
