"""Image files, and the order of a folder of them."""

import re
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from leeward.arrays import Picture

SUFFIXES = {".bmp", ".jpeg", ".jpg", ".jp2", ".pgm", ".png", ".pnm", ".ppm", ".tif", ".tiff", ".webp"}


def read_image(path: Path, mode: int = cv2.IMREAD_COLOR) -> Picture:
    """An image in 8 bits and upright: BGR, or grey with `cv2.IMREAD_GRAYSCALE`."""
    try:
        image = cv2.imdecode(np.fromfile(path, np.uint8), mode)
    except cv2.error:  # an empty file, or more pixels than OpenCV allows
        image = None
    if image is None:
        raise ValueError(f"{path} is damaged or not an image")
    return np.asarray(image, np.uint8)


def number_images(folder: Path, notes: list[str]) -> dict[int, Path]:
    """A folder's images by frame number, in order. What the user should know is added to `notes`."""
    paths = [
        path
        for path in sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name))
        if path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and path.is_file()
    ]
    numbers = {path: tuple(map(int, re.findall(r"\d+", path.stem))) for path in paths}
    strays = [path for path in paths if not numbers[path]]
    inner = [path for path in (folder / "video.mp4", folder / "input") if path.exists()]
    if inner and strays == paths:  # a labelled sequence, with at most its ROI.png
        raise ValueError(f"{folder} holds no numbered images; did you mean {inner[0]}?")
    if not paths:
        raise ValueError(f"{folder} holds no images")
    if 2 * len(strays) > len(paths):
        notes.append("the images are not numbered, so they count from 1 in the order of their names")
        return dict(enumerate(paths, 1))
    if strays:
        notes.append(f"left out {len(strays)} image(s) with no number in the name, such as {strays[0].name}")
    paths = sorted((path for path in paths if numbers[path]), key=numbers.__getitem__)
    return _by_counter(paths, [numbers[path] for path in paths], notes)


def _by_counter(paths: list[Path], numbers: list[tuple[int, ...]], notes: list[str]) -> dict[int, Path]:
    """Of the numbers in a name, as in `cam2_0017_720p`, the counter is the last that rises throughout."""
    fewest = min(map(len, numbers))
    for place in (-1, *reversed(range(fewest))):
        counter = [found[place] for found in numbers]
        if all(earlier < later for earlier, later in pairwise(counter)):
            return dict(zip(counter, paths, strict=True))
    for index, (earlier, later) in enumerate(pairwise(numbers)):
        if earlier[:fewest] == later[:fewest]:
            raise ValueError(
                f"{paths[index]} and {paths[index + 1].name} have the same number; remove or rename one"
            )
    notes.append("no number in the images' names rises throughout, so they count from 1 in natural order")
    return dict(enumerate(paths, 1))
