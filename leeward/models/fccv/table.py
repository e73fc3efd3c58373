"""The two membership matrices of a picture (section 2.2), as one look-up table."""

import numpy as np
from numpy.typing import NDArray

from leeward.models.aligned import aligned_zeros
from leeward.models.fccv.clustering import Doubles, fuzzy_c_means, memberships
from leeward.models.fccv.colours import Codes, coherence_vector, split
from leeward.models.fccv.parameters import FccvParameters
from leeward.models.fccv.windows import BLOCK, UNIT


def membership_table(codes: Codes, parameters: FccvParameters) -> NDArray[np.int32]:
    """(blocks, codes, BLOCK): each code's coherent memberships times ε, then its incoherent ones times 1-ε.

    Since min(εa, εb) = ε min(a, b), one intersection of such rows is the weighted sum of equation 5.
    """
    p = parameters
    tints = p.hues * p.saturations
    coarse, fine = (
        coherence_vector(levels, p.bins, p.coherent_size, float(p.size_exponent))
        for levels in split(codes, tints, p.values)
    )
    coarse_bin, fine_bin = split(np.arange(tints * p.bins, dtype=np.uint16), tints, p.values)
    random = np.random.default_rng(p.seed)
    table = np.zeros((len(fine_bin), -(-2 * p.clusters // BLOCK) * BLOCK), np.int32)
    for kind, weight in enumerate((p.coherent_weight, 1 - p.coherent_weight)):
        centres = _cluster(coarse[kind], fine[kind], random, p)
        shares = memberships(np.array([coarse[kind, coarse_bin], fine[kind, fine_bin]]), centres, p.fuzziness)
        table[:, kind * p.clusters : (kind + 1) * p.clusters] = np.rint(shares.T * (weight * UNIT))
    blocks = aligned_zeros((table.shape[1] // BLOCK, len(table), BLOCK), np.int32)
    blocks[:] = table.reshape(len(table), -1, BLOCK).swapaxes(0, 1)
    return blocks


def _cluster(coarse: Doubles, fine: Doubles, random: np.random.Generator, p: FccvParameters) -> Doubles:
    """The centres for all m × m pairs of counts. Equal pairs move as one, so each is clustered once."""
    shares = random.random((p.clusters, p.bins * p.bins))
    pulls = (shares / shares.sum(axis=0)) ** p.fuzziness
    start = np.einsum("ij,kj->ik", pulls, _pairs(coarse, fine)) / pulls.sum(axis=1, keepdims=True)
    coarse, coarse_repeats = np.unique(coarse, return_counts=True)
    fine, fine_repeats = np.unique(fine, return_counts=True)
    repeats = np.outer(coarse_repeats, fine_repeats).ravel().astype(float)
    return fuzzy_c_means(_pairs(coarse, fine), repeats, start, p.fuzziness, p.iterations, p.tolerance)


def _pairs(first: Doubles, second: Doubles) -> Doubles:
    return np.array([np.repeat(first, len(second)), np.tile(second, len(first))])
