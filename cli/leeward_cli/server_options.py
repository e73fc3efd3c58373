"""The options of the server commands. Each is also an environment variable: LEEWARD_ and its name."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def variable(name: str) -> str:
    return f"LEEWARD_{name.upper()}"


def _option(name: str, text: str, **rules: Any) -> Any:
    return typer.Option(f"--{name.replace('_', '-')}", envvar=variable(name), help=text, **rules)


DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
DEFAULT_HISTORY_DAYS = 30.0
DEFAULT_HISTORY_LENGTH = 1_000_000
DEFAULT_RECORDINGS_DAYS = 14.0
DEFAULT_RECORDINGS_GB = 10.0
DEFAULT_MAX_CAMERAS = 100
CENTURY = 36_500

_REDIS = "redis://, rediss://, unix:// or redis+sentinel://."
RedisUrl = Annotated[str, _option("redis_url", _REDIS, metavar="URL")]
OptionalRedisUrl = Annotated[
    str | None, _option("redis_url", f"{_REDIS} Without it, the data folder's own server.", metavar="URL")
]
DataDir = Annotated[
    Path | None,
    _option("data_dir", "Where data is kept.", metavar="DIR", show_default="the user's data folder"),
]
MediaDir = Annotated[
    Path | None,
    _option(
        "media_dir",
        "The only folder that file:// sources may read.",
        metavar="DIR",
        exists=True,
        file_okay=False,
    ),
]
RecordingsDir = Annotated[
    Path | None,
    _option("recordings_dir", "Snapshots and clips.", metavar="DIR", show_default="in the data folder"),
]
LogLevel = Annotated[
    Literal["debug", "info", "warning", "error"],
    _option("log_level", "How much to log.", case_sensitive=False),
]

Host = Annotated[str, _option("host", "The address to listen on.")]
Port = Annotated[int, _option("port", "The port to listen on.", min=0, max=65535)]
Token = Annotated[
    str | None, _option("token", "The API's token. Prefer the variable, which ps does not show.")
]
ViewToken = Annotated[str | None, _option("view_token", "A second token, which only reads.")]
MqttUrl = Annotated[str | None, _option("mqtt_url", "An MQTT broker: mqtt:// or mqtts://.", metavar="URL")]
HistoryDays = Annotated[float, _option("history_days", "Keep messages this long.", min=0.001, max=CENTURY)]
HistoryLength = Annotated[int, _option("history_length", "Keep this many messages.", min=100, max=10**9)]

Node = Annotated[
    str | None, _option("node", "This machine's name, for cameras tied to it.", show_default="host name")
]
Cores = Annotated[
    float | None,
    _option(
        "cores",
        "Cores that a worker's cameras may use.",
        min=0.01,
        show_default="80% of its share, at most 2",
    ),
]
MaxCameras = Annotated[int, _option("max_cameras", "The most cameras that a worker takes.", min=1)]
RecordingsDays = Annotated[
    float, _option("recordings_days", "Keep recordings this long.", min=0.001, max=CENTURY)
]
RecordingsGb = Annotated[
    float, _option("recordings_gb", "Keep this many GB of recordings.", min=0.001, max=10**9)
]
HealthFile = Annotated[
    Path | None, _option("health_file", "Touched twice a second, for liveness probes.", metavar="FILE")
]

Demo = Annotated[bool, _option("demo", "Add cameras that show generated scenes.")]
Workers = Annotated[
    int | None,
    _option("workers", "Worker processes.", min=0, max=256, show_default="one for every two cores"),
]
