"""The programs that the test hosts run: host_actor.py ROLE ARGUMENTS_AS_JSON. Each answers in lines of JSON."""

import json
import signal
import sys
import threading
from collections import Counter

import rclpy
from sensor_msgs.msg import Image
from std_msgs.msg import String

from gait_pd import msg
from gait_pd.document import to_document
from gait_pd.items.person import Person
from gait_pd.nodes.client import Client
from gait_pd.nodes.graph import GraphSettings, plan
from gait_pd.nodes.processes import running


def say(answer):
    print(json.dumps(answer), flush=True)


def graph(**arguments):
    """What a launch file with these arguments starts."""
    with running(plan(GraphSettings(log_level="error", one_process=True, **arguments))) as processes:
        processes.wait()


def client():
    """At each turn, one goal: says when it has some steps, then gives the outcome."""
    with Client() as assessor:
        assert assessor.wait_until_ready(60)
        for line in sys.stdin:
            begun = threading.Event()
            run = assessor.start(
                "robin",
                person=Person(height_m=1.65),
                timeout_s=60,
                **json.loads(line),
                on_feedback=lambda feedback, begun=begun: feedback.steps and begun.set(),
                on_done=lambda _, begun=begun: begun.set(),
            )
            begun.wait()
            say("begun")
            outcome = run.wait()
            say(
                {
                    "error": outcome.error,
                    "message": outcome.message,
                    "walk": outcome.assessment and to_document(outcome.assessment),
                }
            )


def stock(camera=False, heard=()):
    """A node that knows nothing of gait_pd's set-up: perhaps a camera driver, and an echo of some topics.

    At each turn it waits until it has had 20 messages on each topic in `heard`, then gives its counts.
    """
    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    node, counts, enough = rclpy.create_node("driver" if camera else "echo"), Counter(), threading.Event()

    def count(name):
        counts[name] += 1
        if all(counts[topic] >= 20 for topic in heard):
            enough.set()

    for kind, name in ((String, "/chatter"), (msg.Keypoints, "/gait_pd/lateral/keypoints")):
        node.create_subscription(kind, name, lambda _, name=name: count(name), 10)
    if camera:
        images, chatter = (
            node.create_publisher(Image, "/camera/image_raw", 2),
            node.create_publisher(String, "/chatter", 2),
        )
        image = Image(width=64, height=48, step=64, encoding="mono8", data=bytes(64 * 48))

        def publish():
            image.header.stamp = node.get_clock().now().to_msg()
            images.publish(image)
            chatter.publish(String(data="hello"))

        node.create_timer(0.1, publish)
    threading.Thread(target=rclpy.spin, args=(node,), daemon=True).start()
    for _ in sys.stdin:
        enough.wait(90)
        say({**counts, "nodes": node.get_node_names()})


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    {"graph": graph, "client": client, "stock": stock}[sys.argv[1]](**json.loads(sys.argv[2]))
