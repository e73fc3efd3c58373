"""Real programs on loopback, started and stopped by the test that needs them."""

import contextlib
import itertools
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

# Below the kernel's ephemeral range, and apart for each test process, so a port stays free over a restart.
_ports = itertools.cycle(range(10000 + os.getpid() % 110 * 200, 10200 + os.getpid() % 110 * 200))


def program(*names):
    """The path of the first of these programs. If all are absent the test skips, or in CI fails."""
    for name in names:
        if path := shutil.which(name):
            return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs the program {names[0]}")


def free_port():
    for port in itertools.islice(_ports, 200):
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise RuntimeError("no free port")


def wait_for(condition, seconds=60, every=0.05):
    """Poll until `condition()` is true, and return what it gave."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"not within {seconds} s: {condition.__code__}"
        time.sleep(every)
    return result


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Process:
    """A program in a process group of its own. It can be stopped and started again."""

    def __init__(self, command, log, port=None, env=None):
        self.command, self.log, self.port = [str(word) for word in command], Path(log), port
        self.env = {**os.environ, **(env or {})}
        self.popen = None

    def start(self):
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self.env,
                cwd=self.log.parent,
                start_new_session=True,
            )
        if self.port:
            wait_for(lambda: self.popen.poll() is not None or listening(self.port))
            assert self.popen.poll() is None, self.output
        return self

    @property
    def pid(self):
        return self.popen.pid

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def signal_group(self, number):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, number)

    def terminate(self, seconds=30):
        self.popen.terminate()
        return self.popen.wait(seconds)

    def kill(self):
        if self.popen:
            self.signal_group(signal.SIGKILL)
            self.popen.wait()

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *_):
        self.kill()
