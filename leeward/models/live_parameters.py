"""The settings of the stages that fit any model for a live camera."""

from pydantic import BaseModel, Field

from leeward.models.parameters import Parameters


class LiveParameters(BaseModel):
    model_config = Parameters.model_config

    samples: int = Field(10, ge=2, le=32)
    """Past colours kept for each pixel."""
    memory: float = Field(12.0, ge=1, le=3600)
    """Seconds of the past that the background describes."""
    warm_up: float = Field(1.5, ge=0, le=60)
    """Seconds after a start in which all is learned and nothing is reported."""
    absorb_after: float = Field(18.0, ge=1, le=3600)
    """Seconds until a motionless object is background. One that moves on the spot takes twice as long."""
    shake: bool = True
    """Undo the camera's shaking."""
    light: bool = True
    """Undo changes of light and exposure."""
    shadows: bool = True
    """Ask more of a pixel that is darker than its background but of the same hue."""
    outlines: bool = True
    """Doubt a blob that has a soft outline or keeps the background's texture."""
    surroundings: bool = True
    """Ask more of a blob the more is moving around it."""
    flicker: bool = True
    """Ask more of a blob where others keep coming to nothing."""
    travel: bool = True
    """Ask less of a blob that has come some way."""
    stirring: bool = True
    """Find someone who was in the first frame and has barely moved since."""
    ghosts: bool = True
    """Learn at once a blob whose outline is in the background and not in the picture."""
    trim: bool = True
    """Trim the blur from the sides of objects."""
    fill_holes: bool = True
    """Fill the holes in objects."""
    skip_quiet: bool = True
    """Skip most of the work while nothing changes."""
