"""What is known of the walker beforehand."""

from dataclasses import dataclass

from gait_pd.parameters import Settings, parameter

_YES_OR_NO = ("", "yes", "no")


@dataclass(frozen=True)
class Person(Settings):
    """Prior information. All of it is optional: zero or empty means unknown."""

    height_m: float = parameter(0.0, "Body height, which gives a side view its scale; 0 if unknown.", "m", (0.8, 2.5))
    age_y: float = parameter(0.0, "Age; 0 if unknown.", "years", (2, 120))
    sex: str = parameter("", "Sex; empty if unknown.", choices=("", "f", "m"))
    weight_kg: float = parameter(0.0, "Body weight; 0 if unknown.", "kg", (10, 350))
    shoe_size_eu: float = parameter(0.0, "European shoe size; 0 if unknown.", limits=(20, 55))
    walking_aid: str = parameter("", "Walking aid in use; empty if unknown.", choices=("", "none", "stick", "frame"))
    medication: str = parameter(
        "", "Parkinson's medication state; empty if unknown.", choices=("", "none", "on", "off")
    )
    fell_last_year: str = parameter("", "A fall in the last 12 months; empty if unknown.", choices=_YES_OR_NO)
    froze_last_month: str = parameter("", "Freezing of gait in the last month; empty if unknown.", choices=_YES_OR_NO)


def height_in_metres(height: float) -> float:
    """A body height given in metres or centimetres. Anything else is left for `Person` to refuse."""
    return height / 100 if 100 <= height <= 250 else height
