# How well a walk was seen.

string status            # "ok", "nobody", "no_walking", "running" or "frontal_view"
string broken            # why the data cannot be trusted for a verdict; empty if it can
uint32 frames
uint32 frames_with_person
uint32 frames_dropped
float64 frame_rate_hz
float64 recovered_share  # of the body points in frames with a person, from 0 to 1
