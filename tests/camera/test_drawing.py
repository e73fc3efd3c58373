import numpy as np
import pytest

from leeward.drawing import BOX_COLOUR, overlay, to_png, with_notice
from tests.camera.rig import decoded


@pytest.mark.parametrize("shape", [(1, 1), (5, 9), (202, 360), (203, 361)])
def test_a_mask_survives_as_a_png_of_one_bit(shape):
    mask = np.random.default_rng(0).integers(0, 2, shape, np.uint8) * 255
    png = to_png(mask)
    assert png[24] == 1
    assert np.array_equal(decoded(png), mask)


def test_an_overlay_tints_the_mask_and_draws_boxes_on_a_copy():
    picture, mask = np.zeros((100, 200, 3), np.uint8), np.zeros((10, 20), np.uint8)
    mask[:5, :5] = 255
    drawn = overlay(picture, mask, [(0.5, 0.5, 1, 1)])
    assert drawn[:50, :50].all()
    assert not drawn[50:, :98].any()
    assert tuple(drawn[50, 100]) == tuple(drawn[99, 199]) == BOX_COLOUR
    assert not picture.any()


@pytest.mark.parametrize("picture", [None, np.full((90, 160), 200, np.uint8)])
def test_a_long_notice_fits_the_picture(picture):
    bright = (
        with_notice(picture, "Offline: this picture is stale, and has been for a while").max(axis=(0, 2))
        > 110
    )
    assert bright.any()
    assert not (bright[:3].any() or bright[-3:].any())
