"""gait-pd serve"""

import secrets
import socket
from argparse import ArgumentParser, Namespace

from gait_pd.cli.options import add_set_option, config_of, needs_ros
from gait_pd.errors import InputError
from gait_pd.nodes.graph import OPERATOR, GraphSettings, changed, plan
from gait_pd.nodes.processes import running
from gait_pd.report.settings import OperatorSettings


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("lateral", nargs="?", default="/dev/video0", metavar="LATERAL", help="the side camera; default: %(default)s")
    add("--frontal", default="", metavar="SOURCE", help="the front camera")
    add("--lateral-camera", default="", metavar="YAML", help="the side camera's lens and mounting")
    add("--frontal-camera", default="", metavar="YAML", help="the front camera's lens and mounting")
    for name, declared in OperatorSettings.declarations().items():
        add(f"--{name}", type=type(declared.default), default=declared.default, help=declared.description)
    add_set_option(parser)


def run(args: Namespace) -> int:
    needs_ros("serve")
    config, page = config_of(args.set), OperatorSettings(args.host, args.port, args.store)
    parameters = {role: changed(settings) for role, settings in {**vars(config), OPERATOR: page}.items()}
    sources = {name: getattr(args, name) for name in ("lateral", "frontal", "lateral_camera", "frontal_camera")}
    # In a namespace of its own, a second copy cannot disturb a walk in progress.
    namespace = f"device_{secrets.token_hex(4)}/gait_pd"
    settings = GraphSettings(**sources, namespace=namespace, operator=True, use_respawn=True, log_level="warn")
    try:
        socket.create_server(
            (page.host, page.port), family=socket.AF_INET6 if ":" in page.host else socket.AF_INET
        ).close()
    except OSError as error:
        raise InputError(f"cannot listen on port {page.port}; is it being served already? {error.strerror}") from None
    with running(plan(settings, parameters)) as graph:
        graph.wait()
    return 0
