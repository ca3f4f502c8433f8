"""The jobs that speed.py runs, each in a process of its own. A peer's job runs in the peer's environment."""

import itertools
import json
import sys
import tempfile
import time
from pathlib import Path


def myogait(clip):
    from myogait.cli import main
    from myogait.models import mediapipe

    with tempfile.TemporaryDirectory() as folder:
        # Denied its download of the heavy model, myogait uses the faster full one, which is also ours.
        mediapipe._MODEL_URL = Path(folder, "absent").as_uri()
        sys.argv = ["myogait", "run", clip, "--output", f"{folder}/result.json"]
        main()


def ultralytics(clip, weights):
    from ultralytics import YOLO

    for _ in YOLO(weights).predict(clip, stream=True, verbose=False):
        pass


def clip(path):
    import av

    from gait_pd import assets

    def pictures():
        while True:
            with av.open(assets.demo_clip()) as demo:
                yield from demo.decode(video=0)

    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", 30, width=1920, height=1080, options={"preset": "veryfast"})
        for index, picture in enumerate(itertools.islice(pictures(), 900)):
            scaled = picture.reformat(1920, 1080)
            scaled.pts, scaled.time_base, scaled.pict_type = index, 1 / stream.codec_context.framerate, 0
            container.mux(stream.encode(scaled))
        container.mux(stream.encode())


def floor(clip, *settings):
    """CPU seconds to decode the clip, and to run the pose network once a frame on an input that is ready."""
    import av
    import numpy as np
    import yaml

    from gait_pd.pose.settings import PoseSettings
    from gait_pd.pose.stage import BACKENDS

    chosen = PoseSettings(**{name: yaml.safe_load(value) for name, value in (s.split("=", 1) for s in settings)})
    network = BACKENDS[chosen.backend](chosen).network
    name, shape = ("images", (1, 3, 256, 256)) if chosen.backend == "yolo" else ("image", (1, 256, 256, 3))
    inputs = {name: np.random.default_rng(0).random(shape, np.float32)}
    network(**inputs)
    start_s = time.process_time()
    with av.open(clip) as container:
        container.streams.video[0].thread_count = 1
        frames = sum(1 for _ in container.decode(video=0))
    decoded_s = time.process_time()
    for _ in range(100):
        network(**inputs)
    print(json.dumps({"decoder_s": decoded_s - start_s, "network_s": (time.process_time() - decoded_s) * frames / 100}))


def walk(path, length_s):
    """One person walking back and forth in view."""
    import numpy as np

    from gait_pd.simulator import simulate
    from gait_pd.skeleton import JOINTS

    frames = 30 * int(length_s)
    walked = simulate(passes=int(length_s) // 4 + 1, turns_in_sight=True)
    assert len(walked.time_s) >= frames
    camera = walked.cameras["lateral"]
    size = camera.image_width, camera.image_height
    np.savez(path, keypoints=walked.pixels()[:frames], time_s=walked.time_s[:frames], joints=JOINTS, image_size=size)


if __name__ == "__main__":
    {job.__name__: job for job in (myogait, ultralytics, clip, floor, walk)}[sys.argv[1]](*sys.argv[2:])
