"""Parameters of the classifier and assessment stages."""

from dataclasses import dataclass

from gait_pd.parameters import Settings, parameter

# The bundles that `models` means by "default".
DEFAULT_MODELS = SIGNS, NETWORK, FOOTFALLS = "signs", "cmsa_net", "characteristics"


@dataclass(frozen=True)
class ClassifierSettings(Settings):
    models: str = parameter("default", "Bundles to run, by shipped name or folder, separated by commas.")


@dataclass(frozen=True)
class AssessmentSettings(Settings):
    min_steps: int = parameter(4, "A walk with fewer usable steps gets no verdict.", limits=(4, 1000))
    max_recovered_share: float = parameter(
        0.35, "A walk gets no verdict if more of the leg points in its usable steps are estimates.", limits=(0, 1)
    )
