"""The console's files, and the headers that keep a browser safe with every reply."""

from pathlib import Path

from fastapi.responses import HTMLResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

CONSOLE = Path(__file__).with_name("console")
POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
DOCS_POLICY = f"{POLICY}; script-src 'self' 'unsafe-inline'"  # FastAPI's page starts Swagger UI inline


def console_page(name: str, status: int = 200) -> HTMLResponse:
    return HTMLResponse((CONSOLE / name).read_bytes(), status)


class SafeHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
                headers["Cache-Control"] = "private, no-cache" if "etag" in headers else "no-store"
                if headers.get("content-type", "").startswith("text/html"):
                    headers["Content-Security-Policy"] = DOCS_POLICY if scope["path"] == "/docs" else POLICY
            await send(message)

        await self._app(scope, receive, send_with_headers)
