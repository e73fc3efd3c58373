import json
import subprocess

import pytest

from leeward.store import keys
from leeward.store.backup import Totals, dump, restore
from leeward.store.format import FormatError, stamp
from tests.support.leeward import LEEWARD, Service


@pytest.fixture
def lines(store):
    """A backup, taken in mid-event from a store that is then emptied."""
    store.save("gate", source="rtsp://admin:p%40ss@127.0.0.1:1/a?token=t0k", name="Tor \u2028 zur Straße")
    store.save("shed", enabled=False)
    store.send(store.claim("a", "gate"), *["scene.changed"] * 2500, "motion.started")
    lines = list(dump(store.client, Totals()))
    store.before = store.messages(), store.leases.registration("gate")
    store.client.flushall()
    return lines


def test_a_restore_brings_back_cameras_secrets_and_history_and_ends_the_open_event(store, lines):
    assert restore(store.client, lines) == Totals(cameras=2, webhooks=0, messages=2501)
    assert (store.messages(), store.leases.registration("gate")) == store.before
    assert store.client.ttl(keys.EVENTS) == -1
    store.sweep()
    assert store.types()[-2:] == ["motion.started", "motion.ended"]
    assert store.claim("a", "gate")
    assert not store.claim("a", "shed")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: [], "cut short"),
        (lambda lines: lines[1:], "not a Leeward backup"),
        (lambda lines: [*lines[:2200], lines[2200][:20], *lines[2201:]], "line 2201"),
        (lambda lines: [lines[0], lines[1].replace("fps", "fsp"), *lines[2:]], "line 2"),
        (lambda lines: [lines[0].replace('"format": 1', '"format": 2'), *lines[1:]], "upgrade Leeward"),
    ],
)
def test_a_damaged_or_newer_backup_changes_nothing(store, lines, damage, cause):
    with pytest.raises(ValueError, match=cause):
        restore(store.client, damage(lines))
    assert store.client.keys() == []


def test_a_restore_never_overwrites(store, lines):
    store.save("other")
    with pytest.raises(ValueError, match="already holds"):
        restore(store.client, lines)
    assert store.client.hkeys(keys.CAMERAS) == [b"other"]


def test_a_newer_store_is_refused(store):
    stamp(store.client)
    assert store.client.get(keys.FORMAT) == b"1"
    store.client.set(keys.FORMAT, 2)
    with pytest.raises(FormatError, match="format 2"):
        stamp(store.client)


def test_the_commands_move_a_running_service_to_a_new_data_folder(tmp_path):
    file = tmp_path / "leeward.jsonl"
    with Service(tmp_path / "old", "--workers", 0) as old:
        camera = old.add("gate", "rtsp://admin:secret@127.0.0.1:1/a")
        hook = old.http.post("/api/v1/webhooks", json={"id": "hook", "url": "http://127.0.0.1:1/"})
        assert hook.is_success, hook.text
        subprocess.run([*LEEWARD, "backup", file, "--data-dir", old.data_dir], check=True)
    assert file.stat().st_mode & 0o777 == 0o600
    assert json.loads(file.read_text().splitlines()[0])["format"] == 1

    new = Service(tmp_path / "new", "--workers", 0)
    said = subprocess.check_output([*LEEWARD, "restore", file, "--data-dir", new.data_dir], text=True)
    assert said == "Restored 1 cameras, 1 webhooks and 0 messages\n"
    with new:
        assert new.http.get("/api/v1/cameras").json() == [camera]
        assert len(new.http.get("/api/v1/webhooks").json()) == 1
