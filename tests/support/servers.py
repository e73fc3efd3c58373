"""The servers that Leeward talks to."""

import redis

from tests.support.processes import Process, free_port, program, wait_for


class RedisServer(Process):
    def __init__(self, folder, *options):
        folder.mkdir(parents=True, exist_ok=True)
        port = free_port()
        command = [program("redis-server", "valkey-server"), "--bind", "127.0.0.1", "--port", port]
        super().__init__(
            [*command, "--save", "", "--appendonly", "yes", *options], folder / "redis.log", port
        )
        self.url = f"redis://127.0.0.1:{port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        super().start()
        wait_for(lambda: self.output.count("Ready to accept") >= self.output.count("Server initialized") > 0)
        return self
