"""Why a source gives no pictures, in words that are safe to show."""

import errno

import av

NOT_VIDEO = "this is not a video stream, or not one in a supported format"
NO_ANSWER = "the host does not answer in time; it may be off or unreachable"
SILENT = "the camera has stopped sending pictures"

_UNREACHABLE = "the host is unreachable; check the address and the network"
_DROPPED = "the camera closed the connection; check that the scheme and the port are right"

_BY_TYPE: dict[type[Exception], str] = {
    av.HTTPUnauthorizedError: "unauthorized: the user name or password is wrong or missing",
    av.HTTPForbiddenError: "forbidden: this user may not read the stream",
    av.HTTPNotFoundError: "not found: the camera has no stream at this path",
    av.HTTPBadRequestError: "the camera rejected the request; check the path",
    av.HTTPClientError: "the camera turned the request down; it may have too many viewers",
    av.HTTPServerError: "the camera reported an error of its own; it may be starting up or busy",
    av.ExitError: NO_ANSWER,
    av.InvalidDataError: NOT_VIDEO,
    av.ProtocolNotFoundError: NOT_VIDEO,
    EOFError: _DROPPED,
}
_BY_NUMBER = {
    errno.ECONNREFUSED: "the connection was refused; check the address and the port",
    errno.EHOSTUNREACH: _UNREACHABLE,
    errno.ENETUNREACH: _UNREACHABLE,
    errno.ETIMEDOUT: NO_ANSWER,
    errno.ECONNRESET: _DROPPED,
    errno.EPIPE: _DROPPED,
    errno.EINVAL: f"{NOT_VIDEO}, or it leads to a scheme that is not allowed",
}


class SourceFailure(ValueError):
    """The message holds no secret."""


def explain(error: av.FFmpegError) -> str:
    """Never by `str(error)`, which holds the URL and its password."""
    for kind, words in _BY_TYPE.items():
        if isinstance(error, kind):
            return words
    return _BY_NUMBER.get(error.errno or 0, f"the source cannot be read: {error.strerror}")
