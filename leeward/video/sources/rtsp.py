"""rtsp:// and rtsps://, over TCP."""

from collections.abc import Generator
from pathlib import Path

from leeward.schema.address import Address
from leeward.video.decoding import decode
from leeward.video.frame import Frame
from leeward.video.sources.network import connect
from leeward.video.tap import Tap
from leeward.video.timeline import Timeline

READ_TIMEOUT = 4.0  # seconds; it takes two, since the first only flushes the last picture

OPTIONS = {
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    # The stream describes itself, so studying it would only delay the first frame.
    "probesize": "32",
    "analyzeduration": "0",
    "fpsprobesize": "0",
}


def frames(address: Address, media_dir: Path | None, tap: Tap) -> Generator[Frame, None, None]:
    protocols = "tcp,tls" if address.scheme == "rtsps" else "tcp"
    with connect(address, OPTIONS | {"protocol_whitelist": protocols}, READ_TIMEOUT, "rtsp") as container:
        timeline = Timeline()
        timeline.time(-timeline.interval)  # timestamps count from the first packet, which itself has none
        yield from decode(container, tap, timeline)
