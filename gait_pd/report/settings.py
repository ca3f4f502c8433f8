"""Parameters of the operator's page."""

from dataclasses import dataclass

from gait_pd.parameters import Settings, parameter


@dataclass(frozen=True)
class OperatorSettings(Settings):
    host: str = parameter("127.0.0.1", "Address to listen on. Any but loopback needs a token in GAIT_PD_TOKEN.")
    port: int = parameter(8642, "Port to listen on.", limits=(1, 65535))
    store: str = parameter("", "The SQLite file of assessments; empty for ~/.local/share/gait_pd/assessments.sqlite3.")
