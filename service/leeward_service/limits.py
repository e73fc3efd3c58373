"""How much one API process accepts."""

MAX_BODY_BYTES = 1024 * 1024
MAX_ERRORS = 20  # reported for one request
MAX_VIEWERS = 256  # MJPEG streams, snapshots being waited for, and WebSockets
MAX_SUBSCRIBERS = 512  # event streams
MAX_WATCHED = 256  # previews on one WebSocket
MAX_SOCKET_MESSAGE_BYTES = 64 * 1024
MAX_PAGE = 1000  # messages
MAX_FILTER_COMBINATIONS = 100  # cameras x types x zones
STALLED_SECONDS = 60  # a client that takes no data for this long is dropped
