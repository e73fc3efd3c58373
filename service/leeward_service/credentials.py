"""The two tokens, and the cookies and sign-in links that stand in for them."""

import contextlib
import hashlib
import secrets
from datetime import UTC, datetime, timedelta
from typing import Literal

from itsdangerous import BadData, TimestampSigner

Role = Literal["admin", "view"]

COOKIE = "leeward_session"
SESSION_LIFETIME = timedelta(days=30)
LINK_LIFETIME = timedelta(hours=1)


class Credentials:
    """Cookies and links are signed with a token, so any replica can check them and a new token voids them."""

    def __init__(self, token: str, view_token: str | None) -> None:
        """A token from a secret's file often ends in a line break, which no header could carry."""
        self._tokens: dict[Role, str] = {"admin": token.strip()}
        if view_token := (view_token or "").strip():
            self._tokens["view"] = view_token

    def role_of_token(self, token: bytes) -> Role | None:
        matches = (
            role for role, own in self._tokens.items() if secrets.compare_digest(own.encode(), token.strip())
        )
        return next(matches, None)

    def new_cookie(self, role: Role) -> str:
        return self._sign(role, "cookie")

    def role_of_cookie(self, cookie: str) -> Role | None:
        matches = (role for role in self._tokens if self._verify(role, "cookie", cookie, SESSION_LIFETIME))
        return next(matches, None)

    def new_link(self) -> str:
        return f"/sign-in?code={self._sign('admin', 'link')}"

    def link_id(self, code: str) -> str | None:
        """What tells this link from every other, if it is genuine and has not expired."""
        return self._verify("admin", "link", code, LINK_LIFETIME)

    def _sign(self, role: Role, purpose: str) -> str:
        return self._signer(role, purpose).sign(secrets.token_urlsafe(9)).decode()

    def _verify(self, role: Role, purpose: str, signed: str, lifetime: timedelta) -> str | None:
        with contextlib.suppress(BadData):
            nonce, made = self._signer(role, purpose).unsign(signed, return_timestamp=True)
            # Not unsign's max_age, which refuses what a replica with a slightly faster clock has just signed.
            if datetime.now(UTC) - made < lifetime:
                return nonce.decode()
        return None

    def _signer(self, role: Role, purpose: str) -> TimestampSigner:
        return TimestampSigner(
            self._tokens[role], f"leeward {purpose}", key_derivation="hmac", digest_method=hashlib.sha256
        )
