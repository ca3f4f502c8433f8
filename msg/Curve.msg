# A joint angle over the gait cycle, pooled over a walk, at evenly spaced phases.

string joint  # "hip" or "knee"
string side   # "left" or "right", anatomical
uint32 cycles
float64[] mean_deg
float64[] sd_deg
