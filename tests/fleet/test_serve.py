import os
import re
import signal
import socket
import subprocess

import httpx
import psutil
import pytest

from tests.fleet.checks import assert_every_start_has_one_end
from tests.support.leeward import LEEWARD, Api, Service, Worker
from tests.support.processes import free_port, wait_for
from tests.support.servers import RedisServer


def all_gone(processes):
    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(gone, processes))


def refusal(*words, **env):
    env["LEEWARD_PORT"] = str(free_port())
    result = subprocess.run(
        [*LEEWARD, *map(str, words)], env=os.environ | env, capture_output=True, text=True, timeout=60
    )
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    return line


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_however_it_stops_nothing_is_left_running_and_cameras_and_events_survive(tmp_path, media, stop):
    with Service(tmp_path, "--media-dir", media) as service:
        camera = service.add("gate", "file://busy.mp4")
        started = wait_for(lambda: service.messages("gate", "motion.started"), 200)[0]
        family = service.family()
        with (
            service.http.stream("GET", "/api/v1/cameras/gate/overlay.mjpg"),
            service.http.stream("GET", "/api/v1/events/stream"),
        ):
            service.signal_group(stop)
            assert service.popen.wait(5) == (-stop if stop == signal.SIGKILL else 0)
        wait_for(lambda: all_gone(family), 15)
        assert "Traceback" not in service.output

        service.start()
        assert service.http.get("/api/v1/cameras").json() == [camera]
        service.wait_for_state("gate", "online")
        life = [message for message in service.messages() if message.get("event_id") == started["event_id"]]
        assert life[0] == started
        assert_every_start_has_one_end(life)


def test_a_dead_worker_and_a_dead_redis_are_started_again(tmp_path, media):
    with Service(tmp_path, "--media-dir", media) as service:
        service.add("gate", "file://busy.mp4")
        first = service.wait_for_state("gate", "online")["worker"]
        [worker] = service.http.get("/api/v1/workers").json()
        with service.redis as redis:
            os.kill(redis.info()["process_id"], signal.SIGKILL)
        os.kill(worker["pid"], signal.SIGKILL)
        wait_for(lambda: (now := service.status("gate")).get("state") == "online" and now["worker"] != first)


def test_the_demo_on_the_bundled_server_with_a_made_token_and_a_link_that_works_once(tmp_path):
    deep = tmp_path / ("a folder too deep for a socket " * 4)
    service = Service(deep, "--demo", env={"LEEWARD_TOKEN": "", "PATH": ""})
    with service:
        link = wait_for(lambda: re.search(r"http://\S+sign-in\S+", service.output))[0]
        token_file = service.data_dir / "token"
        assert token_file.stat().st_mode & 0o777 == 0o600
        assert str(token_file) in service.output
        assert token_file.read_text().strip() not in service.output
        assert httpx.get(link).cookies
        assert not httpx.get(link).cookies

        service.http.headers["Authorization"] = f"Bearer {token_file.read_text().strip()}"
        wait_for(lambda: service.status("garden")["motion"], 200)
        with service.redis as redis:
            assert redis.info()["server_name"] == "valkey"
            assert redis.config_get("appendonly", "port") == {"appendonly": "yes", "port": "0"}
        assert service.terminate() == 0

        service.env["PATH"] = os.environ["PATH"]
        with service.start().redis as redis:
            assert redis.info()["server_name"] == "valkey"
        assert len(service.http.get("/api/v1/cameras").json()) == 3


def test_a_busy_port_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: address already in use" in refusal(
            "serve", "--port", port, "--data-dir", tmp_path
        )


def test_a_data_folder_in_use_is_one_line(tmp_path):
    with Service(tmp_path, "--workers", 0) as service:
        assert "another Leeward" in refusal("serve", "--data-dir", service.data_dir)
        assert service.http.get("/readyz").is_success


def test_bad_settings_are_one_line_that_repeats_no_password(tmp_path, redis_server):
    url = redis_server.url
    assert "LEEWARD_TOKEN" in refusal("api", "--redis-url", url, LEEWARD_TOKEN="")
    assert "must differ" in refusal(
        "api", "--redis-url", url, LEEWARD_TOKEN="same", LEEWARD_VIEW_TOKEN="same"
    )
    line = refusal("worker", "--redis-url", "redis://:hunter/2@127.0.0.1")
    assert "not valid" in line and "hunter" not in line
    redis_server.client.set("leeward:format", 99)
    assert "upgrade Leeward" in refusal("worker", "--redis-url", url)
    redis_server.client.config_set("requirepass", "right")
    line = refusal("worker", "--redis-url", url.replace("//", "//:hunter2@"))
    assert "refused the user or password" in line and "hunter" not in line


def test_processes_wait_for_redis_and_say_so_once(tmp_path):
    server = RedisServer(tmp_path / "redis")
    api = Api(tmp_path, redis_url=server.url)
    with Worker(tmp_path, server.url) as worker, api.unready():
        wait_for(lambda: "Redis" in worker.output and "Redis" in api.output)
        assert api.http.get("/healthz").is_success
        assert api.http.get("/readyz").status_code == 503
        with server:
            wait_for(lambda: (reply := api.http.get("/api/v1/workers")).is_success and reply.json())
            assert worker.output.count(server.url) == api.output.count(server.url) == 1
        assert "Traceback" not in worker.output + api.output
