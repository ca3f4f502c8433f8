# Where the metres come from, or why there are none. An unknown number is NaN.

string source             # "height", "camera" or "pair"; empty if there is no scale
float64 relative_sd       # the error that all of a walk's lengths share, as a fraction
string no_length          # why lengths are withheld
string no_width           # why widths are withheld
float64 frontal_share     # of the steps, those that the frontal view saw too, from 0 to 1
float64 frontal_offset_s  # the frontal clock minus the lateral one
string warning            # a camera file or view that was given but not used, and why
