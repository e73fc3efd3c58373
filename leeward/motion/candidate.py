"""Weighs what a followed blob has shown: is it an object, and is it still in motion?

The less it differs from the things that stir around it, the further it has to travel. Lengths are in
cells, and `side` is the square root of their number.
"""

from enum import IntEnum
from math import hypot, sqrt

from leeward.motion.blobs import Blob
from leeward.motion.trail import Trail

MIN_HITS = 3  # sightings; an insect or a snowflake has one or two
MIN_AGE = 0.28  # seconds
STEADY = 0.7  # the share of frames in which it must have been seen
MEMORY = 0.3  # seconds over which evidence is averaged
LONG_MEMORY = 1.5  # seconds; what has been only light for so long does not turn solid in a moment

EDGED = 1.4  # cells that light cannot explain, for each cell of a solid blob's side
SOLID = 0.7  # and for each cell in which the backdrop shows through
OPAQUE = 0.4  # the reverse ratio, under which a blob that does not stir is no ghost and no light
LIVELY = 0.3  # changed cells, for each cell of a lively blob's side
FAINT, NOVEL = 0.2, 0.4  # shares of its cells that are novel
FOREIGN, PLAIN = 0.25, 0.5  # and that are foreign
ABOVE_CLUTTER = 3.0  # times the mass that is usual in its place

NUDGE, PUSH = 0.004, 0.02  # of the side: enough travel for what is plainly, or only partly, foreign
FAR = 0.035, 0.12  # of the side: the least and the most that counts as its own length
GUST = 0.085  # of the side: as far as wind carries a branch
RIPPLE = 3.0  # times further still a small ripple can run through leaves or spray
SPLASH = 2.0  # seconds for which it can
SMALL = 0.005  # of the picture: a smaller blob jitters more, and must go further
LARGE = 0.007  # of the picture: from here on, to appear and stay is enough
PERSISTENT = 1.2  # seconds of stirring on one spot that are enough

LINGER = 40.0  # seconds for which an object counts after it last went anywhere
FADED = 1.0  # seconds for which it counts after it last looked like an object
SETTLED = 3.0  # seconds on one spot after which it starts to become clutter


class Caution(IntEnum):
    NONE = 0
    WARY = 1
    """The background is young or the light is changing: only travel counts."""
    BLIND = 2
    """Nothing new counts."""


class Candidate(Trail):
    def __init__(self, blob: Blob, time: float, grid: tuple[int, int], caution: Caution) -> None:
        super().__init__(blob, time, grid)
        self.id = 0
        """Not 0 once it is known to be an object."""
        self.mass = 0.0
        """The cells of it that are new, solid and stirring."""
        self.travelled = False
        self._side = sqrt(grid[0] * grid[1])
        self._inherited = caution > Caution.NONE
        self._solid = self._solid_long = self._opaque = self._lively = self._novel = self._foreign = 0.0
        self._changes = 0
        self._moved = self._present = time
        self._anchor = (0.0, 0.0)
        self._weigh(0.0)

    def extend(self, blob: Blob, time: float, mismatch: float) -> None:
        elapsed = time - self.seen
        super().extend(blob, time, mismatch)
        self._weigh(elapsed)

    def is_object(self, clutter: float, caution: Caution) -> bool:
        blob, age = self.blob, self.seen - self.born
        if caution is Caution.BLIND or blob.zones is None or self._solid < 0.6 or self._solid_long < 0.5:
            return False
        if age < MIN_AGE or self.hits < max(MIN_HITS, STEADY * self.frames):
            return False
        travel, far = self.travel, self._far()
        substance = blob.area * min(self._novel, blob.novel)
        smallness = max(1, SMALL * self._side**2 / blob.area)
        if self._foreign < FOREIGN:
            leaflike = (1 - self._foreign / FOREIGN) * min(1, LARGE * self._side**2 / blob.area)
            if age < leaflike * SPLASH:
                return False
            far = max(far, GUST * self._side * (1 + RIPPLE * leaflike))
        if self._novel < NOVEL or substance < ABOVE_CLUTTER * clutter:
            far = max(far, 2 * self._far())
            return self._novel > FAINT and self._changes >= 6 and age > 0.7 and travel > far
        if caution is Caution.WARY or self._foreign < FOREIGN:
            return self._changes >= (MIN_HITS if travel > 2 * far else MIN_HITS + 1) and travel > far
        stirring = self._changes >= MIN_HITS and self._lively > 0.5
        plain = self._foreign > PLAIN
        if stirring and travel > (NUDGE if plain else PUSH) * self._side * smallness:
            return True
        persists = stirring and plain and age > PERSISTENT and self._lively > 0.7
        return (persists or self._arrived()) and not self._may_be_torn()

    def confirm(self, id_: int) -> None:
        self.id, self._moved, self._present = id_, self.seen, self.seen

    def review(self, clutter: float) -> None:
        """Note whether it has just got somewhere, and whether it still looks like an object."""
        blob, travel, far = self.blob, self.travel, self._far()
        if travel > far / 2 and hypot(self.x - self._anchor[0], self.y - self._anchor[1]) > far:
            self._anchor, self._moved = (self.x, self.y), self.seen
        self.travelled |= travel > (far if self.id else 2 * far)
        there = self._lively > 0.5 or self._opaque > 0.5
        distinct = blob.novel > FAINT and blob.area * blob.novel > 1.2 * clutter
        if self._solid > 0.5 and there and (distinct or travel > far):
            self._present = self.seen

    @property
    def settled(self) -> bool:
        return self.seen - self._moved > SETTLED

    @property
    def in_motion(self) -> bool:
        return self.id > 0 and self.seen - self._moved < LINGER and self.seen - self._present < FADED

    def _arrived(self) -> bool:
        """Something large and opaque came while we watched."""
        blob = self.blob
        large = blob.area * min(self._foreign, blob.foreign) > LARGE * self._side**2
        return large and not self._inherited and self._opaque > 0.7

    def _may_be_torn(self) -> bool:
        """A damaged packet spoils a picture from some row down, and the patch stays until a keyframe."""
        blob = self.blob
        full_width = blob.right - blob.left >= self._columns
        return blob.bottom > 0.9 * self._rows and (full_width or blob.top > 0.15 * self._rows)

    def _far(self) -> float:
        return min(max(sqrt(self.blob.area), FAR[0] * self._side), FAR[1] * self._side)

    def _weigh(self, elapsed: float) -> None:
        rate = max(1 / self.hits, elapsed / (elapsed + MEMORY))
        blob = self.blob
        side = sqrt(blob.area)
        solid = blob.broken * side > EDGED and blob.broken > SOLID * blob.kept
        lively = blob.changed * side > LIVELY
        self._changes += lively
        self._solid += rate * (solid - self._solid)
        self._solid_long += max(1 / self.hits, elapsed / (elapsed + LONG_MEMORY)) * (solid - self._solid_long)
        self._opaque += rate * ((blob.outline > 0 and blob.kept < OPAQUE * blob.broken) - self._opaque)
        self._lively += rate * (lively - self._lively)
        self._novel += rate * (blob.novel - self._novel)
        self._foreign += rate * (blob.foreign - self._foreign)
        self.mass += rate * (blob.area * blob.novel * (solid and self._lively > 0.3) - self.mass)
