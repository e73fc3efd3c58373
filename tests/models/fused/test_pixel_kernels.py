"""The kernels that work on pixels and cells, against plain NumPy."""

import numpy as np
import pytest
from scipy import ndimage

from leeward.models import cleanup, learning, light, live, pixels, samples, shake
from leeward.models.view import View, cell_means, halve, to_bgr, window_maxima, window_means

SIZES = [(24, 24), (28, 100), (92, 132)]
pytestmark = pytest.mark.parametrize("size", SIZES)


@pytest.fixture
def random():
    return np.random.default_rng(0)


def noise(random, *shape, low=0, high=256):
    return random.integers(low, high, shape, dtype=np.uint8)


def floats(random, *shape, low=0, high=1):
    return random.uniform(low, high, shape).astype(np.float32)


def cells_of(size):
    return size[0] // 4, size[1] // 4


def spread(cells):
    return cells.repeat(4, axis=-1).repeat(4, axis=-2)


def distance(a, b):
    return np.minimum(abs(a.astype(int) - b).sum(axis=0), 255)


def squares(plane):
    return plane.reshape(*plane.shape[:-2], plane.shape[-2] // 2, 2, -1, 2).sum(axis=(-1, -3))


def test_planes_are_brightness_and_two_colour_differences(random, size):
    picture = noise(random, *size, 3)
    blue, green, red = picture.astype(int).transpose(2, 0, 1)
    luma = (29 * blue + 150 * green + 77 * red + 128) // 256
    expected = np.clip([luma, 128 + 3 * (blue - luma) // 4, 128 + 3 * (red - luma) // 4], 0, 255)
    assert (View.of(picture).planes == expected).all()
    mild = picture // 2 + 64
    assert abs(to_bgr(View.of(mild).planes).astype(int) - mild).max() <= 2


def test_planes_are_padded_to_whole_cells_with_the_last_row_and_column(random, size):
    picture = noise(random, size[0] - 3, size[1] - 1, 3)
    padded = np.pad(picture, [(0, 3), (0, 1), (0, 0)], mode="edge")
    assert np.array_equal(View.of(picture).planes, View.of(padded).planes)


def test_window_maxima(random, size):
    cells = noise(random, *cells_of(size))
    assert (window_maxima(cells) == ndimage.maximum_filter(cells, 3)).all()


def test_candidates_have_enough_evidence_around_them(random, size):
    evidence = noise(random, *size, high=129)
    expected = ndimage.uniform_filter(evidence.astype(float), 5, mode="mirror") > 66.5
    assert (cleanup.candidates(evidence) == 255 * expected).all()


def test_smaller_scales_are_rounded_means(random, size):
    view = View(noise(random, 3, *size))
    assert (view.half == (squares(view.planes) + 2) // 4).all()
    assert (view.cells == (squares(view.half) + 2) // 4).all()
    assert (halve(view.planes[1]) == view.half[1]).all()
    assert (cell_means(view.planes[2]) == view.cells[2]).all()


def test_window_means(random, size):
    cells = floats(random, 2, *cells_of(size))
    expected = ndimage.uniform_filter(cells, (1, 3, 3), mode="nearest") / 4
    np.testing.assert_allclose(window_means(cells, 4.0), expected, rtol=1e-5)


def test_levels_settle_on_their_quantile_unless_paused(random, size):
    levels, paces = np.ones(size[1], np.float32), (np.arange(size[1]) % 2).astype(np.float32)
    for _ in range(3000):
        values = floats(random, size[1], high=100)
        expected = np.maximum(0, levels + (levels + 2) * paces * 0.02 * np.where(values > levels, 0.7, -0.3))
        learning.follow_quantile(levels, values, paces, 0.02, 0.7, 2.0)
        assert abs(levels - expected).max() < 1e-3
    assert abs(levels[1::2].mean() - 70) < 5
    assert (levels[::2] == 1).all()


def test_distance_is_from_the_second_nearest_of_the_latest_samples(random, size):
    pictures = noise(random, 7, 3, *size)
    everywhere, some = np.ones(size, np.uint8), (random.random(size) < 0.01).astype(np.uint8)
    bank = samples.Samples(pictures[0], 4)
    for picture in pictures[1:6]:
        bank.learn(picture, everywhere, 1 / 4)
    expected = np.sort([distance(pictures[6], old) for old in pictures[2:6]], axis=0)[1]
    assert (bank.distances(pictures[6], everywhere) == expected).all()
    assert (bank.distances(pictures[6], some) == expected)[some > 0].all()
    bank.adopt(pictures[6], some)
    assert (bank.distances(pictures[6], everywhere) == np.where(some, 0, expected)).all()


def test_only_a_share_of_the_free_pixels_is_resampled(random, size):
    black, white = np.zeros((3, *size), np.uint8), np.full((3, *size), 50, np.uint8)
    free = noise(random, *size, high=2)
    bank = samples.Samples(black, 2)
    bank.learn(white, free, 0.15)
    changed = bank.distances(black, np.ones_like(free)) > 0
    assert not changed[free == 0].any()
    assert changed[free > 0].mean() == pytest.approx(0.3, abs=0.08)


def test_evidence_is_distance_over_threshold(random, size):
    known = noise(random, 3, *size, low=100, high=160)
    seen = (known * floats(random, 1, *size, low=0.3, high=1.2)).astype(np.uint8)
    seen[1:] = known[1:] + noise(random, 2, *size, high=9)
    scores, keenness = (
        floats(random, *cells_of(size), high=5),
        floats(random, *cells_of(size), low=0.5, high=2),
    )
    scores[1] = 0
    model = pixels.Pixels(View(known), live.LiveParameters())
    model._noise, model._spread = floats(random, 2, *size, high=9)
    evidence = model.evidence(View(seen), scores, keenness)

    contrast, suspect = distance(seen, known), spread(scores > 1.5)
    wanted = suspect & (contrast > 16)
    novelty = model._samples.distances(seen, wanted.astype(np.uint8))
    greatest = ndimage.maximum_filter(cell_means(novelty), 5, mode="nearest").astype(float)
    nearby = spread(ndimage.uniform_filter(greatest, 3, mode="nearest"))
    ratio = seen[0] / (known[0] + 1.0)
    hue = abs(seen[1:] - 128.0 - ratio * (known[1:] - 128.0)).sum(axis=0)
    shade = np.clip(1 - hue / 12, 0, 1) * ((ratio > 0.45) & (ratio < 1))
    limit = 8 + 0.03 * known[0] + 0.06 * nearby + shade * np.minimum(0.15 * known[0], 0.4 * nearby)
    belief = spread(np.clip((scores - 1) / 3, 0, 1))
    ratios = (
        (0.6 + 0.6 * belief) * novelty / (limit + 1.5 * model._noise),
        belief * contrast / (limit + 3 * model._spread),
    )
    expected = np.minimum(64 * spread(keenness) * suspect * np.maximum(*ratios), 128)
    assert (model.contrast == contrast).all()
    assert (novelty == contrast)[wanted].all()
    assert (abs(evidence - expected) < 1.01).mean() > 0.998  # the rest lie on a bound of the shadow test


def test_usual_colours_are_pulled_by_a_bounded_step(random, size):
    usual, seen, free = (
        floats(random, 3, size[1], high=255),
        noise(random, 3, size[1]),
        noise(random, size[1], high=2),
    )
    expected = usual + 0.25 * free * np.clip(seen - usual, -12, 12)
    rounded = pixels._pull(usual, seen, free, 0.25)
    np.testing.assert_allclose(usual, expected, atol=0.02)
    assert abs(rounded - usual).max() <= 0.501


def test_learning_pauses_beside_objects_but_not_for_ever(random, size):
    covered = floats(random, *cells_of(size), high=12)
    occupied = (random.random(covered.shape) < 0.15).astype(np.uint8)
    expected = np.maximum(covered + np.where(occupied, 0.5, -1.5), 0)
    free = live._cover(covered, occupied, 0.5, 10.0)
    np.testing.assert_allclose(covered, expected, atol=1e-5)
    assert (free == ~ndimage.maximum_filter((occupied > 0) & (expected < 10), 3)).all()


def test_shared_edges_and_the_shift_with_most(random, size):
    known = noise(random, *size, high=60)
    luma = np.roll(known, (2, -1), (0, 1))

    def naive(across, down):
        total, moved = 0, np.roll(luma, (-down, -across), (0, 1)).astype(int)
        for axis in (0, 1):
            a, b = ((np.roll(p, -2, axis) - p)[4:-6:3, 4:-6] for p in (moved, known.astype(int)))
            total += (np.sign(a * b) * np.minimum(np.minimum(abs(a), abs(b)), 30)).sum()
        return total

    for x, y in (0, 0), (-4, 4), (3, -4):
        assert shake._best_shift(luma, known, x, y, 0, 4, 3) == (x, y, naive(x, y))
    assert shake._best_shift(luma, known, 0, 0, 3, 4, 3) == (-1, 2, naive(-1, 2))


def test_cells_vote_for_a_gain_by_the_texture_that_they_keep(random, size):
    known = noise(random, size[0] // 2, size[1] // 2, high=200)
    luma = known + (noise(random, *known.shape) * np.linspace(0, 0.2, known.shape[1])).astype(np.uint8)
    luma[:6] = noise(random, 6, known.shape[1])

    def gradients(plane):
        plane = plane.astype(float)
        across, down = np.diff(plane, axis=1, append=0), np.diff(plane, axis=0, append=plane[-1:])
        return np.array([across, down]) * (np.arange(plane.shape[1]) < plane.shape[1] - 1)

    a, b = gradients(luma), gradients(known)
    products = light._gradient_products(luma, known)
    np.testing.assert_allclose(products, squares(np.array([a * b, a * a, b * b]).sum(axis=1)))

    gain, free = (
        floats(random, *cells_of(size), low=-0.2, high=0.2),
        noise(random, *cells_of(size), high=2).astype(np.float32),
    )
    trust, change = light._changes(products, halve(luma), halve(known), gain)
    correlation = products[0] / np.sqrt((products[1] + 4) * (products[2] + 4))
    np.testing.assert_allclose(trust, np.clip((correlation - 0.75) * 5, 0, 1), atol=1e-4)
    np.testing.assert_allclose(change, np.log((halve(known) + 4.0) / (halve(luma) + 4.0)) - gain, atol=1e-4)

    say = trust * np.maximum(free, 0.05) + 0.1 * free * (abs(change) < 0.08)
    expected = [say * (gain + change.clip(-0.1, 0.1)), say]
    np.testing.assert_allclose(light._votes(trust, change, gain, free), expected, atol=1e-5)


@pytest.mark.parametrize("vouching", [0.0, 0.9])
def test_the_whole_picture_follows_the_median_of_the_cells_that_vouch(random, size, vouching):
    trust = (random.random(cells_of(size)) < vouching).astype(np.float32)
    change, gain = floats(random, 2, *trust.shape, low=-0.3, high=0.5).round(1)
    seen, known, tint = *noise(random, 2, 3, *trust.shape), np.zeros(2, np.float32)
    polled = np.flatnonzero(trust)[::8]
    overall, shift = 0, np.zeros(2)
    if vouching:
        overall = np.sort(change.ravel()[polled])[len(polled) // 2]
        gaps = known[1:] - 128.0 - (seen[1:] - 128.0) * np.exp(gain + overall)
        shift = np.sort(gaps.reshape(2, -1)[:, polled])[:, len(polled) // 2]
    expected = change - overall, gain + overall
    light._follow_whole(trust, change, gain, tint, seen, known)
    np.testing.assert_allclose([change, gain], expected, atol=1e-6)
    np.testing.assert_allclose(tint, shift - shift.clip(-1, 1), atol=1e-3)


def test_a_gain_is_elected_and_settles(random, size):
    asked, say, gain, settled = floats(random, 4, *cells_of(size), high=0.1)
    expected = (asked + 0.01 * gain.mean()) / (say + 0.01)
    np.testing.assert_allclose(light._elect(asked, say, gain)[0], expected, rtol=1e-4)
    left = 0.75 * abs(gain - settled).mean()
    applied, upheaval = light._settle(gain, settled, 0.25)
    np.testing.assert_allclose(applied, np.maximum(gain - 0.02, 0), atol=1e-6)
    assert upheaval == pytest.approx(left, rel=1e-4) == abs(gain - settled).mean()


def test_relighting_scales_and_leaves_burnt_out_pixels_as_known(random, size):
    planes, known = noise(random, 3, *size), noise(random, *size)
    factors, tint = floats(random, *cells_of(size), low=0.5, high=2), np.float32([3, -2])
    grey = np.array([0, 128, 128])[:, None, None]
    expected = np.clip((planes - grey) * spread(factors) + grey + np.r_[0, tint][:, None, None], 0, 255)
    expected[0] = np.maximum(expected[0], known * (planes[0] >= 250))
    assert abs(light._relight(planes, factors, tint, known) - expected).max() <= 0.501
