"""Signing in and out, and the console's page."""

from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import RedirectResponse, Response
from pydantic import BaseModel

from leeward.store.sign_in import use_once
from leeward_service.backend import Back, Backend
from leeward_service.credentials import COOKIE, LINK_LIFETIME, SESSION_LIFETIME, Role
from leeward_service.pages import console_page

router = APIRouter(prefix="/api/v1", tags=["Operation"])
pages = APIRouter(include_in_schema=False)


class Session(BaseModel):
    role: Role


@router.get("/session")
async def session(request: Request) -> Session:
    """What the token or cookie may do."""
    return Session(role=request.state.role)


@pages.get("/")
async def console() -> Response:
    return console_page("index.html")


@pages.get("/sign-in")
async def sign_in_page(request: Request, backend: Back, code: str | None = None) -> Response:
    if code is None or request.method == "HEAD":  # a link checker must not use the link up
        return console_page("sign-in.html")
    link = backend.credentials.link_id(code)
    if link and await use_once(backend.client, link, 2 * LINK_LIFETIME):
        return _signed_in("admin", request, backend)
    return RedirectResponse("/" if request.state.role else "/sign-in#failed", 303)


@pages.post("/sign-in")
async def sign_in(request: Request, backend: Back, token: Annotated[str, Form()] = "") -> Response:
    if role := backend.credentials.role_of_token(token.encode(errors="replace")):
        return _signed_in(role, request, backend)
    return RedirectResponse("/sign-in#failed", 303)


@pages.post("/sign-out")
async def sign_out() -> Response:
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(COOKIE, httponly=True)
    return response


def _signed_in(role: Role, request: Request, backend: Backend) -> Response:
    response = RedirectResponse("/", 303)
    response.set_cookie(
        COOKIE,
        backend.credentials.new_cookie(role),
        max_age=int(SESSION_LIFETIME.total_seconds()),
        httponly=True,
        samesite="lax",
        # Behind a proxy that ends TLS, only the browser's Origin may tell.
        secure=request.headers.get("origin", request.scope["scheme"]).startswith("https"),
    )
    return response
