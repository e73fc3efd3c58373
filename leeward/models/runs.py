"""Connected parts of a mask as runs along its rows, so that work on them grows with their area alone."""

import numpy as np
from numpy.typing import NDArray

from leeward.arrays import Mask
from leeward.models.jit import inline, kernel
from leeward.models.view import CELL, Bytes, Floats

Table = NDArray[np.uint32]
"""One row for each run, in reading order: y, first x, the x after its last, and its part's number."""


class Runs:
    def __init__(self, mask: Mask) -> None:
        self.table, self.areas = find_parts(mask, 255)

    def __len__(self) -> int:
        return len(self.areas)

    def means(self, image: Bytes) -> Floats:
        """Each part's mean of an image of the mask's size."""
        return part_means(self.table, self.areas, image)

    def paint(self, chosen: NDArray[np.bool_], mask: Mask) -> Mask:
        paint_parts(self.table, chosen, mask)
        return mask


@inline
def signed(value: np.unsignedinteger) -> int:
    """Numba keeps a sum of unsigned numbers unsigned, and `int` does not change that."""
    return int(np.int64(value))


@kernel
def find_parts(mask: Mask, value: int) -> tuple[Table, Floats]:
    """Also gives their areas. Objects are joined at corners too, and background (0) only along sides."""
    table = _find(mask, value)
    return table, _number(table, int(value != 0))


@kernel
def _find(mask: Mask, value: int) -> Table:
    height, width = mask.shape
    table = np.empty((height * (width // 2 + 1), 4), np.uint32)
    turns = np.zeros(width // 8 * 8 + 8, np.uint8)  # 1 where a run starts or has just ended
    eights, wanted, edges = turns.view(np.uint64), np.uint8(value), 0
    for y in range(height):
        turns[0], turns[width] = mask[y, 0] == wanted, mask[y, width - 1] == wanted
        for x in range(width - 1):
            turns[x + 1] = (mask[y, x] == wanted) != (mask[y, x + 1] == wanted)
        for eight in range(len(eights)):
            if eights[eight]:
                for x in range(8 * eight, 8 * eight + 8):
                    if turns[x]:
                        table[edges // 2, 0], table[edges // 2, 1 + edges % 2] = y, x
                        edges += 1
    return table[: edges // 2]


@inline
def _root(parents: NDArray[np.int64], run: int) -> int:
    while parents[run] != run:
        parents[run] = parents[parents[run]]
        run = parents[run]
    return run


@kernel
def _number(table: Table, reach: int) -> Floats:
    """Number the parts in the table, and return their areas. Runs up to `reach` apart sideways touch."""
    parents = np.empty(len(table), np.int64)
    above = 0
    for run in range(len(table)):
        parents[run] = run
        y, first, end = signed(table[run, 0]), signed(table[run, 1]), signed(table[run, 2])
        while table[above, 0] < y - 1 or (table[above, 0] < y and table[above, 2] + reach <= first):
            above += 1
        other = above
        while table[other, 0] < y and table[other, 1] < end + reach:
            a, b = _root(parents, other), _root(parents, run)
            parents[max(a, b)] = min(a, b)
            other += 1
    areas = np.zeros(len(table), np.float32)
    count = 0
    for run in range(len(table)):
        if parents[run] == run:
            table[run, 3] = count
            count += 1
        else:
            table[run, 3] = table[parents[run], 3]
        areas[table[run, 3]] += table[run, 2] - table[run, 1]
    return areas[:count]


@kernel
def runs_of(table: Table, chosen: NDArray[np.bool_]) -> Table:
    """The rows of the chosen parts, which keep their numbers."""
    kept, count = np.empty_like(table), 0
    for run in range(len(table)):
        for column in range(4):
            kept[count, column] = table[run, column]
        count += chosen[table[run, 3]]
    return kept[:count]


@kernel
def part_means(table: Table, areas: Floats, image: Bytes) -> Floats:
    means = np.zeros_like(areas)
    for run in range(len(table)):
        row, total = image[table[run, 0], table[run, 1] : table[run, 2]], np.int32(0)
        for x in range(len(row)):
            total = np.int32(total + row[x])
        means[table[run, 3]] += total / areas[table[run, 3]]
    return means


@kernel
def part_means_of_cells(table: Table, areas: Floats, cells: Floats) -> Floats:
    """Each part's mean of a value that the pixels of a cell share."""
    means = np.zeros_like(areas)
    for run in range(len(table)):
        row, first, end = cells[table[run, 0] // CELL], signed(table[run, 1]), signed(table[run, 2])
        total = np.float32(0)
        for cell in range(first // CELL, (end - 1) // CELL + 1):
            total += row[cell] * np.float32(min(end, CELL * cell + CELL) - max(first, CELL * cell))
        means[table[run, 3]] += total / areas[table[run, 3]]
    return means


@kernel
def paint_parts(table: Table, chosen: NDArray[np.bool_], mask: Mask) -> None:
    for run in range(len(table)):
        if chosen[table[run, 3]]:
            mask[table[run, 0], table[run, 1] : table[run, 2]] = 255
