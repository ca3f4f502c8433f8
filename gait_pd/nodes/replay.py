"""Sends one recording through a graph of its own, and collects the assessments."""

import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from rclpy.node import Node

from gait_pd import msg
from gait_pd.items.keypoints import LATERAL, Keypoints
from gait_pd.items.results import Assessment
from gait_pd.nodes import topics
from gait_pd.nodes.convert import from_message
from gait_pd.nodes.graph import GraphSettings, plan, ros_arguments
from gait_pd.nodes.host import Host
from gait_pd.nodes.inputs import Input
from gait_pd.nodes.processes import Running, running
from gait_pd.nodes.settings import RECORDING
from gait_pd.sources.recording import Recording

_START_S = 120.0


def replay(
    recording: Recording,
    settings: GraphSettings,
    parameters: Mapping[str, Mapping[str, Any]],
    watch: Callable[[Keypoints], None] | None = None,
) -> list[Assessment]:
    """This process is the camera node. Without a namespace, the graph gets one that no other graph has."""
    own = [] if settings.namespace else ["-r", f"{topics.DIAGNOSTICS.name}:=diagnostics"]
    namespace = settings.namespace or f"run_{secrets.token_hex(4)}/{topics.NAMESPACE}"
    settings = replace(settings, namespace=namespace, mode=RECORDING, log_level="warn")
    processes = [replace(p, arguments=(*p.arguments, *own)) for p in plan(settings, parameters, recording)]
    arguments = [*ros_arguments(settings), *own, "--disable-external-lib-logs"]
    walks: list[Assessment] = []

    def on_keypoints(message: Any) -> None:
        if watch and not message.flow.end:
            watch(from_message(Keypoints, message))

    with running(processes, quiet=True) as graph, Host(arguments, recording.has_images) as host:
        listener = host.add(lambda context: Node("listener", context=context, start_parameter_services=False))
        results = Input(
            listener,
            topics.ASSESSMENT.name,
            [msg.Assessment],
            4096,
            lambda m: walks.append(from_message(Assessment, m)),
        )
        results.open()
        frames = Input(listener, topics.RECOVERED.of(LATERAL), [msg.Keypoints], 4096, on_keypoints)
        if watch:
            frames.open()
        overrides = {"rate": settings.rate, "wait_for": "recorder" if settings.record else ""}
        player = host.bring_up("player", overrides, recording=recording)
        host.spin()
        _until(graph, lambda: host.ended.is_set() or player.has_begun, "the nodes did not find each other")
        graph.wait(host.ended)
        if host.error:
            raise host.error
        if not host.ended.is_set() or player.pacing.lost:
            raise RuntimeError("a node stopped or lost messages before the recording was through")
        sent = player.pacing.sent
        _until(graph, lambda: len(walks) >= sent["assessment"], "the last results did not arrive")
        if watch:
            recovery = topics.node_name("recovery", LATERAL)
            _until(graph, lambda: frames.taken + frames.lost >= sent[recovery], "the last keypoints did not arrive")
    return walks


def _until(graph: Running, condition: Callable[[], bool], failure: str) -> None:
    deadline_s = time.monotonic() + _START_S
    while not condition():
        if not graph.check() or time.monotonic() > deadline_s:
            raise RuntimeError(failure)
        time.sleep(0.02)
