"""A client for a running Leeward."""

import logging
import os
import time
from collections.abc import Generator, Iterable, Iterator
from datetime import datetime
from typing import Any, Self

import httpx
from httpx_sse import EventSource
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from leeward.schema.base import CameraId
from leeward.schema.camera import Camera
from leeward.schema.message import Message
from leeward.schema.status import Status

DEFAULT_URL = "http://127.0.0.1:8000"
PAGE = 100  # messages of history in one request
SILENCE = 30.0  # seconds after which a stream is dead: three of the server's keep-alive frames
MAX_RECONNECT_WAIT = 5.0  # seconds

OneOrMore = str | Iterable[str]
"""A filter: a message must match one of the values, if there are any."""

log = logging.getLogger(__name__)
_CAMERA_ID: TypeAdapter[str] = TypeAdapter(CameraId)


class LeewardError(Exception):
    """The server refused or could not be reached. The text is one line that says why."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status
        """The HTTP status, if there was an answer."""


class Client:
    """`url` and `token` default to LEEWARD_URL and LEEWARD_TOKEN. One that is malformed raises ValueError."""

    def __init__(self, url: str | None = None, token: str | None = None, timeout: float = 10) -> None:
        base = server_url(url)
        token = (token or os.environ.get("LEEWARD_TOKEN", "")).strip()
        if not token.isprintable():
            raise ValueError("the token holds a line break or another control character")
        self.url = str(base.copy_with(userinfo=b"")).rstrip("/")
        self._http = httpx.Client(
            base_url=f"{self.url}/api/v1/",
            headers={b"authorization": f"Bearer {token}".encode()} if token else None,
            timeout=timeout,
            trust_env=not is_loopback(base),  # a proxy must not be handed a local token
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def cameras(self) -> list[Camera]:
        return [Camera.model_validate(camera) for camera in self._call("GET", "cameras")]

    def camera(self, camera: str) -> Camera:
        return Camera.model_validate(self._call("GET", _path(camera)))

    def add_camera(self, camera: str, source: str, **settings: Any) -> Camera:
        """`settings` are the camera's other fields, such as `name`, `password` or `zones`."""
        body = {"id": camera, "source": source, **settings}
        return Camera.model_validate(self._call("POST", "cameras", json=to_jsonable_python(body)))

    def update_camera(self, camera: str, **settings: Any) -> Camera:
        """Change the fields that are given."""
        return Camera.model_validate(self._call("PATCH", _path(camera), json=to_jsonable_python(settings)))

    def remove_camera(self, camera: str) -> None:
        self._call("DELETE", _path(camera))

    def status(self, camera: str) -> Status:
        return Status.model_validate(self._call("GET", f"{_path(camera)}/status"))

    def statuses(self) -> dict[str, Status]:
        """By camera."""
        return {camera: Status.model_validate(value) for camera, value in self._call("GET", "status").items()}

    def history(
        self,
        *,
        camera: OneOrMore = (),
        type: OneOrMore = (),
        zone: OneOrMore = (),
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> Iterator[Message]:
        """Past messages, newest first, fetched as they are needed. A time without a zone is local."""
        query: dict[str, Any] = {**_filters(camera, type, zone), "limit": PAGE}
        for name, moment in ("since", since), ("until", until):
            if moment:
                query[name] = (moment if moment.tzinfo else moment.astimezone()).isoformat()
        while True:
            page = self._call("GET", "events", params=query)
            yield from map(Message.model_validate, page["items"])
            if not page["next"]:
                return
            query["cursor"] = page["next"]

    def events(
        self, *, camera: OneOrMore = (), type: OneOrMore = (), zone: OneOrMore = (), after: str | None = None
    ) -> Generator[Message, None, None]:
        """Each message from this call on, or after the one whose id is `after`, once and in order.

        It never ends: it waits out a lost connection or a server error, and raises only if it is refused.
        """
        if after is None:
            newest = self._call("GET", "events", params={"limit": 1})["items"]
            after = newest[0]["id"] if newest else "0-0"
        return self._follow(_filters(camera, type, zone), after)

    def _follow(self, query: dict[str, list[str]], after: str) -> Generator[Message, None, None]:
        timeout = httpx.Timeout(self._http.timeout.connect, read=SILENCE)
        wait = 0.0
        while True:
            try:
                with self._http.stream(
                    "GET", "events/stream", params=query, headers={"last-event-id": after}, timeout=timeout
                ) as response:
                    _check(response)
                    wait = 0.0
                    for event in EventSource(response).iter_sse():
                        after = event.id or after
                        if event.data:
                            yield Message.model_validate_json(event.data)
                reason = "the server ended it"
            except httpx.TransportError as error:
                reason = _cause(error)
            except LeewardError as error:
                if error.status and error.status < 500 and error.status != httpx.codes.TOO_MANY_REQUESTS:
                    raise
                reason = str(error)
            if not wait:
                log.warning("No event stream from %s (%s); reconnecting", self.url, reason)
            wait = min(2 * wait or 0.25, MAX_RECONNECT_WAIT)
            time.sleep(wait)

    def _call(self, method: str, path: str, **options: Any) -> Any:
        try:
            response = self._http.request(method, path, **options)
        except httpx.RequestError as error:
            raise LeewardError(f"no answer from {self.url}: {_cause(error)}") from None
        _check(response)
        try:
            return None if response.status_code == httpx.codes.NO_CONTENT else response.json()
        except ValueError:
            raise LeewardError(f"{self.url} does not answer as Leeward does", response.status_code) from None


def server_url(url: str | None) -> httpx.URL:
    """The one given, LEEWARD_URL or the default. A bare HOST:PORT means HTTP."""
    url = (url or os.environ.get("LEEWARD_URL") or DEFAULT_URL).strip()
    try:
        parsed = httpx.URL(url if "://" in url else f"http://{url}")
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or (parsed.port or 0) > 65535:
        raise ValueError(f"the server's URL is not valid; it looks like {DEFAULT_URL}")
    return parsed.copy_with(query=None, fragment=None)


def is_loopback(url: httpx.URL) -> bool:
    return url.host in ("localhost", "127.0.0.1", "::1")


def _path(camera: str) -> str:
    try:
        return f"cameras/{_CAMERA_ID.validate_python(camera)}"
    except ValidationError:
        raise LeewardError(
            f"there is no camera {camera!r}: an id has only letters, digits, - and _"
        ) from None


def _filters(camera: OneOrMore, type: OneOrMore, zone: OneOrMore) -> dict[str, list[str]]:
    filters = {"camera": camera, "type": type, "zone": zone}
    return {name: [value] if isinstance(value, str) else list(value) for name, value in filters.items()}


def _cause(error: httpx.RequestError) -> str:
    return str(error) or type(error).__name__


def _check(response: httpx.Response) -> None:
    if response.is_success:
        return
    response.read()
    try:
        detail = response.json()["detail"]
        reason = detail if isinstance(detail, str) else "; ".join(map(_fault, detail))
    except (ValueError, KeyError, TypeError):  # a proxy, or another program on the port
        reason = f"the server answered {response.status_code} {response.reason_phrase}"
    raise LeewardError(reason, response.status_code)


def _fault(fault: dict[str, Any]) -> str:
    field = ".".join(map(str, fault["loc"][1:] or fault["loc"]))
    return f"{field}: {fault['msg'].removeprefix('Value error, ')}"
