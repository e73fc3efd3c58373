"""Connecting to a host, for the sources that do."""

import errno
import ipaddress
import socket
import ssl
import time

import av
import certifi
from av.container import InputContainer

from leeward.schema.address import Address
from leeward.video.decoding import LIMITS
from leeward.video.failure import NO_ANSWER, SourceFailure, explain

OPEN_TIMEOUT = 8.0  # seconds
LOCAL_DOMAINS = (".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")


def connect(
    address: Address, options: dict[str, str], read_timeout: float, format_name: str | None = None
) -> InputContainer:
    host = address.origin[1] or ""
    secure = address.scheme.endswith("s")
    checked = secure and has_public_name(host)
    options = options | LIMITS | {"tls_verify": str(int(checked)), "http_proxy": "none"}
    if checked:
        options["ca_file"] = ssl.get_default_verify_paths().cafile or certifi.where()
    deadline = time.monotonic() + OPEN_TIMEOUT
    try:
        return av.open(
            address.signed_url,
            format=format_name,
            container_options=options,
            timeout=(OPEN_TIMEOUT, read_timeout),
            metadata_errors="replace",
        )
    except av.FFmpegError as error:
        words = explain(error)
        if time.monotonic() >= deadline:  # the error is then whatever was being waited for
            words = NO_ANSWER
        elif error.errno == errno.EIO:  # FFmpeg's one answer for all of these
            if not _resolves(host):
                words = "the host name is unknown; check its spelling"
            elif secure:
                words = "no secure connection could be made; check the port"
                words += " and that the certificate is valid for this host" if checked else ""
    raise SourceFailure(words)


def has_public_name(host: str) -> bool:
    """Whether a public authority could vouch for this host. Cameras elsewhere sign their own certificates."""
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return "." in host and not host.rstrip(".").endswith(LOCAL_DOMAINS)
    return False


def _resolves(host: str) -> bool:
    try:
        return bool(socket.getaddrinfo(host, None))
    except (OSError, UnicodeError):
        return False
