import numpy as np
import pytest

from leeward import create_model
from leeward.models.fccv.clustering import fuzzy_c_means, memberships
from leeward.models.fccv.colours import coherence_vector, quantise, split
from leeward.models.fccv.parameters import FccvParameters
from leeward.models.fccv.table import membership_table
from leeward.models.fccv.windows import BLOCK, UNIT, compare_windows
from tests.models.fccv import oracle
from tests.models.footage import hard_scene

FEW_BINS = {"hues": 3, "saturations": 2, "values": 5}


@pytest.mark.parametrize(
    "overrides",
    [
        {},
        {**FEW_BINS, "clusters": 40, "window": 9, "coherent_weight": 0.8, "rate": 0.1, "threshold": 0.7},
        {**FEW_BINS, "clusters": 5, "fuzziness": 1.6, "size_exponent": 1.5, "coherent_size": 3, "seed": 7},
        {**FEW_BINS, "iterations": 12, "window": 3, "threshold": 0.6, "tolerance": 0},
    ],
)
def test_masks_equal_the_oracles(overrides):
    pictures = list(hard_scene(110, 36, 50))
    model = create_model("fccv", preset="paper", **overrides)
    ours = np.array([model.apply(picture) for picture in pictures])
    expected = np.array(list(oracle.masks(pictures, model.parameters)))
    assert 0.02 < (expected > 0).mean() < 0.8
    assert (ours == expected).mean() >= 0.999


@pytest.mark.parametrize("steps", [(4, 4, 8), (3, 2, 5), (8, 8, 4), (1, 1, 256), (7, 5, 1)])
def test_colours_fall_in_the_papers_bins(steps):
    p = FccvParameters(hues=steps[0], saturations=steps[1], values=steps[2])
    levels = np.r_[0:256:5, 1, 2, 127, 128, 254].astype(np.uint8)
    picture = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(len(levels), -1, 3)
    ours = split(quantise(picture, *steps), p.hues * p.saturations, p.values)
    np.testing.assert_array_equal(ours, oracle.quantise(picture, p))


def test_six_pixels_are_coherent_together_and_half_coherent_apart():
    together = np.array([[1, 1, 1, 0, 0], [1, 1, 0, 0, 0], [0, 0, 1, 0, 0]], np.uint16)
    apart = np.array([[1, 0, 1, 0, 1], [0, 1, 0, 0, 1], [0, 0, 0, 0, 0], [1, 0, 0, 0, 0]], np.uint16)
    assert tuple(coherence_vector(together, 2, 2, 1.0)[:, 1]) == (6, 0)
    assert tuple(coherence_vector(apart, 2, 2, 1.0)[:, 1]) == (3, 3)


@pytest.mark.parametrize(("size", "exponent"), [(0, 1.0), (4, 0.5), (10, 2.0)])
def test_coherence_follows_equation_1(size, exponent):
    p = FccvParameters(coherent_size=size, size_exponent=exponent)
    levels = np.random.default_rng(0).integers(0, 4, (31, 45)).astype(np.uint16)
    np.testing.assert_allclose(
        coherence_vector(levels, p.bins, size, exponent), oracle.coherence_vector(levels, p)
    )


def test_the_table_holds_both_membership_matrices():
    p = FccvParameters(**FEW_BINS, clusters=8, coherent_weight=0.25)
    picture = next(hard_scene(1, 36, 50))
    codes = quantise(picture, p.hues, p.saturations, p.values)
    ours = membership_table(codes, p)[0, codes, :16] / UNIT
    hsv, v = oracle.quantise(picture, p)
    coherent, incoherent = (table.T[hsv * p.bins + v] for table in oracle.tables(picture, p))
    np.testing.assert_allclose(ours, np.dstack([0.25 * coherent, 0.75 * incoherent]), atol=1e-4)


def test_a_weight_counts_as_repeating_a_point():
    points = np.random.default_rng(0).normal(0, 10, (3, 50))
    repeats = np.arange(50) % 4 + 1
    start = points[:, :4].T + 1
    weighted = fuzzy_c_means(points, repeats, start, 2, 30, 0)
    repeated = fuzzy_c_means(np.repeat(points, repeats, axis=1), np.ones(repeats.sum()), start, 2, 30, 0)
    np.testing.assert_allclose(weighted, repeated)


def test_a_point_on_a_centre_belongs_to_it_alone():
    centres = np.array([[0.0, 0], [5, 5]])
    np.testing.assert_allclose(memberships(centres.T, centres, 2), np.eye(2), atol=1e-9)


@pytest.mark.parametrize(("side", "stride"), [(5, 1), (7, 3), (3, 8), (31, 2)])
def test_strided_windows_are_summed_compared_and_learned(side, stride):
    random = np.random.default_rng(0)
    table = np.rint(random.dirichlet(np.full(2 * BLOCK, 0.02), 6) * UNIT).astype(np.int32)
    codes = random.integers(0, 6, (2 * stride + side, 3 * stride + side)).astype(np.uint16)
    windows = np.lib.stride_tricks.sliding_window_view(table[codes], (side, side), (0, 1))
    current = windows[::stride, ::stride].sum(axis=(-1, -2))
    old = (current * random.uniform(0.2, 1.5, current.shape) + 1).astype(np.float32)
    expected = np.minimum(current, old).sum(axis=-1) / (side * side * UNIT)
    thresholds = (np.indices((3, 4)).sum(axis=0) % 2).astype(np.float32)

    background = old.reshape(3, 4, 2, BLOCK).swapaxes(1, 2).copy()
    blocks = table.reshape(6, 2, BLOCK).swapaxes(0, 1).copy()
    rates, scratch = np.full_like(thresholds, 0.25), np.ones((2, 2, codes.shape[1], BLOCK), np.int32)
    ours = compare_windows(codes, blocks, side, stride, background, thresholds, rates, scratch)
    np.testing.assert_allclose(ours, expected, atol=1e-5)
    learned = old + 0.25 * (1 - thresholds[..., None]) * (current - old)
    np.testing.assert_allclose(background.swapaxes(1, 2).reshape(old.shape), learned, rtol=1e-5)
