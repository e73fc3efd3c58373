"""demo://SCENE: a generated scene."""

from collections.abc import Generator, Iterator
from itertools import count
from pathlib import Path

import av

from leeward.schema.address import Address
from leeward.video.failure import SourceFailure
from leeward.video.frame import Frame
from leeward.video.scenes import SCENES, Scene
from leeward.video.tap import Tap
from leeward.video.timeline import paced

FPS = 10


def frames(address: Address, media_dir: Path | None, tap: Tap) -> Generator[Frame, None, None]:
    if address.target not in SCENES:
        raise SourceFailure(f"there is no such demo scene; choose one of {', '.join(SCENES)}")
    yield from paced(_rendered(SCENES[address.target]()), tap.wait)


def _rendered(scene: Scene) -> Iterator[Frame]:
    for index in count():
        picture = av.VideoFrame.from_ndarray(scene.render(index / FPS), "bgr24")
        picture.key_frame = True  # type: ignore[misc]  # the stub leaves out the setter
        yield Frame(picture, index / FPS)
