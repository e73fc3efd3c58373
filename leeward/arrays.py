"""Names for the arrays that travel between the library's parts."""

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""BGR of shape (height, width, 3), or grey of shape (height, width)."""

Mask = NDArray[np.uint8]
"""Shape (height, width): 255 on foreground, 0 elsewhere."""
