"""Redis clients from a URL, with the timeouts that the leases count on."""

from typing import Any
from urllib.parse import urlsplit

import redis
import redis.asyncio
import redis.asyncio.retry
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

Client = redis.Redis
AsyncClient = redis.asyncio.Redis
StoreError = redis.RedisError
"""Redis is away or refuses. Trying again later may work."""
WrongPassword = redis.AuthenticationError

TIMEOUT = 3.0  # seconds; blocking reads must ask for less
BLOCK_MS = 2000
SENTINEL_TIMEOUT = 0.5  # seconds; a silent Sentinel must leave time to ask the next
SENTINEL_PORT = 26379

_OPTIONS = {"socket_timeout": TIMEOUT, "socket_connect_timeout": TIMEOUT, "max_connections": 4096}


def connect(url: str) -> Client:
    """A client that connects on first use and never repeats a command. A bad URL raises ValueError."""
    client: Client = _client(redis, url, Retry(NoBackoff(), 0))
    return client


def connect_async(url: str) -> AsyncClient:
    client: AsyncClient = _client(redis.asyncio, url, redis.asyncio.retry.Retry(NoBackoff(), 0))
    return client


def uses_sentinel(client: AsyncClient) -> bool:
    return isinstance(client.connection_pool, redis.asyncio.SentinelConnectionPool)


def public_url(url: str) -> str:
    """The URL without its password or options, for logs."""
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{rest.partition('?')[0].rpartition('@')[2]}"


def _client(library: Any, url: str, retry: object) -> Any:
    try:
        if "+sentinel://" not in url:
            return library.Redis.from_url(url, retry=retry, **_OPTIONS)
        sentinels, service, options = _parse_sentinel(url)
    except ValueError:  # its text may quote part of a password
        raise ValueError(
            "the Redis URL is not valid: write redis://[:PASSWORD@]HOST[:PORT][/DB], rediss://..., "
            "unix://PATH or redis+sentinel://[:PASSWORD@]HOST:PORT,HOST:PORT/SERVICE, "
            "with the password percent-encoded"
        ) from None
    asking = {name: value for name, value in options.items() if name.startswith("ssl")}
    asking |= {"password": options.pop("sentinel_password", None), "retry": retry}
    asking |= {"socket_timeout": SENTINEL_TIMEOUT, "socket_connect_timeout": SENTINEL_TIMEOUT}
    return library.Sentinel(sentinels, sentinel_kwargs=asking).master_for(
        service, retry=retry, **_OPTIONS | options
    )


def _parse_sentinel(url: str) -> tuple[list[tuple[str | None, int]], str, dict[str, Any]]:
    scheme, netloc, path, query, _ = urlsplit(url)
    login, _, hosts = netloc.rpartition("@")
    service, _, database = path.strip("/").partition("/")
    if not service:
        raise ValueError("no service name")
    options = dict(parse_url(f"{scheme.removesuffix('+sentinel')}://{login}@/{database}?{query}"))
    if options.pop("connection_class", None):
        options["ssl"] = True
    addresses = [urlsplit(f"//{host}") for host in hosts.split(",")]
    return [(address.hostname, address.port or SENTINEL_PORT) for address in addresses], service, options
