"""A generated scene: layers painted one over another, as a function of time alone."""

from collections.abc import Iterable

import numpy as np

from leeward.arrays import Mask, Picture

Size = tuple[int, int]
"""Width and height in pixels."""


class Layer:
    def paint(self, canvas: Picture, time: float) -> None:
        """Draw on the BGR canvas, in place."""
        raise NotImplementedError

    def mark(self, truth: Mask, time: float) -> None:
        """Set to 255 the pixels of this layer that a detector should report. Most layers have none."""


class Scene:
    def __init__(self, backdrop: Picture, layers: Iterable[Layer] = ()) -> None:
        self.backdrop = backdrop
        self.layers = tuple(layers)

    @property
    def size(self) -> Size:
        return self.backdrop.shape[1], self.backdrop.shape[0]

    def with_layers(self, *layers: Layer) -> "Scene":
        """This scene with more layers on top."""
        return Scene(self.backdrop, self.layers + layers)

    def render(self, time: float) -> Picture:
        """The BGR picture at `time` seconds."""
        canvas = self.backdrop.copy()
        for layer in self.layers:
            layer.paint(canvas, time)
        return canvas

    def truth(self, time: float) -> Mask:
        """The mask that a perfect detector would give at `time` seconds."""
        truth = np.zeros(self.backdrop.shape[:2], np.uint8)
        for layer in self.layers:
            layer.mark(truth, time)
        return truth
