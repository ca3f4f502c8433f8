"""Parameters of the recovery stage."""

from dataclasses import dataclass

from gait_pd.parameters import Settings, parameter


@dataclass(frozen=True)
class RecoverySettings(Settings):
    max_gap_s: float = parameter(1.5, "A joint hidden for longer stays missing.", "s", (0, 1.5))
    min_confidence: float = parameter(0.1, "A point with a lower confidence counts as hidden.", "", (0, 1))
