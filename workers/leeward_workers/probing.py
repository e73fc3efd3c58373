"""Connection tests, each in a process of its own so that no stream can harm the worker."""

import contextlib
import subprocess
import sys
import threading
from pathlib import Path

from leeward.schema.camera import Registration
from leeward.schema.status import Probe
from leeward.store.connection import StoreError
from leeward.store.fleet import PROBE_SECONDS, ProbeRequest
from leeward.store.leases import Leases

MAX_AT_ONCE = 4


class Prober:
    def __init__(self, leases: Leases, media_dir: Path | None) -> None:
        self._leases, self._media_dir = leases, media_dir
        self._places = threading.Semaphore(MAX_AT_ONCE)

    def start(self, request: ProbeRequest) -> None:
        if self._places.acquire(blocking=False):
            threading.Thread(target=self._answer, args=[request], daemon=True).start()
        else:
            self._leases.answer(
                request, Probe(ok=False, error="too many tests are running; try again shortly")
            )

    def _answer(self, request: ProbeRequest) -> None:
        try:
            outcome = self._test(request.registration)
        finally:
            self._places.release()
        with contextlib.suppress(StoreError):
            self._leases.answer(request, outcome)

    def _test(self, registration: Registration) -> Probe:
        command = [sys.executable, "-P", "-m", __name__, *map(str, filter(None, [self._media_dir]))]
        given = registration.model_dump_json().encode()
        try:
            reply = subprocess.check_output(command, input=given, timeout=PROBE_SECONDS - 2)
        except subprocess.TimeoutExpired:
            return Probe(ok=False, error="the camera sent no picture in time")
        except subprocess.CalledProcessError:
            return Probe(ok=False, error="the stream crashed the decoder")
        return Probe.model_validate_json(reply)


if __name__ == "__main__":
    from leeward_workers.camera.probe import probe

    address = Registration.model_validate_json(sys.stdin.buffer.read()).address
    print(probe(address, Path(sys.argv[1]) if sys.argv[1:] else None).model_dump_json())
