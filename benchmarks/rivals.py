"""What the capacity benchmark sets beside Leeward. Each runs a thread for every camera until it is killed.

python -m benchmarks.rivals script|decoding REDIS_URL WIDTH RTSP_URL...
"""

import os
import sys
import threading
import time

import av
import cv2
import redis

from benchmarks.peers import PEERS, YARDSTICK
from leeward.video.frame import Frame

FRAMES_KEY = "frames"
MIN_AREA = 0.0005


def script(url: str, width: int, client: redis.Redis, frames: list[int], camera: int) -> None:
    """What a competent user would write instead, with OpenCV held to one thread, which is its cheapest."""
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    model, moving = PEERS[YARDSTICK](), False
    while (frame := capture.read()[1]) is not None:
        size = width, round(frame.shape[0] * width / frame.shape[1])
        mask = model.apply(cv2.resize(frame, size, interpolation=cv2.INTER_AREA))
        contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        boxes = [cv2.boundingRect(c) for c in contours if cv2.contourArea(c) >= MIN_AREA * mask.size]
        png = cv2.imencode(".png", mask, [cv2.IMWRITE_PNG_BILEVEL, 1])[1].tobytes()
        client.xadd(f"masks:{camera}", {"png": png}, maxlen=100)
        if moving != bool(boxes):
            moving = not moving
            client.xadd("events", {"camera": camera, "boxes": str(boxes)}, maxlen=10_000)
        frames[camera] += 1


def decoding(url: str, width: int, _: redis.Redis, frames: list[int], camera: int) -> None:
    """The limit: decoding and shrinking, and nothing else."""
    with av.open(url, options={"rtsp_transport": "tcp"}) as container:
        container.streams.video[0].thread_count = 1
        for frame in container.decode(video=0):
            Frame(frame, 0).picture(width)
            frames[camera] += 1


def main() -> None:
    name, redis_url, width, *urls = sys.argv[1:]
    os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = "rtsp_transport;tcp"
    cv2.setNumThreads(1)
    client, frames = redis.Redis.from_url(redis_url), [0] * len(urls)
    watch = {"script": script, "decoding": decoding}[name]
    for camera, url in enumerate(urls):
        threading.Thread(target=watch, args=[url, int(width), client, frames, camera], daemon=True).start()
    while True:
        client.set(FRAMES_KEY, f"{sum(frames) if all(frames) else 0} {time.time()}")
        time.sleep(0.25)


if __name__ == "__main__":
    main()
