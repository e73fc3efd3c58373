"""Draws docs/models/fused.jpg.

python -m tests.models.fused.picture
"""

import cv2
import numpy as np

from benchmarks.peers import PEERS, YARDSTICK
from leeward import create_model
from leeward.video.scenes import SCENES
from tests.support.docs import ROOT


def row(name):
    scene, models = (
        SCENES[name](size=(360, 202)),
        {YARDSTICK: PEERS[YARDSTICK](), "fused": create_model("fused")},
    )
    for time in np.arange(291) / 10:
        picture = scene.render(time)
        masks = {label: model.apply(picture, time) for label, model in models.items()}
    panels = {name: picture} | {
        label: cv2.cvtColor(mask, cv2.COLOR_GRAY2BGR) for label, mask in masks.items()
    }
    for label, panel in panels.items():
        framed = cv2.copyMakeBorder(panel, 26, 2, 2, 2, cv2.BORDER_CONSTANT, value=(255, 255, 255))
        yield cv2.putText(framed, label, (2, 19), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (0, 0, 0), 1, cv2.LINE_AA)


if __name__ == "__main__":
    sheet = np.vstack([np.hstack(list(row(name))) for name in ("garden", "shore", "night")])
    cv2.imwrite(str(ROOT / "docs/models/fused.jpg"), sheet, [cv2.IMWRITE_JPEG_QUALITY, 85])
