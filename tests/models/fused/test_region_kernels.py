"""The descriptors' kernels, against plain NumPy."""

import numpy as np
import pytest
from scipy import linalg, ndimage

from leeward.models.covariance.distance import ENTRIES, LANES
from leeward.models.fused import colour, regions, texture
from leeward.models.view import View


@pytest.fixture(params=[(24, 24), (60, 148)], ids=str)
def views(request):
    pictures = np.random.default_rng(0).integers(0, 256, (2, *request.param, 3), dtype=np.uint8)
    return View.of(pictures[0]), View.of(pictures[1] // 2 + 60)


def histograms(view):
    """(cells, clusters), in memberships of 63."""
    luma, blue, red = view.half.astype(int)
    blue, red = ((plane.clip(64, 191) - 64) // 4 for plane in (blue, red))
    shares = (
        colour.membership_table().view(np.uint8).reshape(32, 32, 32, 16)[luma // 8, blue, red].astype(int)
    )
    cells = shares.reshape(len(luma) // 2, 2, -1, 2, 16).sum(axis=(1, 3))
    return ndimage.convolve(cells, np.ones((3, 3, 1), int), mode="nearest").reshape(-1, 16)


def matrices(tiles):
    """Each window's 6x6 matrix, with x and y last."""
    entries = tiles.reshape(-1, ENTRIES, LANES).transpose(0, 2, 1).reshape(-1, ENTRIES).astype(float)
    upper = np.tile(np.eye(6), (len(entries), 1, 1))
    upper[:, *np.triu_indices(4)], upper[:, :4, 4], upper[:, :4, 5] = np.split(entries, [10, 14], axis=1)
    return upper + np.triu(upper, 1).transpose(0, 2, 1)


def test_every_colour_is_shared_out_and_every_cluster_is_used():
    shares = colour.membership_table().view(np.uint8).astype(int)
    assert abs(shares.sum(axis=1) - 63).max() <= 5
    assert len(set(shares.argmax(axis=1))) == 16


def test_fuzzy_colour_distance_is_what_the_intersection_leaves(views):
    old, new = map(histograms, views)
    descriptor = colour.FuzzyColour(views[0])
    np.testing.assert_allclose(
        descriptor.distances(views[1]), (new - np.minimum(old, new)).sum(axis=1) / 2268, atol=1e-6
    )

    rates = np.resize(np.float32([0, 0.2, 1]), len(old))[:, None]
    descriptor.learn(rates.ravel())
    envelope = np.rint(old + rates * (new - old) + (rates < 1) * rates * abs(new - old))
    np.testing.assert_allclose(
        descriptor.distances(views[1]), (new - np.minimum(envelope, new)).sum(axis=1) / 2268, atol=1e-6
    )


def test_mean_colour_distance_is_the_sum_of_the_gaps(views):
    old, new = (ndimage.uniform_filter(view.cells.astype(float), (1, 3, 3), mode="nearest") for view in views)
    distances = colour.MeanColour(views[0]).distances(views[1])
    np.testing.assert_allclose(distances, abs(new - old).sum(axis=0).ravel(), atol=1e-3)


def test_texture_distance_is_the_log_determinant_divergence(views):
    descriptor = texture.Texture(views[0])
    descriptor.distances(views[1])
    count = np.prod(descriptor._grid)
    seen, usual = matrices(descriptor._seen)[:count], matrices(descriptor._usual)[:count]
    eigenvalues = np.array([linalg.eigvalsh(a, b) for a, b in zip(seen, usual, strict=True)])
    expected = np.sqrt(8 * np.log(np.cosh(np.log(eigenvalues) / 2)).sum(axis=1))
    np.testing.assert_allclose(
        texture._distances(descriptor._seen, descriptor._usual, texture._RULE)[:count], expected, rtol=2e-3
    )


def test_a_variance_grows_no_faster_than_it_can_shrink(views):
    descriptor = texture.Texture(views[1])
    descriptor.distances(views[0])
    rates = np.resize(np.float32([0, 0.1, 1]), np.prod(descriptor._grid))
    seen, usual = matrices(descriptor._seen)[: len(rates)], matrices(descriptor._usual)[: len(rates)]
    growth = (seen.diagonal(0, 1, 2) / usual.diagonal(0, 1, 2))[:, :4].max(axis=1)
    shares = np.where(rates == 1, 1, 2 * rates / (1 + growth))[:, None, None]
    texture._blend(descriptor._usual, descriptor._seen, rates)
    np.testing.assert_allclose(
        matrices(descriptor._usual)[: len(rates)], usual + shares * (seen - usual), rtol=1e-4, atol=1e-2
    )


def test_a_score_is_a_bounded_geometric_mean():
    distances, usual = np.random.default_rng(0).lognormal(0, 2, (2, 3, 100)).astype(np.float32)
    weights = np.float32([0.5, 0.3, 0.2])
    expected = weights @ np.log((distances / usual).clip(0.5, 16))
    np.testing.assert_allclose(regions._log_scores(distances, usual, weights), expected, atol=1e-4)
