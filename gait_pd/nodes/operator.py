"""The operator's page, as a client of the `assess` action."""

import sys

from gait_pd.nodes.client import Client
from gait_pd.nodes.graph import OPERATOR
from gait_pd.nodes.settings import read_settings
from gait_pd.report.server import create_server
from gait_pd.report.settings import OperatorSettings


def main() -> None:
    with Client(node_name=OPERATOR) as client:
        settings = read_settings(client.node, OperatorSettings)
        server = create_server(settings, client)
        print(f"The operator's page is at http://{settings.host}:{settings.port}", file=sys.stderr, flush=True)
        server.run()
