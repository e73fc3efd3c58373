"""The default model: both papers' descriptors judge regions, and pixels draw the outlines."""

from leeward.arrays import Mask, Picture
from leeward.models.base import Model
from leeward.models.fused.parameters import FusedParameters
from leeward.models.fused.regions import FusedRegions
from leeward.models.live import LiveStages
from leeward.models.view import Floats


class FusedModel(Model[FusedParameters]):
    def _begin(self, picture: Picture) -> None:
        self._stages = LiveStages(picture, self.parameters, lambda view: FusedRegions(view, self.parameters))

    def _tune(self, sensitivity: Floats) -> None:
        self._stages.tune(sensitivity)

    def _segment(self, picture: Picture, elapsed: float) -> Mask:
        return self._stages.segment(picture, elapsed)
