"""What each pose setting costs, and whether it finds the same steps as BlazePose in float32.

usage: python benchmarks/pose_settings.py VIDEO [VIDEO ...]
"""

import sys
import time

import numpy as np

from gait_pd.items.keypoints import Keypoints
from gait_pd.items.person import Person
from gait_pd.pipeline import Config, segments
from gait_pd.pose.settings import PoseSettings
from gait_pd.pose.stage import PoseStage
from gait_pd.sources.video import Video

SETTINGS = {
    "float32": PoseSettings(reduced_precision=False),
    "Default": PoseSettings(),
    "With a silhouette": PoseSettings(silhouette=True),
    "YOLO": PoseSettings(backend="yolo"),
}


def measured(stage, path):
    """The steps that count, and the pose stage's CPU seconds for each frame."""
    keypoints, costs_s = [], []
    for frame in Video(path):
        start_s = time.thread_time()
        keypoints += [item for item in stage.push(frame) if isinstance(item, Keypoints)]
        costs_s.append(time.thread_time() - start_s)
    stage.flush()
    found = segments(keypoints, Config(), Person(height_m=1.65))
    return [step for segment in found for step in segment.steps if not step.excluded], costs_s


def differences(steps, reference):
    """Seconds and metres between each step and the reference's step of that side within 0.15 s."""
    return [
        (abs(step.heel_strike_s - other.heel_strike_s), abs(step.step_length_m - other.step_length_m))
        for step in steps
        for other in reference
        if step.side == other.side and abs(step.heel_strike_s - other.heel_strike_s) < 0.15
    ]


def main(paths):
    print("| Pose | CPU ms a frame | 95th percentile | Steps | Shared with float32 | Strike off by, ms | Length, cm |")
    print("|---" * 7 + "|")
    references = None
    for name, settings in SETTINGS.items():
        stage = PoseStage(settings)
        steps, costs_s = zip(*(measured(stage, path) for path in paths), strict=True)
        references = references or steps
        shared = [pair for found, known in zip(steps, references, strict=True) for pair in differences(found, known)]
        costs_ms, (off_s, off_m) = np.concatenate(costs_s) * 1000, np.nanmean(shared or [(0, 0)], axis=0)
        cells = f"{costs_ms.mean():.1f} | {np.percentile(costs_ms, 95):.0f} | {sum(map(len, steps))} | {len(shared)}"
        print(f"| {name} | {cells} | {off_s * 1000:.1f} | {off_m * 100:.1f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
