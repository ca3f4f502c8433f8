"""The live graph with the operator's page.

ros2 launch gait_pd operator.launch.py lateral:=/dev/video0
"""

from gait_pd.nodes.launching import describe


def generate_launch_description():
    return describe(use_respawn=True, operator=True)
