# One measure, pooled over a walk.

string name          # ends in its unit, such as "step_length_m"
float64 value        # NaN if it could not be measured
float64 uncertainty  # half-width of the 95% interval, in the same unit
string reason        # why there is no value
