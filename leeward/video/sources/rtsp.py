"""rtsp:// and rtsps://, over TCP."""

from collections.abc import Generator
from pathlib import Path

from leeward.schema.address import Address
from leeward.video.decoding import decode
from leeward.video.failure import SourceFailure
from leeward.video.frame import Frame
from leeward.video.sources.network import connect
from leeward.video.tap import Tap
from leeward.video.timeline import Timeline

READ_TIMEOUT = 4.0  # seconds; it takes two, since the first only flushes the last picture
LONGEST_LOGIN = 126  # once percent-encoded; FFmpeg would cut a longer one short

OPTIONS = {
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    # The stream describes itself, so studying it would only delay the first frame.
    "probesize": "32",
    "analyzeduration": "0",
    "fpsprobesize": "0",
}


def frames(address: Address, media_dir: Path | None, tap: Tap) -> Generator[Frame, None, None]:
    if len(address.signed_url) - len(address.url) > LONGEST_LOGIN + len(":@"):
        raise SourceFailure(f"the user name and password are too long: RTSP takes {LONGEST_LOGIN} characters")
    # A redirect must keep to the scheme. FFmpeg drops the password if it leads to another host or port.
    protocols = "rtsps,tls,tcp" if address.scheme == "rtsps" else "rtsp,tcp"
    with connect(address, OPTIONS | {"protocol_whitelist": protocols}, READ_TIMEOUT, "rtsp") as container:
        timeline = Timeline()
        timeline.time(-timeline.interval)  # timestamps count from the first packet, which itself has none
        yield from decode(container, tap, timeline)
