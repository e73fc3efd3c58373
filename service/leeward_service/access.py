"""Who may do what. The check stands before the router, so a new route is closed until it is named here."""

import base64
import contextlib

from fastapi import HTTPException
from fastapi.requests import HTTPConnection
from fastapi.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from leeward_service.credentials import COOKIE, Credentials, Role
from leeward_service.pages import console_page

PUBLIC = {"/healthz", "/readyz", "/sign-in"}
PAGES = {"/", "/docs", "/sign-out"}  # where a person, not a program, is told to sign in


class Access:
    """Lets a request through with `request.state.role` set, which is None only on a public path."""

    def __init__(self, app: ASGIApp, credentials: Credentials) -> None:
        self._app, self._credentials = app, credentials

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self._refusal(HTTPConnection(scope))
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, connection: HTTPConnection) -> Response | None:
        scheme, token = _authorization(connection)
        by_token = self._credentials.role_of_token(token)
        role = by_token or self._credentials.role_of_cookie(connection.cookies.get(COOKIE, ""))
        connection.state.role = role
        path, reads = connection.scope["path"], connection.scope.get("method", "GET") in ("GET", "HEAD")
        if path in PUBLIC and reads:
            return None
        if role is None and path not in PUBLIC:
            return _challenge(connection)
        # A browser adds the cookie, and a Basic password that it remembers, to any page's requests.
        deliberate = by_token and scheme == "bearer"
        if not deliberate and "origin" in connection.headers and not _names_us(connection, "origin"):
            return _forbidden("the request's Origin is another site; a proxy must pass the Host header on")
        if role == "view" and not reads and path not in ("/sign-in", "/sign-out"):
            return _forbidden("the view-only token cannot change anything")
        return None


async def admin_only(connection: HTTPConnection) -> None:
    """A dependency for routes that the view-only token may not even read."""
    role: Role = connection.state.role
    if role != "admin":
        raise HTTPException(403, "the view-only token cannot see this")


def _authorization(connection: HTTPConnection) -> tuple[str, bytes]:
    """The header's scheme, and the token in it."""
    scheme, _, value = connection.headers.get("authorization", "").partition(" ")
    scheme, token = scheme.lower(), value.strip().encode("latin-1")
    if scheme == "basic":
        with contextlib.suppress(ValueError):
            return scheme, base64.b64decode(token).partition(b":")[2]
    return scheme, token if scheme == "bearer" else b""


def _names_us(connection: HTTPConnection, header: str) -> bool:
    """Whether the URL in the header has the host and port that the request was sent to."""
    host = connection.headers.get(header, "").partition("://")[2].partition("/")[0]
    return bool(host) and host.lower() == connection.headers.get("host", "").lower()


def _challenge(connection: HTTPConnection) -> Response:
    """MJPEG clients send a password only after a Basic challenge, at which a browser would open a prompt."""
    response: Response = JSONResponse(
        {"detail": "a valid token is needed: send it as 'Authorization: Bearer', or as the Basic password"},
        401,
    )
    is_page = connection.scope["path"] in PAGES and connection.scope["type"] == "http"
    if is_page:
        response = console_page("sign-in.html", 401)
    from_browser = is_page or _names_us(connection, "referer") or _names_us(connection, "origin")
    response.headers["WWW-Authenticate"] = f'{"Bearer" if from_browser else "Basic"} realm="Leeward"'
    return response


def _forbidden(why: str) -> Response:
    return JSONResponse({"detail": why}, 403)
