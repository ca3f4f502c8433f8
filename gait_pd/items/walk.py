"""What the steps stage finds in a walk."""

from dataclasses import dataclass, field
from math import nan

import numpy as np

from gait_pd.items.keypoints import Clip

# Why a step is left out of the measures.
STARTING, STOPPING, TURNING, HESITATION, RUNNING = "starting", "stopping", "turning", "hesitation", "running"
ON_THE_SPOT, FRONTAL_VIEW = "stepping on the spot", "not seen from the side"
HIDDEN, MISSED = "legs hidden", "a footfall was missed"


@dataclass(frozen=True)
class Step:
    """From one foot's heel strike to the next heel strike, that of `side`."""

    stamp_ns: int  # of the image nearest the heel strike
    track_id: int
    side: str  # "left" or "right", anatomical
    start_s: float
    toe_off_s: float  # begins this foot's swing
    heel_strike_s: float
    step_time_s: float
    swing_time_s: float = nan
    stance_time_s: float = nan  # the stance that this step's toe-off ends
    double_support_s: float = nan  # from start_s to toe_off_s
    step_length_m: float = nan
    step_length_statures: float = nan  # in body heights, known even without a scale
    step_width_m: float = nan
    x_m: float = nan  # the heel print on the floor
    y_m: float = nan
    direction: int = 0  # 1 rightwards in the lateral image, -1 leftwards
    arm_swing_left_deg: float = nan
    arm_swing_right_deg: float = nan
    arm_carry_deg: float = nan  # the nearer arm's mean angle from the vertical; forwards is positive
    trunk_lean_deg: float = nan  # forwards is positive
    knee_range_deg: float = nan
    # Standard deviations of the measurement noise that differs from step to step.
    heel_strike_sd_s: float = nan
    toe_off_sd_s: float = nan
    step_length_sd_statures: float = nan
    step_length_sd_m: float = nan
    step_width_sd_m: float = nan
    recovered_share: float = 0.0  # of the leg points during this step
    excluded: str = ""  # why the step is left out of the measures

    @property
    def cadence_spm(self) -> float:
        return 60 / self.step_time_s

    @property
    def speed_mps(self) -> float:
        return self.step_length_m / self.step_time_s


@dataclass(frozen=True, eq=False)
class Cycle:
    """One stride of steady walking, from a heel strike of `side` to its next."""

    stamp_ns: int  # of the image nearest its end
    side: str
    start_s: float
    end_s: float
    direction: int
    hip_deg: np.ndarray  # flexion of `side` at evenly spaced phases, float32
    knee_deg: np.ndarray


@dataclass(frozen=True)
class Episode:
    """A turn or a transfer."""

    stamp_ns: int  # of the image nearest its end
    track_id: int
    kind: str  # "turn", "sit_to_stand" or "stand_to_sit"
    start_s: float
    end_s: float
    angle_deg: float = nan  # of a turn


@dataclass(frozen=True)
class Scale:
    """Where the metres come from, or why there are none."""

    source: str = ""  # "height", "camera" or "pair"
    relative_sd: float = nan  # the error that all of a walk's lengths share, as a fraction
    no_length: str = ""  # why lengths are withheld
    no_width: str = ""
    frontal_share: float = 0.0  # of the steps, those that the frontal view saw too
    frontal_offset_s: float = nan  # the frontal clock minus the lateral one
    warning: str = ""  # a camera file or view that was given but not used, and why


@dataclass(frozen=True)
class Quality:
    """How well a walk was seen."""

    status: str = "nobody"  # "ok", "nobody", "no_walking", "running" or "frontal_view"
    broken: str = ""  # why the data cannot be trusted for a verdict
    frames: int = 0
    frames_with_person: int = 0
    frames_dropped: int = 0
    frame_rate_hz: float = nan
    recovered_share: float = 0.0  # of the body points in frames with a person


@dataclass(frozen=True, eq=False)
class Segment:
    """The next stretch of a walk: the frames since the previous segment, and what has been found since.

    A walk is one person's segments, from `index` 0 to the one marked `last`. The walks tile the
    stream, so a stretch with nobody in it belongs to one too. Steps, cycles and episodes end within
    the frames handed on so far, but may begin in an earlier segment.
    """

    stamp_ns: int  # of its last image
    origin_ns: int  # of the stream's first image
    track_id: int
    index: int
    last: bool
    quality: Quality  # of the walk so far
    scale: Scale  # of the walk so far
    lateral: Clip = field(default_factory=Clip)
    frontal: Clip = field(default_factory=Clip)  # on the lateral clock
    steps: tuple[Step, ...] = ()
    cycles: tuple[Cycle, ...] = ()
    episodes: tuple[Episode, ...] = ()
