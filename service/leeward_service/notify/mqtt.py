"""Staying connected to the MQTT broker, on one API replica at a time."""

import logging

from leeward.store.connection import StoreError
from leeward_service.backend import Backend
from leeward_service.notify.duty import Duty

RECONNECT_WAIT = 2.0  # seconds, in which a replica that can reach the broker takes over

log = logging.getLogger(__name__)


async def speak_mqtt(backend: Backend) -> None:
    if not (broker := backend.broker):
        return
    from aiomqtt import MqttError  # here, so that an API without MQTT never loads it

    from leeward_service.notify.mqtt_session import Session

    duty = Duty(backend.client, f"mqtt:{broker.prefix}")
    trouble = None

    async def speak() -> float:
        nonlocal trouble
        session, connected = Session(backend, broker, duty), False
        try:
            async with session.connected():
                log.info("Connected to the MQTT broker at %s", broker)
                trouble, connected = None, True
                await session.run()
        except* MqttError as errors:
            cause = "it was lost" if connected else str(errors.exceptions[0])
            if cause != trouble:
                log.warning("No connection to the MQTT broker at %s (%s); trying again", broker, cause)
            trouble = cause
        except* StoreError:
            pass  # the API logs an outage already
        return RECONNECT_WAIT

    await duty.perform(speak)
