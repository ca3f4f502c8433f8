"""Live cameras, or another driver's topics. The graph idles until the `assess` action is called.

ros2 launch gait_pd live.launch.py lateral:=/dev/video0 frontal:=/dev/video2
ros2 launch gait_pd live.launch.py lateral_topic:=/camera/color/image_raw mode:=continuous
"""

from gait_pd.nodes.launching import describe


def generate_launch_description():
    return describe(use_respawn=True)
