"""The kernels that work on blobs, against SciPy's labelling and plain NumPy."""

import numpy as np
import pytest
from scipy import ndimage

from leeward.models import blobs, cleanup, outlines
from leeward.models.flicker import Flicker
from leeward.models.live_parameters import LiveParameters
from leeward.models.runs import Runs, part_means_of_cells, runs_of
from leeward.models.travel import Travel
from leeward.models.view import View, cell_means

SIZE = 48, 72


@pytest.fixture(
    params=[(0, 0.5), (1, 0.5), (2, 0.52), (0, -1), (0, 2)], ids=["specks", "lace", "blobs", "full", "empty"]
)
def mask(request):
    smoothness, level = request.param
    return (ndimage.gaussian_filter(np.random.default_rng(0).random(SIZE), smoothness) > level) * np.uint8(
        255
    )


@pytest.fixture
def pictures():
    return np.random.default_rng(1).integers(0, 60, (2, 3, *SIZE), dtype=np.uint8)


def parts(mask):
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    return [labels == label for label in range(1, count + 1)]


def moved(image, down, across):
    """Each pixel's neighbour that far away, or the nearest that is in the picture."""
    rows, columns = (
        np.clip(np.arange(side) + step, 0, side - 1) for side, step in zip(SIZE, (down, across), strict=True)
    )
    return image[..., rows[:, None], columns].astype(float)


def test_parts_their_areas_and_their_means(mask, pictures):
    runs, image, expected = Runs(mask), pictures[0, 0], parts(mask)
    cells = cell_means(image).astype(np.float32)
    assert list(runs.areas) == [part.sum() for part in expected]
    np.testing.assert_allclose(runs.means(image), [image[part].mean() for part in expected], rtol=1e-4)
    by_cell = [np.kron(cells, np.ones((4, 4)))[part].mean() for part in expected]
    np.testing.assert_allclose(part_means_of_cells(runs.table, runs.areas, cells), by_cell, rtol=1e-4)
    odd = runs.paint(np.arange(len(runs)) % 2 == 1, np.zeros_like(mask))
    assert (odd == 255 * sum(expected[1::2])).all()
    assert np.array_equal(
        runs_of(runs.table, np.arange(len(runs)) % 2 == 1), runs.table[runs.table[:, 3] % 2 == 1]
    )


def test_small_holes_are_filled_and_large_ones_if_they_differ_from_the_background(mask):
    holes, count = ndimage.label(ndimage.binary_fill_holes(mask) & (mask == 0))
    small = np.isin(holes, [hole for hole in range(1, count + 1) if (holes == hole).sum() < 100])
    for contrast, expected in ((0, small), (50, holes > 0)):
        filled = mask.copy()
        cleanup.fill_holes(filled, np.full_like(mask, contrast))
        assert ((filled > 0) == (expected | (mask > 0))).all()


def test_a_view_through_a_ring_stays_open():
    ring = np.pad(np.pad(np.zeros((20, 20), np.uint8), 4, constant_values=255), 4)
    cleanup.fill_holes(ring, np.full_like(ring, 5))
    assert not ring[8:28, 8:28].any()


def test_blur_is_trimmed_from_the_sides(mask, pictures):
    runs, contrast = Runs(mask), pictures[0, 0]
    expected = runs.table.astype(int)
    for run in [*expected, *expected]:
        row, (first, end) = contrast[run[0]], run[1:3]
        if end - first > 4:
            run[1] += first > 0 and row[first] < 0.3 * row[first + 2]
            run[2] -= end < SIZE[1] and row[end - 1] < 0.3 * row[end - 3]
    cleanup.trim(runs.table, contrast)
    assert (runs.table == expected).all()


def test_steps_across_outlines(mask, pictures):
    runs, (seen, known), expected = Runs(mask), pictures, []
    for part in parts(mask):
        steps = []
        for down, across in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            a, b = (moved(p, -2 * down, -2 * across) - moved(p, 2 * down, 2 * across) for p in (seen, known))
            steps.extend(
                abs(np.array([a, b, a - b])).sum(axis=1)[:, part & (moved(mask, down, across) == 0)].T
            )
        expected.append(np.mean(steps, axis=0) if steps else [255, 0, 255])
    edges = outlines.edges(runs.table, len(runs), mask, seen, known)
    np.testing.assert_allclose(edges.T, np.reshape(expected, (-1, 3)), rtol=1e-4)


def test_texture_kept(mask, pictures):
    runs, luma, known = Runs(mask), pictures[0, 0] // 2 + pictures[1, 0], pictures[1, 0]
    a, b = (
        np.array([moved(p, 0, 1) - moved(p, 0, -1), moved(p, 1, 0) - moved(p, -1, 0)]) for p in (luma, known)
    )
    a_length, b_length = (np.sqrt((g * g).sum(axis=0) + 16) for g in (a, b))
    terms = np.array([(a * b).sum(axis=0) / np.sqrt(a_length * b_length), a_length - 4, b_length - 4])
    terms[:, 1::2] = terms[:, :, 0] = terms[:, :, -1] = 0
    sums = [terms[:, part].sum(axis=1) for part in parts(mask)]
    expected = [both / np.sqrt(seen * usual + 1) for both, seen, usual in sums]
    np.testing.assert_allclose(outlines.texture_kept(runs.table, len(runs), luma, known), expected, atol=1e-3)


