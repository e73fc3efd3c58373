"""Pictures for those who watch: one encoding of each kind, however many they are."""

import time

import numpy as np

from leeward.arrays import Mask, Picture
from leeward.drawing import overlay, to_jpeg, with_notice
from leeward.motion.pipeline import Analysis
from leeward.schema.status import PreviewKind
from leeward.video.frame import Frame
from leeward_workers.camera.inbox import Tally
from leeward_workers.outlet import Outlet

PREVIEW_WIDTH = 640
NOTICE_INTERVAL = 0.7  # seconds


class Previews:
    def __init__(self, outlet: Outlet, tally: Tally) -> None:
        self._outlet, self._tally = outlet, tally
        self._last: tuple[Frame, Mask] | None = None
        self._noticed = -float("inf")

    def live(self, frame: Frame, analysis: Analysis) -> None:
        self._last = frame, analysis.mask
        watched = self._outlet.watched
        if "mask" in watched:
            self._send("mask", analysis.mask)
        if watched - {"mask"}:
            picture = frame.picture(PREVIEW_WIDTH)
            if "picture" in watched:
                self._send("picture", picture)
            if "overlay" in watched:
                self._send("overlay", overlay(picture, analysis.mask, [t.box for t in analysis.tracks]))

    def stale(self, notice: str) -> None:
        """Now and then, the last picture under a notice."""
        watched = self._outlet.watched
        if not watched or time.monotonic() - self._noticed < NOTICE_INTERVAL:
            return
        self._noticed = time.monotonic()
        if self._last is None:
            picture = mask = None
        else:
            picture, mask = self._last[0].picture(PREVIEW_WIDTH), np.zeros_like(self._last[1])
            notice += ": this picture is stale"
        for kind in watched:
            self._send(kind, with_notice(mask if kind == "mask" else picture, notice))

    def _send(self, kind: PreviewKind, picture: Picture) -> None:
        self._outlet.preview(kind, to_jpeg(picture))
        self._tally.previews_encoded += 1
