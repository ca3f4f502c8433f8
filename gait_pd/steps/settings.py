"""Parameters of the steps stage."""

from dataclasses import dataclass

from gait_pd.parameters import Settings, parameter


@dataclass(frozen=True)
class StepsSettings(Settings):
    walk_end_s: float = parameter(
        0.0, "Time without movement that ends a walk; 0 pools all of one person's passes.", "s", (0.5, 600)
    )
