"""All that users stored, as JSON Lines that any Redis or Valkey can take back."""

import json
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from leeward.schema.camera import Camera, Secrets
from leeward.store import keys
from leeward.store.connection import Client
from leeward.store.format import FORMAT_VERSION, check_version

BATCH = 2000
STAGING_SECONDS = 3600
_HASHES = {
    "camera": keys.CAMERAS,
    "camera_secrets": keys.SECRETS,
    "webhook": keys.WEBHOOKS,
    "webhook_secrets": keys.WEBHOOK_SECRETS,
}


@dataclass
class Totals:
    cameras: int = 0
    webhooks: int = 0
    messages: int = 0


def dump(client: Client, totals: Totals) -> Iterator[str]:
    """The store as it was at one moment, though the service runs on."""
    cameras: list[Any] = client.hkeys(keys.CAMERAS)
    reads = client.pipeline()
    reads.xrevrange(keys.EVENTS, count=1)
    for key in *_HASHES.values(), *(keys.OPEN + camera.decode() for camera in cameras):
        reads.hgetall(key)
    newest, *hashes = reads.execute()
    totals.cameras, totals.webhooks = len(hashes[0]), len(hashes[2])

    yield _line("leeward_backup", format=FORMAT_VERSION)
    for kind, stored in zip([*_HASHES, *["open_event"] * len(cameras)], hashes, strict=True):
        for name, value in stored.items():
            yield _line(kind, id=name.decode(), data=value.decode())
    after = b"0"
    while newest:
        entries: Any = client.xrange(keys.EVENTS, b"(" + after, newest[0][0], BATCH)
        if not entries:
            break
        yield from (
            _line("message", id=name.decode(), data=fields[b"data"].decode()) for name, fields in entries
        )
        totals.messages += len(entries)
        after = entries[-1][0]
    yield _line("end")


def restore(client: Client, lines: Iterable[str]) -> Totals:
    """Fill an empty store. Nothing shows in it until the whole backup has been read and checked."""
    _require_empty(client)
    staging = keys.RESTORING + secrets.token_hex(8)
    totals, commit, batch = Totals(), client.pipeline(), client.pipeline(transaction=False)
    try:
        for number, line in _records(lines):
            try:
                if line["kind"] == "message":
                    batch.xadd(staging, {"data": line["data"]}, line["id"])
                    totals.messages += 1
                else:
                    _stage(commit, line, totals)
            except (KeyError, TypeError, ValueError):  # their texts may quote a password
                raise ValueError(f"line {number} of the backup is damaged") from None
            if len(batch) >= BATCH or line["kind"] == "end":
                batch.expire(staging, STAGING_SECONDS)
                batch.execute()
        if totals.messages:
            commit.persist(staging)
            commit.rename(staging, keys.EVENTS)
            indexes: Any = client.zrange(keys.INDEXES, 0, -1)
            commit.delete(keys.INDEXED, keys.BLOCKS, keys.INDEXES, *indexes)
        commit.incr(keys.VACANCIES)
        _require_empty(client)
        commit.execute()
    finally:
        client.delete(staging)
    return totals


def _line(kind: str, **fields: object) -> str:
    return json.dumps({"kind": kind, **fields}) + "\n"


def _records(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    kind = None
    for number, text in enumerate(lines, 1):
        if not text.strip():
            continue
        try:
            line = json.loads(text)
            first, kind = kind is None, line["kind"]
            version = int(line["format"]) if first else FORMAT_VERSION
        except (KeyError, TypeError, ValueError, RecursionError):
            raise ValueError(f"line {number} is damaged, or this is not a Leeward backup") from None
        check_version(version, "the backup")
        yield number, line
    if kind != "end":
        raise ValueError("the backup is cut short: its last line is missing")


def _stage(commit: Client, line: dict[str, Any], totals: Totals) -> None:
    kind = line["kind"]
    if kind == "open_event":  # the next sweep ends it
        camera = json.loads(line["data"])["camera"]
        commit.hset(keys.OPEN + camera, line["id"], line["data"])
        commit.zadd(keys.ORPHANS, {camera: 0})
    elif kind not in ("leeward_backup", "end"):
        commit.hset(_HASHES[kind], line["id"], line["data"])
    if kind == "camera":
        totals.cameras += 1
        commit.hset(keys.REVISIONS, line["id"], secrets.token_hex(8))
        if Camera.model_validate_json(line["data"]).enabled:
            commit.sadd(keys.WAITING, line["id"])
    elif kind == "camera_secrets":
        Secrets.model_validate_json(line["data"])
    elif kind == "webhook":
        totals.webhooks += 1


def _require_empty(client: Client) -> None:
    if client.exists(keys.CAMERAS, keys.WEBHOOKS) or client.xlen(keys.EVENTS):
        raise ValueError("this store already holds cameras, webhooks or history; restore into an empty one")
