"""Each kernel against a naive version."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leeward.motion import blobs, comparison, evidence
from leeward.motion.backdrop import BINS_A_LEVEL, Backdrop, learn_cells
from leeward.motion.grid import occupied, pooled
from leeward.motion.zones import ZoneMap
from leeward.schema.detection import Detection

seeds, sides = st.integers(0, 2**32 - 1), st.integers(1, 40)
FLOOR = blobs.CONTRAST


@given(seeds, sides, sides, st.floats(0, 1), st.integers(1, 6))
def test_label_finds_the_largest_components(seed, rows, columns, density, least):
    rng = np.random.default_rng(seed)
    reached = (rng.random((rows, columns)) < density).astype(np.uint8)
    mask = reached & (rng.random((rows, columns)) < 0.8)
    count, labels = cv2.connectedComponents(reached, connectivity=4)
    parts = [set(map(tuple, np.argwhere((labels == n) & (mask > 0)).tolist())) for n in range(1, count)]
    members, spans = blobs.label(mask, reached, least)
    found = [set(map(tuple, members[first : first + length].tolist())) for first, length in spans]
    sizes = sorted((len(part) for part in parts if len(part) >= least), reverse=True)
    assert [len(part) for part in found] == sizes[: blobs.MAX_BLOBS]
    assert all(part in parts for part in found)


@given(seeds, sides, sides, st.integers(1, 2))
def test_a_cell_is_occupied_if_half_of_it_is(seed, rows, columns, side):
    mask = np.random.default_rng(seed).integers(0, 2, (rows + 1, columns + 1), np.uint8) * 255
    grid, share = occupied(mask, side)
    np.testing.assert_array_equal(grid, 255 * (pooled(mask, side) > 127))
    assert share == pytest.approx(mask.mean() / 255)


@given(seeds)
def test_learn_cells_is_a_running_mean_with_two_rates(seed):
    rng = np.random.default_rng(seed)
    cells, held = rng.integers(0, 256, (2, 40, 60, 3), np.uint8)
    mean, spread = rng.random((2, 40, 60, 3), np.float32) * np.float32([255, 8])[:, None, None, None]
    mask, rates = rng.integers(0, 2, (40, 60), np.uint8) * 255, rng.random((2, 2), np.float32) / 4
    rate, error = rates[mask // 255], cells - mean
    expected_mean = mean + rate[..., :1] * error
    expected_spread = spread + rate[..., 1:] * (np.minimum(abs(error), 4 * spread + 4) - spread)
    expected_held = np.where(mask[..., None], held, cells)
    noise = learn_cells(cells, mask, mean, spread, held, rates)
    np.testing.assert_allclose(mean, expected_mean, atol=1e-3)
    np.testing.assert_allclose(spread, expected_spread, atol=1e-3)
    np.testing.assert_array_equal(held, expected_held)
    sampled = spread[..., 1].ravel()[::29]
    assert np.quantile(sampled, 0.2) <= noise <= np.quantile(sampled, 0.3) + 1 / BINS_A_LEVEL


def naive_block(now, before):
    light, energy, tint, gradients = [], [], [], []
    for picture in now, before:
        green = picture[..., 1]
        gradients.append(np.array([np.diff(green, axis=1)[:-1], np.diff(green, axis=0)[:, :-1]]))
        light.append(green[:-1, :-1].mean() + comparison.DARK)
        energy.append(2 * (gradients[-1] ** 2).mean())
        tint.append(abs(picture - green[..., None])[:-1, :-1].sum(axis=2).mean())
    detailed, textured = (each > comparison.TEXTURED**2 for each in energy)
    coloured, coloured_before = (each > comparison.GREY for each in tint)
    product = 2 * (gradients[0] * gradients[1]).mean()
    kept = textured and product > comparison.ALIKE * np.sqrt(energy[0] * energy[1])
    relit = max(light) > comparison.BRIGHTER * min(light)
    recoloured = coloured != coloured_before and max(tint) > 2 * min(tint)
    return comparison.Comparison(
        textured=textured,
        kept=kept,
        relit=relit,
        relit_textured=relit and textured,
        relit_kept=relit and kept,
        recoloured=recoloured,
        recoloured_kept=recoloured and kept,
        blank=not (textured or detailed or relit or recoloured),
        detailed=detailed,
        coloured=coloured,
        coloured_before=coloured_before,
        drifted=max(light) > comparison.DRIFT * min(light),
    )


@given(seeds)
def test_compare_counts_blocks(seed):
    rng = np.random.default_rng(seed)
    shape = (13, 19, 3)
    before = 100 + rng.normal(0, rng.uniform(0, 3), (13, 19, 1)) + rng.normal(0, rng.uniform(0, 3), shape)
    now = (before if rng.random() < 0.7 else before[..., [1, 1, 1]]) * rng.uniform(0.8, 1.2)
    now, before = np.float32([now + rng.normal(0, rng.uniform(0, 2), shape), before])
    blocks = [np.s_[y : y + 7, x : x + 7] for y in (0, 6) for x in (0, 6, 12)]
    expected = np.mean([naive_block(now[block], before[block]) for block in blocks], axis=0)
    assert comparison.compare(now, before) == pytest.approx(expected)


def naive_texture(cells, mean, spread, y, x):
    """The cell must be at least two from every edge."""
    gains = (cells[y, x] + evidence.DIM) / (mean[y, x] + evidence.DIM)
    tinted = gains.max() > evidence.TINT * gains.min() and cells[y, x].max() < evidence.CLIPPED
    lines = np.array([[y] * 3, [y - 2, y, y + 2]]).T, np.array([[x - 2, x, x + 2], [x] * 3]).T
    seen, usual, dark = cells[lines], mean[lines], evidence.DARK
    gain = ((seen + dark) / (usual + dark))[::2].mean(axis=0)
    error = abs(seen[1] + dark - np.minimum(gain * (usual[1] + dark), 255 + dark))
    detail = gain * abs(usual[1] - usual[::2].mean(axis=0))
    margin = np.maximum(gain, 1) * (FLOOR + evidence.SPREADS * spread[lines].max(axis=0))
    difference = seen - usual
    penumbra = np.minimum(
        evidence.PENUMBRA * abs(difference).max(axis=0), evidence.RAMP * np.ptp(difference, axis=0)
    )
    sharp = error > detail / 4 + np.maximum(margin, margin / 3 + penumbra)
    shows = (detail > margin) & (error < detail / 2)
    flat = (abs(seen[1] - seen[::2].mean(axis=0)) < detail / 4) & (seen.max(axis=0) < evidence.CLIPPED)
    usable = seen.min(axis=0) < evidence.CLIPPED
    broken = tinted or (usable & (sharp | ((detail > margin) & ~shows & flat))).any()
    deep = cells[y, x, 1] + dark < evidence.DEEPEST * (mean[y, x, 1] + dark)
    return 1 if broken else -1 if (usable & shows).any() else int(deep)


def naive_cell(cells, backdrop, mask, y, x):
    mean, spread, colour = backdrop.mean, backdrop.spread, cells[y, x]
    cross = [(y, x + 2), (y + 2, x), (y, x - 2), (y - 2, x)]
    near, margin = np.array([mean[at] for at in [(y, x), *cross]]), FLOOR + evidence.SPREADS * spread[y, x]
    signs = 1 * (colour > near.max(axis=0) + margin) - (colour < near.min(axis=0) - margin)
    sign = next((sign for sign in signs if sign), 0)
    borrowed = False
    for dy, dx in evidence.AROUND:
        (blue, green, red), usual = colour - mean[y + dy, x + dx], spread[y + dy, x + dx, 1]
        hue = max(abs(blue - green), abs(red - green)) < 2 * FLOOR + usual
        borrowed |= usual > backdrop.calm and hue and abs(green) < 2 * FLOOR + evidence.SPREADS * usual
    outline = sum(
        (abs(colour - cells[at]) - abs(mean[y, x] - mean[at])).sum() for at in cross if not mask[at]
    )
    changed = (abs(colour - backdrop.held[y, x]) > FLOOR + margin).any()
    vote = naive_texture(cells, mean, spread, y, x)
    return changed, sign > 0, sign < 0, bool(sign) and not borrowed, vote > 0, vote < 0, outline


@settings(max_examples=60)
@given(seeds)
def test_measure_describes_a_blob_small_enough_for_every_cell_to_be_examined(seed):
    rng = np.random.default_rng(seed)
    usual = rng.normal(rng.uniform(60, 200), rng.uniform(0, 25), (30, 32, 1)) + rng.normal(0, 3, (30, 32, 3))
    backdrop = Backdrop(usual.clip(0, 255).astype(np.uint8), 0)
    backdrop.spread[:], backdrop.calm = rng.exponential(2, (30, 32, 1)), 4.0
    mask = np.zeros((30, 32), np.uint8)
    mask[12:17, 14:19] = 255
    changed = usual * rng.uniform(0.2, 1.6) + rng.normal(0, rng.uniform(0, 15), usual.shape)
    cells = np.where(mask[..., None], changed, usual).clip(0, 255).astype(np.uint8)
    each = [naive_cell(cells.astype(float), backdrop, mask, y, x) for y, x in np.argwhere(mask)]
    changed, brighter, darker, foreign, broken, kept, outline = np.mean(each, axis=0)
    novel, broken = brighter + darker, max(broken, min(brighter, darker))
    found = blobs.find_blobs(mask, cells, backdrop, ZoneMap(Detection(), mask.shape, mask.shape))
    expected = (25, 14, 12, 19, 17, 16.5, 14.5, changed, novel, foreign, broken, kept, outline)
    followed = novel >= (blobs.TRACE if broken else blobs.GLOW)
    assert [blob[:-1] for blob in found] == [pytest.approx(expected, abs=1e-3)] * int(followed)
