"""Every measure's name, plain-words label, unit and domain.

The 16 characteristics, their five domains and the reference values are from Table 2 of Rehman et al. 2019,
"Selecting clinically relevant gait characteristics for classification of early Parkinson's disease":
184 controls and 119 people with early Parkinson's, on an instrumented mat.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    name: str
    label: str
    unit: str
    domain: str
    control: tuple[float, float] | None = None  # mean and standard deviation
    parkinson: tuple[float, float] | None = None


DOMAINS = PACE, RHYTHM, VARIABILITY, ASYMMETRY, POSTURE = (
    "pace",
    "rhythm",
    "variability",
    "asymmetry",
    "postural control",
)
SIGNS, TIMED_UP_AND_GO = "signs", "timed up and go"

CHARACTERISTICS = (
    Entry("step_velocity_mps", "Walking speed", "m/s", PACE, (1.264, 0.192), (1.125, 0.213)),
    Entry("step_length_m", "Step length", "m", PACE, (0.672, 0.083), (0.623, 0.101)),
    Entry("swing_time_variability_s", "Swing time variability", "s", PACE, (0.015, 0.005), (0.018, 0.006)),
    Entry("step_time_s", "Step time", "s", RHYTHM, (0.537, 0.047), (0.560, 0.049)),
    Entry("swing_time_s", "Swing time", "s", RHYTHM, (0.387, 0.030), (0.392, 0.033)),
    Entry("stance_time_s", "Stance time", "s", RHYTHM, (0.688, 0.072), (0.728, 0.077)),
    Entry("step_velocity_variability_mps", "Speed variability", "m/s", VARIABILITY, (0.053, 0.013), (0.054, 0.017)),
    Entry("step_length_variability_m", "Step length variability", "m", VARIABILITY, (0.020, 0.006), (0.023, 0.008)),
    Entry("step_time_variability_s", "Step time variability", "s", VARIABILITY, (0.016, 0.006), (0.019, 0.006)),
    Entry("stance_time_variability_s", "Stance time variability", "s", VARIABILITY, (0.019, 0.008), (0.023, 0.009)),
    Entry("step_time_asymmetry_s", "Step time asymmetry", "s", ASYMMETRY, (0.011, 0.010), (0.023, 0.028)),
    Entry("swing_time_asymmetry_s", "Swing time asymmetry", "s", ASYMMETRY, (0.009, 0.009), (0.017, 0.020)),
    Entry("stance_time_asymmetry_s", "Stance time asymmetry", "s", ASYMMETRY, (0.008, 0.009), (0.017, 0.019)),
    Entry("step_width_m", "Step width", "m", POSTURE, (0.089, 0.025), (0.093, 0.031)),
    Entry("step_width_variability_m", "Step width variability", "m", POSTURE, (0.022, 0.005), (0.019, 0.006)),
    Entry("step_length_asymmetry_m", "Step length asymmetry", "m", POSTURE, (0.020, 0.017), (0.026, 0.022)),
)

_OTHERS = (
    Entry("step_length_statures", "Step length for body height", "heights", PACE),
    Entry("step_velocity_statures_ps", "Speed for body height", "heights/s", PACE),
    Entry("arm_swing_deg", "Arm swing", "°", SIGNS),
    Entry("arm_swing_asymmetry_pct", "Arm swing asymmetry", "%", SIGNS),
    Entry("arm_carry_deg", "Arm held forwards", "°", SIGNS),
    Entry("trunk_lean_deg", "Forward lean", "°", SIGNS),
    Entry("double_support_pct", "Time on both feet", "%", SIGNS),
    Entry("knee_range_deg", "Knee range", "°", SIGNS),
    Entry("festination_pct", "Festination", "% a step", SIGNS),
    Entry("hesitations_count", "Hesitations", "", SIGNS),
    Entry("timed_up_and_go_s", "Timed Up and Go", "s", TIMED_UP_AND_GO),
    Entry("tug_rise_s", "Rising", "s", TIMED_UP_AND_GO),
    Entry("tug_walk_s", "Walking out", "s", TIMED_UP_AND_GO),
    Entry("tug_turn_s", "Turning", "s", TIMED_UP_AND_GO),
    Entry("tug_return_s", "Walking back", "s", TIMED_UP_AND_GO),
    Entry("tug_sit_s", "Sitting down", "s", TIMED_UP_AND_GO),
)

# In the order in which `measure_walk` gives them.
CATALOGUE = {
    entry.name: entry for entry in (Entry("cadence_spm", "Cadence", "steps/min", RHYTHM), *CHARACTERISTICS, *_OTHERS)
}
