"""The connection test: one picture from a source, or the reason that there is none."""

import base64
from contextlib import closing
from pathlib import Path

from leeward.drawing import to_jpeg
from leeward.schema.address import Address
from leeward.schema.status import Probe
from leeward.video.failure import SourceFailure
from leeward.video.sources import open_source
from leeward.video.tap import Tap

PICTURE_WIDTH = 640


class _CodecTap(Tap):
    codec: str | None = None

    def opened(self, codec: str) -> None:
        self.codec = codec


def probe(address: Address, media_dir: Path | None) -> Probe:
    tap = _CodecTap()
    try:
        with closing(open_source(address, media_dir, tap)) as frames:
            frame = next(frames, None)
    except SourceFailure as failure:
        return Probe(ok=False, error=str(failure))
    if frame is None:
        return Probe(ok=False, error="the stream ended before its first picture")
    picture = base64.b64encode(to_jpeg(frame.picture(PICTURE_WIDTH))).decode()
    return Probe(ok=True, source_size=frame.size, codec=tap.codec, picture=picture)
