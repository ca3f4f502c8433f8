"""Whether ROS works here, for `gait-pd doctor`."""

import os
from threading import Event

from rclpy.node import Node
from rclpy.utilities import get_rmw_implementation_identifier

from gait_pd import msg
from gait_pd.errors import InputError
from gait_pd.nodes.host import Host


def check() -> str:
    """Send one of our messages and wait for it."""
    heard = Event()
    with Host([]) as host:
        node = host.add(lambda context: Node(f"doctor_{os.getpid()}", context=context))
        node.create_subscription(msg.Keypoints, "~/echo", lambda _: heard.set(), 1)
        publisher = node.create_publisher(msg.Keypoints, "~/echo", 1)
        node.create_timer(0.1, lambda: publisher.publish(msg.Keypoints()))
        host.spin()
        if not heard.wait(10):
            raise InputError("a message sent on this host did not arrive; check the loopback interface and /dev/shm")
    return f"our messages travel over {get_rmw_implementation_identifier()}"
