"""Starts a real graph in a namespace of its own, and stands in for the world around it."""

import json
import secrets
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

pytest.importorskip("rclpy")
pytest.importorskip("gait_pd.msg")

from lifecycle_msgs.srv import ChangeState
from rclpy.node import Node

from gait_pd.items.keypoints import LATERAL, NOBODY
from gait_pd.items.results import Assessment
from gait_pd.nodes import topics
from gait_pd.nodes.base import LATCHED, message_type
from gait_pd.nodes.client import Client
from gait_pd.nodes.convert import from_message, to_message
from gait_pd.nodes.graph import PARAMETERS, GraphSettings, plan, ros_arguments
from gait_pd.nodes.host import Host
from gait_pd.nodes.processes import running

AFTER_POSE = "recovery_lateral,steps,classifier,assessment"
PATIENCE_S = 60
# On a loaded machine a test's own pauses must not look like faults.
_PATIENT = {"recovery": {"silence_s": 120.0}, "steps": {"silence_s": 120.0}, "assessment": {"drain_s": 60.0}}


def until(condition, what="the condition"):
    deadline_s = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline_s, f"timed out waiting for {what}"
        time.sleep(0.02)
    return value


def new_namespace():
    return f"test_{secrets.token_hex(4)}"


def empty_room(last, seconds):
    """Frames with nobody in them, following the frame `last`."""
    blank = replace(last, track_id=NOBODY, points=np.full_like(last.points, np.nan), state=np.zeros_like(last.state))
    return [replace(blank, stamp_ns=last.stamp_ns + (i + 1) * 33_333_333) for i in range(round(seconds * 30))]


class World:
    """A node that publishes to the graph and keeps what it hears."""

    def __init__(self, namespace):
        self.namespace = namespace
        self.heard = defaultdict(list)
        self.processes = None  # a processes.Running, if the nodes have their own
        self.nodes = {}  # by name, if they are in this process
        self._stack = ExitStack()
        self._host = self._stack.enter_context(Host([], publishes_images=True))
        self.node = self._host.add(lambda context: Node("world", namespace=namespace, context=context))
        for topic in (topics.ASSESSMENT, topics.SESSION, topics.PROGRESS, topics.DIAGNOSTICS):
            self.listen(topic)
        self._publishers = {}
        self._sent = defaultdict(int)
        self._host.spin()

    def close(self):
        self._stack.close()

    def listen(self, topic, view=""):
        qos = LATCHED if topic is topics.SESSION else 2000
        self.node.create_subscription(message_type(topic), topic.of(view), self.heard[topic.of(view)].append, qos)
        return self.heard[topic.of(view)]

    def client(self):
        client = self._stack.enter_context(Client(self.namespace))
        assert client.wait_until_ready(PATIENCE_S)
        return client

    def publisher(self, kind, name, qos=2000):
        if name not in self._publishers:
            self._publishers[name] = self.node.create_publisher(kind, name, qos)
        return self._publishers[name]

    def wait_for_reader(self, name, node):
        topic = self.node.resolve_topic_name(name)
        until(
            lambda: node in [i.node_name for i in self.node.get_subscriptions_info_by_topic(topic)], f"{node} on {name}"
        )

    def wait_for_session(self, nodes=AFTER_POSE):
        """Until each of the nodes is working and has found the next."""
        if "pose_lateral" not in nodes:
            self.publisher(message_type(topics.KEYPOINTS), topics.KEYPOINTS.of(LATERAL))
        until(lambda: self.session_active, "a session")
        self.heard["progress"].clear()
        until(lambda: set(nodes.split(",")) <= {report.node for report in self.heard["progress"]}, "the nodes")

    @property
    def session_active(self):
        return bool(self.heard["session"]) and self.heard["session"][-1].active

    def feed(self, frames):
        """Publish keypoints, items or messages, as a pose node would, without overrunning the recovery node."""
        for frame in frames:
            message = frame if hasattr(frame, "flow") else to_message(frame)
            name, reader = topics.KEYPOINTS.of(message.view), topics.node_name("recovery", message.view)
            publisher = self.publisher(type(message), name)
            if not self._sent[name]:
                self.wait_for_reader(name, reader)
            publisher.publish(message)
            self._sent[name] += 1
            if self._sent[name] % 100 == 0:
                self._let_catch_up(reader, name)

    def _let_catch_up(self, node, name):
        def taken():
            return next((report.taken for report in self.heard["progress"][::-1] if report.node == node), 0)

        until(lambda: not self.session_active or self._sent[name] - taken() < 200, f"{node} to catch up")

    def forget_sent(self):
        """For when the recovery node has restarted, and counts from zero."""
        self._sent.clear()

    def end_stream(self, view=LATERAL):
        message = message_type(topics.KEYPOINTS)(view=view)
        message.flow.end = True
        self.feed([message])

    def walks(self, count):
        until(lambda: len(self.heard["assessment"]) >= count, f"{count} assessments")
        return [from_message(Assessment, message) for message in self.heard["assessment"]]

    def health(self, node, condition=lambda status, values: True):
        """The next diagnostics of that node that meet the condition, as its status and its values."""

        def find():
            for array in self.heard["/diagnostics"][start:]:
                values = {pair.key: pair.value for pair in array.status[0].values}
                if array.status[0].name == f"{self.namespace}: {node}" and condition(array.status[0], values):
                    return array.status[0], values
            return None

        start = len(self.heard["/diagnostics"])
        return until(find, f"the diagnostics of {node}")

    def transition(self, node, label):
        client = self.node.create_client(ChangeState, f"{node}/change_state")
        assert client.wait_for_service(PATIENCE_S)
        request = ChangeState.Request()
        request.transition.label = label
        future = client.call_async(request)
        until(future.done, f"{node} to {label}")
        return future.result().success


@contextmanager
def graph(separate=False, parameters=None, **arguments):
    """A `World` and a graph, by default the nodes after pose. With `separate`, each has a process of its own."""
    settings = GraphSettings(**{"nodes": AFTER_POSE, "namespace": new_namespace(), "log_level": "error", **arguments})
    given = parameters or {}
    parameters = {role: {**_PATIENT.get(role, {}), **given.get(role, {})} for role in {*_PATIENT, *given}}
    with ExitStack() as stack:
        world = World(settings.namespace)
        stack.callback(world.close)
        if separate:
            world.processes = stack.enter_context(running(plan(settings, parameters)))
        else:
            stack.enter_context(patch("gait_pd.nodes.base.TICK_S", 0.3))  # most of a test is waiting for ticks
            host = stack.enter_context(Host([*ros_arguments(settings), "--disable-external-lib-logs"]))
            for process in plan(settings, parameters):
                for name, overrides in json.loads(process.environment[PARAMETERS]).items():
                    world.nodes[name] = host.bring_up(name, overrides)
            host.spin()
        yield world
        assert separate or not host.error
