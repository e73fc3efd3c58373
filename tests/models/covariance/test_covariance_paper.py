import numpy as np
import pytest
import scipy.linalg
from hypothesis import given, settings
from hypothesis import strategies as st

from leeward import create_model
from leeward.models.covariance.descriptor import window_covariances
from leeward.models.covariance.distance import ENTRIES, LANES, logarithm, quadrature, squared_distances
from leeward.models.covariance.features import pixel_features
from leeward.models.covariance.parameters import CovarianceParameters
from leeward.models.grid import Grid
from tests.models.covariance import oracle
from tests.models.footage import hard_scene

ROUNDING = 0.002  # of Tp
KINDS = ["black", "saturated", "flat", "ramp", "edge", "chequers", "faint", "noise", "clipped"]


def patch(kind, random, shape=(13, LANES)):
    y, x = np.indices(shape)
    levels = {
        "black": 0 * x,
        "saturated": 0 * x + 255,
        "flat": 0 * x + random.integers(256),
        "ramp": x * random.integers(5) + y * random.integers(5),
        "edge": 255 * ((x + y * random.integers(2)) % 24 < 12),
        "chequers": 255 * ((x + y) % 2),
        "faint": random.normal(100, random.uniform(0.5, 6), shape),
        "noise": random.integers(0, 256, shape),
        "clipped": random.normal(255, 30, shape),
    }[kind]
    return np.clip(levels, 0, 255).astype(np.uint8)


def bgr(grey):
    return np.dstack([grey] * 3)


def describe(grey, p):
    grid = Grid(*grey.shape, p.stride)
    features = pixel_features(grid.pad(grey, p.window_height + 2, p.window_width + 2), p.lbp_tolerance)
    tiles = np.zeros((-(-np.prod(grid.shape) // LANES), ENTRIES * LANES), np.float32)
    ridge = np.array([p.ridge, p.lbp_ridge, p.ridge, p.ridge], np.float32)
    window_covariances(features, p.window_height, p.window_width, p.stride, ridge, tiles)
    return tiles


@pytest.mark.parametrize(
    ("overrides", "size"),
    [
        ({}, (36, 70)),
        (
            {"window_height": 5, "window_width": 9, "modes": 5, "threshold": 2.5, "fast_start": False},
            (24, 30),
        ),
        ({"modes": 2, "matrix_rate": 0.2, "weight_rate": 0.1, "initial_weight": 0.3}, (24, 30)),
        (
            {"background_weight": 0.95, "lbp_tolerance": 0, "ridge": 1, "lbp_ridge": 1, "threshold": 1.5},
            (24, 30),
        ),
        ({"modes": 1, "threshold": 0.8}, (24, 30)),
    ],
)
def test_masks_equal_the_oracles(overrides, size):
    pictures = list(hard_scene(110, *size))
    model = create_model("covariance", preset="paper", **overrides)
    ours = np.array([model.apply(picture) for picture in pictures])
    expected = np.array(list(oracle.masks(pictures, model.parameters)))
    assert 0.02 < (expected > 0).mean() < 0.8
    assert (ours == expected).mean() >= 0.999


@pytest.mark.parametrize("tolerance", [0, 3, 255])
@pytest.mark.parametrize("kind", KINDS)
def test_features_follow_equation_2(kind, tolerance):
    grey = patch(kind, np.random.default_rng(0), (9, 203))
    expected = oracle.features(grey, tolerance)[..., 2:]
    np.testing.assert_array_equal(pixel_features(grey, tolerance).swapaxes(1, 2), expected)


@pytest.mark.parametrize(("height", "width", "stride"), [(11, 11, 1), (3, 31, 2), (31, 31, 3), (7, 3, 8)])
@pytest.mark.parametrize("kind", ["saturated", "chequers", "noise"])
def test_descriptors_follow_equation_3(kind, height, width, stride):
    p = CovarianceParameters(window_height=height, window_width=width, stride=stride)
    grey = patch(kind, np.random.default_rng(0), (24, 72))
    centres = slice((stride - 1) // 2, None, stride)
    c = oracle.covariances(bgr(grey), p)[centres, centres]
    rows, columns = np.triu_indices(4)
    against = [c[..., axis, 2:] / np.sqrt(c[..., axis, axis, None]) for axis in (0, 1)]
    expected = np.concatenate([c[..., rows + 2, columns + 2], *against], axis=-1)
    ours = describe(grey, p).reshape(-1, ENTRIES, LANES).swapaxes(1, 2).reshape(-1, ENTRIES)
    np.testing.assert_allclose(ours[: c[..., 0, 0].size], expected.reshape(-1, ENTRIES), rtol=1e-6, atol=1e-6)


@settings(
    max_examples=250,
)
@given(
    kinds=st.tuples(st.sampled_from(KINDS), st.sampled_from(KINDS)),
    mixture=st.sampled_from([0, 0.01, 0.03, 0.1, 0.3, 1]),
    threshold=st.floats(0.5, 7.5),
    seed=st.integers(0, 1000),
)
def test_threshold_decisions_agree_with_generalised_eigenvalues(kinds, mixture, threshold, seed):
    p = CovarianceParameters(preset="paper")
    first, other = (patch(kind, np.random.default_rng([seed, n])) for n, kind in enumerate(kinds))
    second = np.rint(first + mixture * (other.astype(float) - first)).astype(np.uint8)
    a, b = (oracle.covariances(bgr(grey), p)[6] for grey in (first, second))
    exact = np.array(
        [np.linalg.norm(np.log(scipy.linalg.eigvalsh(*pair))) for pair in zip(a, b, strict=True)]
    )
    squares = np.empty(LANES, np.float32)
    squared_distances(describe(first, p)[6], describe(second, p)[6], quadrature(threshold), squares)
    ours = np.sqrt(abs(squares))

    clear = abs(exact - threshold) > ROUNDING * threshold
    np.testing.assert_array_equal((ours < threshold)[clear], (exact < threshold)[clear])
    within = exact < threshold
    np.testing.assert_allclose(squares[within], exact[within] ** 2, atol=2 * ROUNDING * threshold**2)
    np.testing.assert_allclose(oracle.distance(a, b), exact, atol=1e-6)


def test_the_logarithm_is_as_exact_as_float32():
    values = np.geomspace(1e-3, 1e30, 2000, dtype=np.float32)
    np.testing.assert_allclose([logarithm(v) for v in values], np.log(values.astype(float)), 2e-7, 2e-7)
