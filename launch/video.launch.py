"""One or two videos, a bag or keypoint files. It prints the result and shuts down.

ros2 launch gait_pd video.launch.py lateral:=walk.mp4 height_m:=1.65

With lateral_topic alone it waits for `ros2 bag play`, and gives the result when that falls silent.
"""

from gait_pd.nodes.launching import describe


def generate_launch_description():
    return describe(mode="recording")
