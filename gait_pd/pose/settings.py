"""Parameters of the pose stage."""

from dataclasses import dataclass

from gait_pd.parameters import Settings, parameter


@dataclass(frozen=True)
class PoseSettings(Settings):
    backend: str = parameter("blazepose", "The pose network.", choices=("blazepose", "yolo"))
    silhouette: bool = parameter(False, "Also give a silhouette for each frame with a person (blazepose only).")
    reduced_precision: bool = parameter(True, "Compute in bfloat16 on a CPU that is faster in it.")
    weights: str = parameter("", "A folder that holds the pose weights, so that nothing is downloaded.")