def test_movement_is_change_beyond_noise(mask, pictures):
    runs, luma, last = Runs(mask), pictures[0, 0] // 3, pictures[1, 0] // 3
    change = abs(luma.astype(int) - last)
    assert blobs._least_move(luma, last) == int(4 * change[4::8].mean(axis=1).min())
    assert blobs._least_move(luma, luma) == 12
    expected = [(change[part] > 9).mean() for part in parts(mask)]
    np.testing.assert_allclose(blobs._moving(runs.table, runs.areas, luma, last, 9), expected, atol=1e-5)


def test_unrest_is_the_contrast_around_a_blob_and_clear_of_all(mask, pictures):
    mask[:, 30:] = 0
    runs, contrast, expected = Runs(mask), cell_means(pictures[0, 0]), []
    clear = ~ndimage.maximum_filter(cell_means(mask) > 0, 3)
    for part in parts(mask):
        box = tuple(slice(max(at.min() // 4 - 6, 0), at.max() // 4 + 7) for at in np.nonzero(part))
        around = contrast[box][clear[box]]
        expected.append(around.mean() if around.size and part.sum() >= 12 else 0)
    np.testing.assert_allclose(
        blobs._unrest(runs.table, runs.areas, contrast, cell_means(mask)), expected, rtol=1e-5
    )


def test_a_blob_inherits_its_origin_from_those_lately_under_it(mask):
    travel, origins, times = Travel((12, 18)), np.zeros((2, *SIZE)), np.full(SIZE, -9.0)
    for time, elapsed in (1, 1), (1.1, 0.1), (1.2, 0.1), (3, 0.1):
        mask = np.roll(mask, 5, axis=1)
        expected, updates = [], np.full((2, *SIZE), np.nan)
        for part in parts(mask):
            centre, known = np.argwhere(part).mean(axis=0), part & (times > time - elapsed - 0.2)
            origin = origins[:, known].mean(axis=1) if known.sum() > 0.15 * part.sum() else centre
            expected.append(np.hypot(*(centre - origin)))
            updates[:, part] = origin[:, None]
        for y, x in np.argwhere(mask):  # a cell keeps the last blob that it holds in reading order
            cell = slice(y // 4 * 4, y // 4 * 4 + 4), slice(x // 4 * 4, x // 4 * 4 + 4)
            origins[:, *cell], times[cell] = updates[:, y, x, None, None], time
        np.testing.assert_allclose(travel.measure(Runs(mask), time, elapsed), expected, atol=1e-3)


def test_flicker_counts_candidates_away_from_objects_and_is_soon_forgotten_near_them():
    flicker, shares, random = Flicker((20, 30)), np.zeros((20, 30)), np.random.default_rng(0)
    for age in np.arange(0.7, 20):
        candidates, objects = (np.uint8(random.random((20, 30)) < share) for share in (0.3, 0.02))
        flicker.note(candidates, objects, age, 0.1)
        near, rate = ndimage.maximum_filter(objects, 5) > 0, 0.1 / min(10, age + 0.1)
        shares += np.where(near, min(1, 12 * rate), rate) * (candidates * ~near - shares)
    flicker.spread()
    np.testing.assert_allclose(flicker.nearby, ndimage.uniform_filter(shares, 9, mode="mirror"), atol=1e-5)


@pytest.mark.parametrize(
    ("case", "verdict"),
    [
        ({}, "object"),
        ({"score": 1.3}, "neither"),
        ({"score": 3}, "object"),
        ({"score": 3, "unrest": 20}, "neither"),
        ({"score": 3, "flicker": 0.05}, "neither"),
        ({"score": 3, "flicker": 0.05, "travel": 30, "moving": True}, "object"),
        ({"score": 3, "flicker": 0.1, "moving": True}, "neither"),
        ({"score": 3, "side": 3}, "neither"),
        ({"ghost": True}, "adopted"),
        ({"covered": 17}, "object"),
        ({"covered": 19}, "adopted"),
        ({"covered": 19, "moving": True}, "object"),
        ({"light_changing": True}, "object"),
        ({"light_changing": True, "step": 20}, "adopted"),
    ],
    ids=str,
)
def test_verdicts(case, verdict):
    case = {"score": 8, "unrest": 0, "side": 12, "step": 100, "covered": 0, "flicker": 0, "travel": 0, **case}
    mask = np.zeros(SIZE, np.uint8)
    mask[20 : 20 + case["side"], 20 : 20 + case["side"]] = 255
    plain = np.full((3, *SIZE), 100, np.uint8)
    patched = plain.copy()
    patched[0, mask > 0] += case["step"]
    seen, known = (plain, patched) if case.get("ghost") else (patched, plain)
    sighting = blobs.Sighting(
        view=View(seen),
        last_view=View(known if case.get("moving") else seen),
        background=View(known),
        candidates=mask,
        last_mask=np.zeros_like(mask),
        contrast=np.where(mask, case["step"], case["unrest"]).astype(np.uint8),
        scores=np.full((12, 18), case["score"], np.float32),
        covered=np.full((12, 18), case["covered"], np.float32),
        flicker=np.full((12, 18), case["flicker"], np.float32),
        travel=np.float32([case["travel"]]),
        light_changing=case.get("light_changing", False),
        age=60.0,
    )
    judged = blobs.judge(Runs(mask), sighting, LiveParameters())
    assert (list(judged.objects), list(judged.adopted)) == ([verdict == "object"], [verdict == "adopted"])
