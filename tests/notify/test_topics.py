import re
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from paho.mqtt.client import topic_matches_sub

from leeward.schema.camera import Camera
from leeward.schema.message import Message
from leeward.schema.status import Status
from leeward_service.notify.broker import Broker
from leeward_service.notify.sensors import STATUS_LAG, Sensors
from leeward_service.notify.topics import Topics, zone_key

TOPICS = Topics("leeward", "homeassistant")
NAMES = st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=20)
QUIET = {"gate": Status(state="online")}


def camera(id, *names):
    zones = [{"name": name, "polygon": [[0, 0], [1, 0], [1, 1]]} for name in names]
    return Camera(id=id, source="demo://garden", zones=zones)


def message(type, event_id):
    return Message(type=type, camera="gate", time=datetime.now(UTC), event_id=event_id)


@given(st.sets(NAMES, max_size=8))
@example({"a b", "a/b", "a_b", "a-b", "A b", "#", "+", "..", "门", "窗", "a", zone_key("a b")})
def test_each_zone_has_its_own_topics_whatever_its_name(names):
    cameras = [camera(id, *names) for id in ("status", "b", "b-status", "zone-a-b")]
    sensors = Sensors(TOPICS)
    sensors.survey(cameras, {each.id: Status(state="online") for each in cameras}, 0)
    assert len(sensors.wanted) == len(cameras) * (6 + 2 * len(names))
    for topic in sensors.wanted:
        assert re.fullmatch(r"[A-Za-z0-9_-]+(/[A-Za-z0-9_-]+){2,4}", topic)
        assert sum(topic_matches_sub(each, topic) for each in TOPICS.filters) == 1


def test_a_status_overrules_a_message_only_once_it_must_have_caught_up():
    sensors = Sensors(TOPICS)
    sensors.survey([camera("gate")], QUIET, 0)
    sensors.hear(message("motion.started", "a"), 1)
    sensors.survey([camera("gate")], QUIET, 1.1)
    assert sensors.wanted["leeward/gate/motion"] == b"ON"
    sensors.survey([camera("gate")], QUIET, 1.1 + STATUS_LAG)
    assert sensors.wanted["leeward/gate/motion"] == b"OFF"


def test_the_late_end_of_an_older_event_switches_nothing_off():
    sensors = Sensors(TOPICS)
    sensors.survey([camera("gate")], QUIET, 0)
    sensors.hear(message("motion.started", "new"), 1)
    sensors.hear(message("motion.ended", "old"), 1)
    assert sensors.wanted["leeward/gate/motion"] == b"ON"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://me:hush@host", "mqtt://"),
        ("mqtt://me:hush/x@host", "percent-encoded"),
        ("mqtt://me:12#hush@host", "percent-encoded"),
        ("mqtt://me:12?hush@host", "percent-encoded"),
        ("mqtt://me:hush@", "HOST"),
        ("mqtt://:hush@host", "no user"),
        ("mqtt://host?hush=1", "only options"),
        ("mqtt://host?prefix=a/%23", "prefix"),
        ("mqtt://host?ca=ca.pem", "mqtts://"),
        ("mqtts://me:hush@host?ca=absent.pem", "ca file cannot be used: No such file"),
    ],
)
def test_a_bad_url_is_explained_and_not_repeated(url, cause):
    with pytest.raises(ValueError, match=cause) as raised:
        Broker.parse(url)
    assert "hush" not in str(raised.value)


def test_the_api_loads_no_mqtt_library_unless_it_is_used():
    check = "import sys, leeward_service.app; sys.exit('paho' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
