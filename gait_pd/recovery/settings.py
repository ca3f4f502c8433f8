"""Parameters of the recovery stage."""

from dataclasses import dataclass

from gait_pd.parameters import Settings, parameter


@dataclass(frozen=True)
class RecoverySettings(Settings):
    method: str = parameter(
        "network",
        "How gaps are filled. gated and tracking are the two halves of recovgait; none only repairs and rejects.",
        choices=("network", "recovgait", "gated", "tracking", "interpolation", "none"),
    )
    model: str = parameter("", "A folder written by `gait-pd train --model recovery`; empty for the shipped one.")
    max_gap_s: float = parameter(1.5, "A joint hidden for longer stays missing.", "s", (0, 1.5))
    min_confidence: float = parameter(
        0.3, "A knee or ankle with a lower confidence counts as hidden; other joints, under a third of it.", "", (0, 1)
    )
