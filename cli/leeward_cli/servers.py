"""`leeward serve`, `leeward api`, `leeward worker` and `leeward compile`."""

import os
import socket

from leeward_cli import server_options as o
from leeward_cli.data_folder import DataFolder
from leeward_cli.errors import one_line_errors

CORE_SHARE = 0.8  # the rest is for Redis, the API and bursts
MAX_WORKER_CORES = 2.0  # beyond this a pool's threads queue for Python's interpreter lock


def serve(
    demo: o.Demo = False,
    host: o.Host = o.DEFAULT_HOST,
    port: o.Port = o.DEFAULT_PORT,
    data_dir: o.DataDir = None,
    media_dir: o.MediaDir = None,
    recordings_dir: o.RecordingsDir = None,
    redis_url: o.OptionalRedisUrl = None,
    mqtt_url: o.MqttUrl = None,
    workers: o.Workers = None,
    token: o.Token = None,
    view_token: o.ViewToken = None,
    history_days: o.HistoryDays = o.DEFAULT_HISTORY_DAYS,
    history_length: o.HistoryLength = o.DEFAULT_HISTORY_LENGTH,
    recordings_days: o.RecordingsDays = o.DEFAULT_RECORDINGS_DAYS,
    recordings_gb: o.RecordingsGb = o.DEFAULT_RECORDINGS_GB,
    node: o.Node = None,
    cores: o.Cores = None,
    max_cameras: o.MaxCameras = o.DEFAULT_MAX_CAMERAS,
    log_level: o.LogLevel = "info",
) -> None:
    """Run everything on this machine: the API, workers and, unless one is given, a Redis server."""
    from leeward_cli import roles
    from leeward_service.config import ApiConfig

    folder = DataFolder.at(data_dir)
    recordings = recordings_dir or folder.recordings
    count = max(1, _machine_cores() // 2) if workers is None else workers
    with one_line_errors(), roles.process(log_level), roles.listen(host, port) as listener:
        secret = token or folder.token()
        with roles.redis_for(redis_url, folder) as url:
            config = ApiConfig(
                redis_url=url,
                token=secret,
                view_token=view_token,
                media_dir=media_dir,
                recordings_dir=recordings,
                mqtt_url=mqtt_url,
                history_days=history_days,
                history_length=history_length,
            )
            worker_options = {
                "redis_url": url,
                "media_dir": media_dir,
                "recordings_dir": recordings,
                "recordings_days": recordings_days,
                "recordings_gb": recordings_gb,
                "node": node,
                "cores": cores or _worker_cores(max(count, 1)),
                "max_cameras": max_cameras,
                "log_level": log_level,
            }
            if demo:
                roles.add_demo_cameras(url)
            with roles.supervised_workers(count, worker_options):
                roles.run_api(config, listener, None if token else folder.token_file)


def api(
    redis_url: o.RedisUrl,
    host: o.Host = o.DEFAULT_HOST,
    port: o.Port = o.DEFAULT_PORT,
    data_dir: o.DataDir = None,
    media_dir: o.MediaDir = None,
    recordings_dir: o.RecordingsDir = None,
    mqtt_url: o.MqttUrl = None,
    token: o.Token = None,
    view_token: o.ViewToken = None,
    history_days: o.HistoryDays = o.DEFAULT_HISTORY_DAYS,
    history_length: o.HistoryLength = o.DEFAULT_HISTORY_LENGTH,
    log_level: o.LogLevel = "info",
) -> None:
    """Run one replica of the API, the console and the notifiers."""
    from leeward_cli import roles
    from leeward_service.config import ApiConfig

    with one_line_errors(), roles.process(log_level):
        if not token:
            raise ValueError("leeward api needs a token: set LEEWARD_TOKEN, the same for every replica")
        config = ApiConfig(
            redis_url=redis_url,
            token=token,
            view_token=view_token,
            media_dir=media_dir,
            recordings_dir=recordings_dir or DataFolder.at(data_dir).recordings,
            mqtt_url=mqtt_url,
            history_days=history_days,
            history_length=history_length,
        )
        with roles.listen(host, port) as listener:
            roles.check_redis(redis_url)
            roles.run_api(config, listener, None)


def worker(
    redis_url: o.RedisUrl,
    data_dir: o.DataDir = None,
    media_dir: o.MediaDir = None,
    recordings_dir: o.RecordingsDir = None,
    recordings_days: o.RecordingsDays = o.DEFAULT_RECORDINGS_DAYS,
    recordings_gb: o.RecordingsGb = o.DEFAULT_RECORDINGS_GB,
    node: o.Node = None,
    cores: o.Cores = None,
    max_cameras: o.MaxCameras = o.DEFAULT_MAX_CAMERAS,
    health_file: o.HealthFile = None,
    log_level: o.LogLevel = "info",
) -> None:
    """Run one worker, which takes its share of the cameras."""
    from leeward_cli import roles
    from leeward_workers.config import WorkerConfig

    config = WorkerConfig(
        redis_url=redis_url,
        node=node or socket.gethostname(),
        cores=cores or _worker_cores(1),
        max_cameras=max_cameras,
        media_dir=media_dir,
        recordings_dir=recordings_dir or DataFolder.at(data_dir).recordings,
        recordings_days=recordings_days,
        recordings_gb=recordings_gb,
        health_file=health_file,
        log_level=log_level,
    )
    with one_line_errors(), roles.process(log_level):
        roles.run_worker(config)


def compile_kernels() -> None:
    """Compile every model's kernels into the disk cache now, not when a camera first needs them."""
    from leeward.models.catalogue import MODELS
    from leeward.schema.detection import Detection
    from leeward_workers.warm_up import warm_up

    for model in MODELS:
        warm_up(Detection.model_validate({"model": model}))


def _machine_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _worker_cores(workers: int) -> float:
    return min(MAX_WORKER_CORES, CORE_SHARE * _machine_cores() / workers)
