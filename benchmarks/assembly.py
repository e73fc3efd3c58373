"""Count the vector instructions in every model kernel, as compiled for this machine (x86-64 or ARM64).

python -m benchmarks.assembly

Fails if a hot loop of the papers' models is not vectorised.
"""

import os
import re
import sys
from collections.abc import Iterator
from tempfile import TemporaryDirectory

import numpy as np
from numba.core import config
from numba.core.dispatcher import Dispatcher

from leeward import create_model
from leeward.models.catalogue import MODELS

HOT = {
    "covariance.features.pixel_features",
    "covariance.descriptor._slide_down",
    "covariance.descriptor._sum_across",
    "covariance.descriptor._centre",
    "covariance.distance.squared_distances",
    "covariance.modes.match_modes",
    "covariance.modes._reweigh",
    "covariance.modes._move",
    "fccv.colours.quantise",
    "fccv.clustering._share",
    "fccv.clustering._move_centres",
    "fccv.windows._slide_down",
    "fccv.windows._sum_across",
    "fccv.windows.compare_windows",
}
ARITHMETIC = "add|sub|mul|div|min|max|sqrt|ml[as]"
PACKED = re.compile(
    rf"^\s(v?p\w*({ARITHMETIC})\w*\s|v?\w*({ARITHMETIC})\w*p[sd]\s|\w*({ARITHMETIC})\w*(\.|\s+v\d+\.)\d+[bhsd]).*",
    re.MULTILINE,
)


def compiled_kernels() -> Iterator[tuple[str, str]]:
    """The name and the assembly, without wrappers, of each kernel that running the models compiles."""
    pictures = np.random.default_rng(0).integers(0, 256, (100, 48, 64, 3), np.uint8)
    for name in MODELS:
        model = create_model(name)
        for picture in pictures:
            model.apply(picture)
    for path, module in sorted(sys.modules.items()):
        if path.startswith("leeward.models."):
            for name, value in vars(module).items():
                is_kernel = isinstance(value, Dispatcher) and not value.targetoptions.get("forceinline")
                if is_kernel and value.__module__ == path and value.signatures:
                    assembly = value.inspect_asm(value.signatures[0])
                    yield f"{path.removeprefix('leeward.models.')}.{name}", assembly.split("cpython")[0]


def main() -> None:
    scalar = set(HOT)
    print("| kernel | vector arithmetic instructions | widest, bits |\n|---|---|---|")
    with TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache  # code that comes from a cache cannot be inspected
        config.reload_config()
        for name, assembly in compiled_kernels():
            lines = [match[0] for match in PACKED.finditer(assembly)]
            bits = max(
                (512 if "zmm" in line else 256 if "ymm" in line else 128 for line in lines), default="-"
            )
            print(f"| {name} | {len(lines)} | {bits} |")
            if lines:
                scalar.discard(name)
    if scalar:
        raise SystemExit(f"not vectorised: {', '.join(sorted(scalar))}")


if __name__ == "__main__":
    main()
