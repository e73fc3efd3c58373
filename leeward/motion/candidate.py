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
FAINT_AGE = 0.7  # the same for what is faint, or not much larger than the clutter in its place
CLUTTERED_AGE = 2.0  # and for what is small and of the clutter's size, where chance makes chains
STEADY = 0.7  # the share of frames in which it must have been seen
MEMORY = 0.3  # seconds over which evidence is averaged
LONG_MEMORY = 1.5  # seconds; what has been only light for so long does not turn solid in a moment

EDGED = 1.4  # cells that light cannot explain, for each cell of a solid blob's side
STARK = 1100.0  # or its `outline` times its side: a step of about 45 grey levels all round
SOLID = 0.7  # cells that light cannot explain, for each in which the backdrop shows through
OPAQUE = 0.4  # the reverse ratio, under which a blob that does not stir is no ghost and no light
LIVELY = 0.3  # changed cells, for each cell of a lively blob's side
FAINT, NOVEL = 0.2, 0.4  # shares of its cells that are novel
FOREIGN, PLAIN = 0.25, 0.65  # and that are foreign
ABOVE_CLUTTER = 3.0  # times the mass that is usual in its place

NUDGE, PUSH = 0.004, 0.02  # of the side: enough travel for what is plainly, or only partly, foreign
FAR = 0.035, 0.12  # of the side: the least and the most that counts as its own length
GUST = 0.085  # of the side: as far as wind carries a branch
RIPPLE = 3.0  # times further still a small ripple can run through leaves or spray
SPLASH = 2.0  # seconds for which it can
SMALL = 0.005  # of the picture: a smaller blob jitters more, and must go further
FALLING = 4.0  # of its own lengths a second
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
        """It has gone too far to be clutter."""
        self._side = sqrt(grid[0] * grid[1])
        self._inherited = caution > Caution.NONE
        """It was first seen when nothing could be trusted, so it may always have been there."""
        # Running means: of whether it was so, and for the last two of the blob's share.
        self._solid = self._solid_long = self._opaque = self._lively = self._novel = self._foreign = 0.0
        self._changes = 0
        self._moved = self._present = time
        self._anchor = blob.x, blob.y
        self._weigh(0.0)

    def extend(self, blob: Blob, time: float, mismatch: float) -> None:
        elapsed = time - self.seen
        super().extend(blob, time, mismatch)
        self._weigh(elapsed)

    def is_object(self, clutter: float, caution: Caution) -> bool:
        blob, age, far = self.blob, self.seen - self.born, self._far()
        if caution is Caution.BLIND or blob.zones is None or not self._is_solid():
            return False
        if age < MIN_AGE or self.hits < max(MIN_HITS, STEADY * self.frames) or self.is_falling():
            return False
        if self._foreign < FOREIGN:
            leaflike = (1 - self._foreign / FOREIGN) * min(1, LARGE * self._side**2 / blob.area)
            if age < leaflike * SPLASH or self.travel < GUST * self._side * (1 + RIPPLE * leaflike):
                return False
        usual = ABOVE_CLUTTER * clutter / blob.area
        if self._novel < NOVEL or min(self._novel, blob.novel) < usual:
            patience = CLUTTERED_AGE if blob.area < 2 * min(clutter, LARGE * self._side**2) else FAINT_AGE
            return self._novel > FAINT and age > patience and self._has_gone(2 * far, 2 * MIN_HITS)
        near = far if self._foreign > PLAIN else max(far, GUST * self._side) * (2 if caution else 1)
        if self._has_gone(2 * near, MIN_HITS) or self._has_gone(near, MIN_HITS + 1):
            return True
        return caution is Caution.NONE and self._foreign > max(FOREIGN, usual) and self._stands_out(age)

    def is_falling(self) -> bool:
        """Small, and dropping faster than anything walks: rain, snow or a leaf."""
        if self.blob.area >= SMALL * self._side**2:
            return False
        (across, down), speed = self.velocity, FALLING * sqrt(self.blob.area)
        return down > max(abs(across), speed) or self.y > max(abs(self.x), speed * (self.seen - self.born))

    def confirm(self, id_: int) -> None:
        self.id, self._moved, self._present = id_, self.seen, self.seen

    def review(self, clutter: float) -> None:
        """Note whether it has just got somewhere, and whether it still looks like an object."""
        blob, travel, far = self.blob, self.travel, self._far()
        # What keeps swinging through a place is soon not foreign there, and gets somewhere only by leaving.
        away = far if self._foreign > FOREIGN else RIPPLE * GUST * self._side
        if travel > far / 2 and hypot(blob.x - self._anchor[0], blob.y - self._anchor[1]) > away:
            self._anchor, self._moved = (blob.x, blob.y), self.seen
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

    def _is_solid(self) -> bool:
        now = self.blob.broken > SOLID * self.blob.kept
        return now and self._solid > 0.6 and self._solid_long > 0.5

    def _has_gone(self, distance: float, changes: int) -> bool:
        """Travel counts only if the picture changed with it, in so many frames: a mask alone can wander."""
        return self.travel > distance and self._changes >= changes

    def _stands_out(self, age: float) -> bool:
        """What is foreign to its place need only budge, keep stirring, or be large and new."""
        blob, plain = self.blob, self._foreign > PLAIN
        enough = (NUDGE if plain else PUSH) * self._side * max(1, SMALL * self._side**2 / blob.area)
        if (plain or not self._inherited) and self._lively > 0.5 and self._has_gone(enough, MIN_HITS):
            return True
        persists = plain and age > PERSISTENT and self._lively > 0.7
        large = blob.area * min(self._foreign, blob.foreign) > LARGE * self._side**2
        arrived = large and not self._inherited and self._opaque > 0.7
        return (persists or arrived) and not self._may_be_torn()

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
        edged = blob.broken * side > EDGED or blob.outline * side > STARK
        solid = edged and blob.broken > SOLID * blob.kept
        lively = blob.changed * side > LIVELY
        self._changes += lively
        self._solid += rate * (solid - self._solid)
        self._solid_long += max(1 / self.hits, elapsed / (elapsed + LONG_MEMORY)) * (solid - self._solid_long)
        self._opaque += rate * ((blob.outline > 0 and blob.kept < OPAQUE * blob.broken) - self._opaque)
        self._lively += rate * (lively - self._lively)
        self._novel += rate * (blob.novel - self._novel)
        self._foreign += rate * (blob.foreign - self._foreign)
        self.mass += rate * (blob.area * blob.novel * (solid and self._lively > 0.3) - self.mass)
