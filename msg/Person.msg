# Prior information about the walker. All of it is optional: zero or empty means unknown.

float64 height_m
float64 age_y
string sex               # "f" or "m"
float64 weight_kg
float64 shoe_size_eu
string walking_aid       # "none", "stick" or "frame"
string medication        # "none", "on" or "off"
string fell_last_year    # "yes" or "no"
string froze_last_month  # "yes" or "no"
