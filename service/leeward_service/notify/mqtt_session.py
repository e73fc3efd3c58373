"""One connection to the broker, which keeps its retained topics equal to what they should say."""

import socket
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import aclosing, asynccontextmanager, suppress

import aiomqtt
import anyio

from leeward.store.connection import StoreError
from leeward.store.entries import Position
from leeward_service.backend import Backend
from leeward_service.notify.broker import Broker
from leeward_service.notify.duty import PARTING, Duty
from leeward_service.notify.sensors import Sensors
from leeward_service.notify.snapshots import Snapshots
from leeward_service.notify.topics import OFF, OFFLINE, ON, ONLINE, Topics

SURVEY_INTERVAL = 1.0  # seconds
KEEP_ALIVE = 10  # seconds; the broker publishes the will after one and a half of these
STALE = 10.0  # seconds; a message that waited longer for Redis is history, and must switch no light


class Session:
    def __init__(self, backend: Backend, broker: Broker, duty: Duty) -> None:
        self._backend, self._duty = backend, duty
        self._topics = Topics(broker.prefix, broker.discovery_prefix)
        self._sensors = Sensors(self._topics)
        folder = backend.config.recordings_dir
        self._snapshots = Snapshots(folder, backend.history) if folder else None
        self._retained: dict[str, bytes] = {}
        """What the broker holds, as far as is known."""
        self._client = aiomqtt.Client(
            broker.host,
            broker.port,
            username=broker.username,
            password=broker.password,
            tls_context=broker.tls,
            will=aiomqtt.Will(self._topics.status, OFFLINE, qos=1, retain=True),
            keepalive=KEEP_ALIVE,
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        )

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        await self._client.__aenter__()
        try:
            yield
        finally:
            with anyio.move_on_after(PARTING, shield=True), suppress(aiomqtt.MqttError):
                await self._take_leave()
            with anyio.move_on_after(PARTING, shield=True), suppress(aiomqtt.MqttError):
                await self._client.__aexit__(None, None, None)

    async def run(self) -> None:
        """Ends only by cancellation, or with an error of the broker's or of Redis's."""
        await self._client.subscribe([(topic, 0) for topic in (*self._topics.filters, self._topics.birth)])
        start = await self._backend.feed.newest()
        await self._survey()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._listen)
            tasks.start_soon(self._relay_messages, start)
            if self._snapshots:
                tasks.start_soon(self._snapshots.recall, list(self._sensors.devices))
                tasks.start_soon(self._relay_snapshots, self._snapshots)
            while True:
                await anyio.sleep(SURVEY_INTERVAL)
                with suppress(StoreError):  # a long outage ends the duty
                    await self._survey()

    async def _survey(self) -> None:
        asked = time.monotonic()
        cameras = await self._backend.cameras.all()
        self._sensors.survey(cameras, await self._backend.fleet.statuses(cameras), asked)
        leftovers = self._retained.keys() - self._sensors.wanted.keys() - {self._topics.status}
        for topic in sorted(leftovers, key=lambda topic: not topic.endswith("/config")):
            for each in self._topics.with_dependants(topic):
                await self._publish(each, b"")
            self._retained.pop(topic, None)
        await self._update(list(self._sensors.wanted))
        await self._set(self._topics.status, ONLINE)  # last, so that no stale ON is ever believed

    async def _listen(self) -> None:
        """Learn what an earlier run left behind, and what another replica's will or anyone else changes."""
        async for message in self._client.messages:
            topic = message.topic.value
            if topic == self._topics.birth:
                if message.payload == ONLINE and not message.retain:
                    self._retained = dict.fromkeys(self._retained, b"")
            elif message.retain:
                self._retained.setdefault(topic, message.payload)
            elif topic in self._retained:
                self._retained[topic] = message.payload

    async def _relay_messages(self, start: Position) -> None:
        async with aclosing(self._backend.feed.follow(start)) as feed:
            async for entries in feed:
                for entry in entries:
                    message = entry.message
                    if self._snapshots and message.event_id:
                        self._snapshots.watch(message.camera, message.event_id)
                    if entry.position.ms / 1000 - message.time.timestamp() < STALE:
                        await self._update(self._sensors.hear(message, time.monotonic()))

    async def _relay_snapshots(self, snapshots: Snapshots) -> None:
        async with aclosing(snapshots.pictures()) as pictures:
            async for camera, jpeg in pictures:
                if camera in self._sensors.devices:
                    await self._publish(self._topics.snapshot(camera), jpeg)

    async def _update(self, topics: Iterable[str]) -> None:
        for topic in topics:
            if payload := self._sensors.wanted.get(topic):  # looked up late: another task may change it
                await self._set(topic, payload)

    async def _set(self, topic: str, payload: bytes) -> None:
        if self._retained.get(topic) != payload:
            self._retained[topic] = payload
            await self._publish(topic, payload)

    async def _publish(self, topic: str, payload: bytes) -> None:
        await self._duty.confirm()
        await self._client.publish(topic, payload, retain=True)

    async def _take_leave(self) -> None:
        """Unless another replica speaks already, say that nothing is known any more."""
        if not self._duty.taken:
            await self._client.publish(self._topics.status, OFFLINE, retain=True)
            known = *self._retained.items(), *self._sensors.wanted.items()  # a late echo may hide an ON
            for topic in {topic for topic, payload in known if payload == ON}:
                await self._client.publish(topic, OFF, retain=True)
