"""Where the MQTT broker is, how to sign in, and under which topics to speak."""

import re
import ssl
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl, unquote, urlsplit

PORTS = {"mqtt": 1883, "mqtts": 8883}
FORM = "mqtt://[USER:PASSWORD@]HOST[:PORT] or mqtts://..., with the password percent-encoded"
PREFIXES = {"prefix": r"[A-Za-z0-9_-]{1,64}", "discovery_prefix": r"[A-Za-z0-9_-]+(/[A-Za-z0-9_-]+)*"}
TLS_FILES = ("ca", "cert", "key")


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: ssl.SSLContext | None = None
    prefix: str = "leeward"
    discovery_prefix: str = "homeassistant"

    @classmethod
    def parse(cls, url: str) -> Self:
        """Raises ValueError. No error repeats the URL, since it may hold a password."""
        try:
            parts = urlsplit(url.strip())
            port, host = parts.port or PORTS[parts.scheme], (parts.hostname or "").encode("idna").decode()
            valid = host and not parts.path.strip("/") and not parts.fragment and "@" not in parts.query
        except (ValueError, KeyError):
            valid = False
        if not valid:
            raise ValueError(f"the MQTT URL is not valid: write {FORM}")
        if parts.password and not parts.username:
            raise ValueError("the MQTT URL has a password but no user, which MQTT does not allow")
        options = dict(parse_qsl(parts.query, keep_blank_values=True))
        if options.keys() - {*PREFIXES, *TLS_FILES}:
            raise ValueError(f"the MQTT URL's only options are {', '.join([*PREFIXES, *TLS_FILES])}")
        prefixes = {name: options.pop(name) for name in PREFIXES if name in options}
        for name, prefix in prefixes.items():
            if not re.fullmatch(PREFIXES[name], prefix):
                raise ValueError(f"the MQTT URL's {name} must be a word of letters, digits, - and _")
        if options and parts.scheme != "mqtts":
            raise ValueError("the MQTT URL names TLS files, so it must start with mqtts://")
        username, password = (unquote(part) if part else None for part in (parts.username, parts.password))
        tls = _tls(options) if parts.scheme == "mqtts" else None
        return cls(host, port, username, password, tls, **prefixes)

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def _tls(files: dict[str, str]) -> ssl.SSLContext:
    if "key" in files and "cert" not in files:
        raise ValueError("the MQTT URL has a key but no cert")
    loading = "ca"
    try:
        context = ssl.create_default_context(cafile=files.get("ca"))
        if "cert" in files:
            loading = "cert or key"
            context.load_cert_chain(files["cert"], files.get("key"), password="")
    except OSError as error:
        raise ValueError(f"the MQTT URL's {loading} file cannot be used: {error.strerror}") from None
    return context
