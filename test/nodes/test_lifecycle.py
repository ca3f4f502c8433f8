import os
import subprocess
import sys

import pytest
from ros_graph import PATIENCE_S, graph, new_namespace, until

from gait_pd.errors import InputError
from gait_pd.nodes.host import Host
from gait_pd.nodes.privacy import DISTRIBUTED


def test_without_autostart_a_manager_drives_the_nodes():
    with graph(nodes="assessment", autostart=False) as world:
        client = world.client()
        assert client.assess("resident").error == "not_active"
        assert "not active" in world.health("assessment")[0].message
        for _ in range(2):
            assert world.transition("assessment", "configure") and world.transition("assessment", "activate")
            run = client.start("resident")
            until(lambda: world.session_active)
            assert world.transition("assessment", "deactivate") and world.transition("assessment", "cleanup")
            assert run.wait(PATIENCE_S).error == "not_active"
            until(lambda: not world.session_active)


def test_a_missing_node_is_named_and_fails_the_goal():
    with graph(nodes="classifier,assessment", parameters={"assessment": {"drain_s": 1.0}}) as world:
        assert f"nothing publishes /{world.namespace}/segments" in world.health("classifier")[0].message
        assert world.client().assess("resident", timeout_s=1).error == "no_input"


def test_simulated_time_costs_no_clock_subscription():
    with graph(nodes="assessment", use_sim_time=True) as world:
        assert "/clock" not in [subscription.topic_name for subscription in world.nodes["assessment"].subscriptions]
        world.health("assessment")
        ours = [array for array in world.heard["/diagnostics"] if array.status[0].name.startswith(world.namespace)]
        assert ours[-1].header.stamp.sec == 0


def bring_up(node, *arguments):
    with Host(["--ros-args", "-r", f"__ns:=/{new_namespace()}", *arguments]) as host:
        return host.bring_up(node, {}).get_parameters_by_prefix("")


@pytest.mark.parametrize(
    ("node", "parameter", "named"),
    [
        ("recovery_lateral", "max_gap_s:=99", "recovery_lateral: max_gap_s is 99"),
        ("assessment", "min_steps:=many", "min_steps is 'many'"),
        ("assessment", "min_step:=5", "unknown parameter 'min_step'"),
        ("assessment", "height_m:=170", "height_m"),
        ("steps", "lateral_camera:=absent.yaml", "absent.yaml"),
        ("classifier", "models:=absent", "absent"),
    ],
)
def test_a_bad_parameter_fails_at_start_up_by_name(node, parameter, named):
    with pytest.raises((InputError, OSError), match=named):
        bring_up(node, "-p", parameter)


def test_a_parameter_file_is_read_as_people_write_it(tmp_path):
    (tmp_path / "p.yaml").write_text("/**/assessment:\n  ros__parameters:\n    rest_s: 5\n    fell_last_year: yes\n")
    assert bring_up("assessment", "--params-file", str(tmp_path / "p.yaml"))["rest_s"].value == 5


def test_the_executable_says_one_line_and_exits_2():
    command = [sys.executable, "-m", "gait_pd.nodes.main", "steps", "--ros-args", "-p", "walk_end_s:=-1.0"]
    command += ["-r", f"__ns:=/{new_namespace()}", "--disable-external-lib-logs"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "walk_end_s" in done.stderr


def test_by_default_every_socket_is_on_loopback(monkeypatch):
    psutil = pytest.importorskip("psutil")
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")  # which by itself listens on every interface
    monkeypatch.delenv(DISTRIBUTED, raising=False)
    with graph(nodes="assessment", separate=True) as world:
        world.client()
        sockets = psutil.Process(world.processes.children["assessment"].pid).net_connections()
        assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
        assert os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
