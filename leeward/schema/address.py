"""A camera's source as text: which forms are allowed, and which parts of them are secret.

No error raised here repeats the text, since it may hold a password.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

NETWORK_PORTS = {"rtsp": 554, "rtsps": 322, "http": 80, "https": 443}
FORMS = "rtsp://, rtsps://, http://, https://, webcam://N, /dev/videoN, /dev/v4l/by-id/NAME, file://NAME, demo://SCENE"
MASK = "***"

_DEVICE = re.compile(r"/dev/(video[0-9]+|v4l/by-id/\w[\w.:+@-]*)")
_SECRET_VALUE = re.compile(
    r"((?:pass?(?:word|wd)?|pwd?|psw|token|secret|key|auth|sig(?:nature)?)=)([^&]+)", re.I
)


@dataclass(frozen=True)
class Address:
    scheme: str
    target: str = field(repr=False)
    """What follows `://`, less any user and password. For a webcam, its device's path."""
    username: str | None = None
    password: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, text: str) -> "Address":
        text = text.strip()
        if re.search(r"[\x00-\x1f\x7f]", text):
            raise ValueError("the source holds a line break or another control character")
        if _DEVICE.fullmatch(text):
            return cls("webcam", text)
        scheme, separator, target = text.partition("://")
        scheme = scheme.lower()
        if not separator or scheme not in (*NETWORK_PORTS, "webcam", "file", "demo"):
            raise ValueError(f"this scheme is not allowed; a source is one of {FORMS}")
        if scheme in NETWORK_PORTS:
            return _parse_network(scheme, target)
        if scheme == "webcam":
            if not re.fullmatch(r"[0-9]{1,3}", target):
                raise ValueError("a webcam is named by its number, as in webcam://0")
            return cls(scheme, f"/dev/video{int(target)}")
        if not target:
            raise ValueError(f"a name must follow {scheme}://")
        return cls(scheme, target)

    @property
    def url(self) -> str:
        """Without user and password, but with any secret in the query."""
        if self.scheme == "webcam":
            return (
                self.target.replace("/dev/video", "webcam://") if "by-id" not in self.target else self.target
            )
        return f"{self.scheme}://{self.target}"

    @property
    def public_url(self) -> str:
        """Safe to show and to log."""
        return _SECRET_VALUE.sub(rf"\1{MASK}", self.url) if self.scheme in NETWORK_PORTS else self.url

    @property
    def signed_url(self) -> str:
        """With user and password, percent-encoded once."""
        if self.scheme not in NETWORK_PORTS or not (self.username or self.password):
            return self.url
        user, password = quote(self.username or "", safe=""), quote(self.password or "", safe="")
        return f"{self.scheme}://{user}:{password}@{self.target}"

    @property
    def origin(self) -> tuple[str, str | None, int | None]:
        """Who would be handed the password."""
        if self.scheme not in NETWORK_PORTS:
            return self.scheme, None, None
        parts = urlsplit(self.url)
        return self.scheme, parts.hostname, parts.port or NETWORK_PORTS[self.scheme]

    def unmasked(self, earlier: "Address | None") -> str:
        """The URL with each masked value filled in from an earlier address."""
        known: dict[str, list[str]] = {}
        for name, value in _SECRET_VALUE.findall(earlier.url if earlier else ""):
            known.setdefault(name, []).append(value)

        def fill(match: re.Match[str]) -> str:
            name, value = match.groups()
            stored = known[name].pop(0) if known.get(name) else None
            if value != MASK:
                return match[0]
            if stored is None:
                raise ValueError(
                    f"{name}{MASK} stands for a secret that is not stored for this host; type it again"
                )
            return name + stored

        return _SECRET_VALUE.sub(fill, self.url)

    def media_file(self, media_dir: Path | None) -> Path:
        """The file that a file:// address names, with links followed."""
        if media_dir is None:
            raise ValueError("file:// sources need a server started with --media-dir")
        root = media_dir.resolve()
        try:
            path = (root / self.target).resolve()
            if not path.is_relative_to(root):
                raise ValueError("the file is outside the media folder")
            if not path.is_file():
                raise ValueError("there is no such file in the media folder")
        except (OSError, RuntimeError):  # too long a name, or a loop of links
            raise ValueError("there is no such file in the media folder") from None
        return path


def _parse_network(scheme: str, rest: str) -> Address:
    login, _, target = rest.rpartition("@")
    if re.search(r"[/?#]", login):
        if ":" in login:
            raise ValueError(
                "it is unclear where the password ends: put it in the password field, or write "
                "/ ? # in a password as %2F %3F %23 and @ in a path as %40"
            )
        login, target = "", rest
    try:
        parts = urlsplit(f"{scheme}://{target}")
        port = parts.port
    except ValueError:
        raise ValueError("the host or port is not valid; a port is a number up to 65535") from None
    if not parts.hostname or port == 0 or not re.fullmatch(r"[\w.:%-]+", parts.hostname):
        raise ValueError(f"a host name or address must follow {scheme}://")
    username, _, password = login.partition(":")
    try:
        username, password = unquote(username, errors="strict"), unquote(password, errors="strict")
    except UnicodeDecodeError:
        raise ValueError("write % in a password as %25, or use the password field") from None
    return Address(scheme, target.replace(" ", "%20"), username or None, password or None)
