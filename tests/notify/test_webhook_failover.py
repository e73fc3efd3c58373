"""Webhooks while replicas and Redis come and go."""

import signal
import time

from leeward.store import keys
from tests.notify.receiver import Receiver
from tests.support.api import ApiServer, PlayedWorker
from tests.support.processes import wait_for


def settle(redis_server):
    """Until all that was published has been acknowledged."""
    [(last, _)] = redis_server.client.xrevrange(keys.EVENTS, count=1)

    def settled():
        [group] = redis_server.client.xinfo_groups(keys.EVENTS)
        return group["last-delivered-id"] == last and not group["pending"]

    wait_for(settled)


def test_two_replicas_deliver_once_through_a_pause_a_redis_restart_and_a_death(tmp_path, redis_server):
    sent = []

    def say(count):
        for _ in range(count):
            sent.append(str(len(sent)))
            worker.say("gate", reason=sent[-1])

    with ApiServer(tmp_path / "a", redis_server.url) as first, Receiver() as receiver:
        wait_for(lambda: redis_server.client.exists(keys.DUTY + "webhooks"))
        with ApiServer(tmp_path / "b", redis_server.url) as second, PlayedWorker(redis_server.url) as worker:
            second.add_camera("gate")
            worker.take("gate")
            second.http.post("/api/v1/webhooks", json={"url": receiver.url}).raise_for_status()
            say(150)
            settle(redis_server)

            first.signal_group(signal.SIGSTOP)
            say(5)
            receiver.wait(sent[-1])
            first.signal_group(signal.SIGCONT)
            say(5)
            settle(redis_server)
            assert receiver.reasons == sent

            receiver.status = None
            say(5)
            wait_for(lambda: receiver.calls[-1].status is None)
            receiver.status = 204
            second.kill()  # in mid-request
            settle(redis_server)

            redis_server.terminate()
            time.sleep(1)
            redis_server.start()
            worker.take("gate")
            say(5)
            settle(redis_server)
            assert receiver.reasons == sent

            receiver.status = None
            say(1)
            wait_for(lambda: receiver.calls[-1].status is None)
            assert first.terminate(10) == 0  # a hanging receiver would hold it for longer
        assert "Traceback" not in first.output + second.output
