# From one foot's heel strike to the next heel strike, that of `side`.
# Times count from the stream's first image. An unknown number is NaN.

std_msgs/Header header        # the stamp of the image nearest the heel strike
int32 track_id
string side                   # "left" or "right", anatomical
float64 start_s               # the other foot's heel strike
float64 toe_off_s             # begins this foot's swing
float64 heel_strike_s
float64 step_time_s
float64 cadence_spm           # steps a minute, from this step alone
float64 speed_mps             # from this step alone
float64 swing_time_s
float64 stance_time_s         # the stance that this step's toe-off ends
float64 double_support_s      # from start_s to toe_off_s
float64 step_length_m         # from one heel print to the next, along the walk
float64 step_length_statures  # in body heights, known even without a scale
float64 step_width_m
float64 x_m                   # the heel print on the floor
float64 y_m
int8 direction                # 1 rightwards in the lateral image, -1 leftwards
float64 arm_swing_left_deg
float64 arm_swing_right_deg
float64 arm_carry_deg         # the nearer arm's mean angle from the vertical; forwards is positive
float64 trunk_lean_deg        # forwards is positive
float64 knee_range_deg

# Standard deviations of the measurement noise that differs from step to step.
float64 heel_strike_sd_s
float64 toe_off_sd_s
float64 step_length_sd_statures
float64 step_length_sd_m
float64 step_width_sd_m

float64 recovered_share       # of the leg points during this step, from 0 to 1
string excluded               # why the step is left out of the measures; empty if it counts
