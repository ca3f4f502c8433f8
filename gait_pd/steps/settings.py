"""Parameters of the steps stage."""

from dataclasses import dataclass

from gait_pd.parameters import Settings, parameter


@dataclass(frozen=True)
class StepsSettings(Settings):
    walk_end_s: float = parameter(
        0.0,
        "Time out of view, or standing still, that ends a walk; 0 pools all of one person's passes.",
        "s",
        (0.5, 600),
    )
    segmenter: str = parameter(
        "heel_strikes",
        "What cuts the gait cycles: the heel strikes, or CMSA-Net's minima of foot height.",
        choices=("heel_strikes", "cmsa_net"),
    )
    event_model: str = parameter("", "A folder whose model times heel strikes and toe-offs; empty for the shipped one.")
