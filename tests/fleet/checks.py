"""What must hold of the Redis streams whatever happened to the processes."""

import itertools
import threading
from collections import defaultdict

from leeward.store.connection import StoreError, connect


def event_lives(messages):
    """Each event's message types in order, having checked that all are start, updates, then at most one end."""
    lives = defaultdict(list)
    for message in messages:
        if "event_id" in message:
            lives[message["event_id"]].append(message["type"].removeprefix("motion."))
    for event, life in lives.items():
        middle = life[1:-1] if life[-1] == "ended" else life[1:]
        assert life[0] == "started" and set(middle) <= {"updated"}, (event, life)
    return lives


def assert_every_start_has_one_end(messages):
    lives = event_lives(messages)
    assert lives
    assert [event for event, life in lives.items() if life[-1] != "ended"] == []


class MaskLog(threading.Thread):
    """Follows cameras' mask streams, noting when each entry was stored and under which lease."""

    def __init__(self, url, cameras):
        super().__init__(daemon=True)
        self.entries = {camera: [] for camera in cameras}
        self._client, self._done = connect(url), threading.Event()

    def run(self):
        cursors = {f"leeward:masks:{camera}": "0" for camera in self.entries}
        while not self._done.wait(0.2):
            try:
                found = self._client.xread(cursors)
            except StoreError:
                continue
            for key, entries in found:
                for name, fields in entries:
                    cursors[key.decode()] = name
                    stored = int(name.split(b"-")[0]) / 1000
                    self.entries[key.decode().rpartition(":")[2]].append((stored, fields[b"lease"].decode()))

    def publisher(self, camera):
        """The worker behind the newest mask."""
        return self.entries[camera][-1][1].rpartition("/")[0] if self.entries[camera] else None

    def assert_one_publisher_at_a_time(self):
        for camera, entries in self.entries.items():
            turns = [lease for lease, _ in itertools.groupby(lease for _, lease in entries)]
            assert turns and len(turns) == len(set(turns)), (camera, turns)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self.join()
