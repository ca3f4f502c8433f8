# One stride of steady walking, from a heel strike of `side` to its next.

std_msgs/Header header  # the stamp of the image nearest its end
string side             # "left" or "right", anatomical
float64 start_s         # from the stream's first image
float64 end_s
int8 direction          # 1 rightwards in the lateral image, -1 leftwards
float32[] hip_deg       # flexion of `side` at evenly spaced phases
float32[] knee_deg
