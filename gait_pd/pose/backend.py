"""What a pose back end gives."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from gait_pd.items.frame import Frame
from gait_pd.pose.crop import Crop


@dataclass(frozen=True, eq=False)
class Pose:
    """One person in one frame."""

    points: np.ndarray  # (JOINTS, 3): pixel x, pixel y, confidence; NaN and 0 for joints the network lacks
    body: Crop  # the crop that suits this person best: centred on the hips, about 1.35 statures on a side
    crop: Crop  # the crop that the network saw
    picture: np.ndarray  # and its RGB pixels
    mask: np.ndarray | None = None  # float32 like `picture`, positive on the person


class Backend(Protocol):
    """A pose network. It keeps no state between calls: following a person is not its job."""

    device: str

    def detect(self, frame: Frame, region: Crop) -> list[Crop]:
        """A crop around each person who may be in `region`, the likeliest first."""

    def estimate(self, frame: Frame, crop: Crop, silhouette: bool) -> Pose | None:
        """The person at the centre of `crop`, if there is one."""
