"""What the API is told when it starts."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class ApiConfig:
    redis_url: str = field(repr=False)
    token: str = field(repr=False)
    view_token: str | None = field(default=None, repr=False)
    """A token that only reads."""
    media_dir: Path | None = None
    """Where file:// sources may lie."""
    recordings_dir: Path | None = None
    mqtt_url: str | None = field(default=None, repr=False)
    deliver_webhooks: bool = True
    """Off, this replica stores webhooks and opens none of their URLs."""
    history_days: float = 30
    history_length: int = 1_000_000

    def __post_init__(self) -> None:
        if not self.token.strip():
            raise ValueError("the token is empty")
        if self.token.strip() == (self.view_token or "").strip():
            raise ValueError("the view token must differ from the token")
